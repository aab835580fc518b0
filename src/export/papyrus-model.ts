import { itemsOf, type ScriptItem } from '../diagram/sequence/script';
import { block, tag, xmlDocument, type Attributes, type Markup } from '../formats/xml-writer';
import type { Scenario } from './scenario';

export const UML_NAMESPACE = 'http://www.eclipse.org/uml2/5.0.0/UML';

const element = (
  name: string,
  type: string,
  id: string,
  attributes: Attributes = {},
  children: Markup[] = [],
): Markup => block(name, { 'xmi:type': `uml:${type}`, 'xmi:id': id, ...attributes }, children);

/** The scenario as an Eclipse UML2 file, with the states as state invariants. A timer is no message, so it is an action on its object's lifeline. */
export function papyrusModel(name: string, { lifelines, messages, fragments, comment }: Scenario): string {
  const byId = new Map(messages.map((message) => [message.id, message]));
  const covering = new Map(lifelines.map(({ id }): [string, string[]] => [id, []]));
  const everyLifeline = lifelines.map(({ id }) => id);
  const fragment = (
    tagName: string,
    type: string,
    id: string,
    covered: string[],
    attributes: Attributes,
    children?: Markup[],
  ): Markup => {
    for (const lifeline of covered) covering.get(lifeline)?.push(id);
    return element(tagName, type, id, { name: id, covered: covered.join(' '), ...attributes }, children);
  };

  const fragmentsOf = (item: ScriptItem): Markup[] => {
    if (item.kind === 'combined') {
      const [operand] = item.operands;
      const guard = element('guard', 'InteractionConstraint', 'guard', {}, [
        element('specification', 'LiteralString', 'guardText', { value: 'true' }),
        element('maxint', 'LiteralUnlimitedNatural', 'most', { value: '*' }),
        element('minint', 'LiteralInteger', 'least', { value: 1 }),
      ]);
      const inside = fragment('operand', 'InteractionOperand', operand.id, everyLifeline, {}, [
        ...operand.fragments.flatMap(fragmentsOf),
        guard,
      ]);
      return [
        fragment('fragment', 'CombinedFragment', item.id, everyLifeline, { interactionOperator: 'loop' }, [
          inside,
        ]),
      ];
    }
    if (item.kind === 'states')
      return item.states.map(({ id, lifeline, text }) =>
        fragment('fragment', 'StateInvariant', id, [lifeline], { name: text }, [
          element('invariant', 'Constraint', `${id}constraint`, {}, [
            element('specification', 'LiteralString', `${id}text`, { value: text }),
          ]),
        ]),
      );
    if (!('message' in item)) return [];
    const { id, name, from, to, timer } = byId.get(item.message)!;
    const covered = [(item.kind === 'send' ? from : to) ?? ''];
    if (!timer)
      return [
        fragment('fragment', 'MessageOccurrenceSpecification', `${id}${item.kind}`, covered, { message: id }),
      ];
    return [
      fragment('fragment', 'ExecutionOccurrenceSpecification', `${id}start`, covered, { execution: id }),
      fragment('fragment', 'ActionExecutionSpecification', id, covered, {
        name,
        finish: `${id}finish`,
        start: `${id}start`,
      }),
      fragment('fragment', 'ExecutionOccurrenceSpecification', `${id}finish`, covered, { execution: id }),
    ];
  };

  const written = fragments.flatMap(fragmentsOf);
  const ends = new Set(
    itemsOf(fragments).map((item) => ('message' in item ? `${item.message}${item.kind}` : '')),
  );
  const end = (id: string): string | undefined => (ends.has(id) ? id : undefined);
  const messageElements = messages
    .filter(({ timer }) => !timer)
    .map(({ id, name, arguments: values }) => {
      const attributes = {
        name,
        messageSort: 'asynchSignal',
        receiveEvent: end(`${id}receive`),
        sendEvent: end(`${id}send`),
      };
      const given = values.map((value, index) =>
        element('argument', 'LiteralString', `${id}argument${index}`, { value }),
      );
      return element('message', 'Message', id, attributes, given);
    });
  const interaction = element('packagedElement', 'Interaction', 'interaction', { name }, [
    ...(comment ? [element('ownedComment', 'Comment', 'comment', {}, [tag('body', {}, comment)])] : []),
    ...lifelines.map(({ id, name }) =>
      element('lifeline', 'Lifeline', id, { name, coveredBy: covering.get(id)?.join(' ') || undefined }),
    ),
    ...written,
    ...messageElements,
  ]);
  const namespaces = { 'xmlns:xmi': 'http://www.omg.org/spec/XMI/20131001', 'xmlns:uml': UML_NAMESPACE };
  return xmlDocument(
    block('uml:Model', { 'xmi:version': '20131001', ...namespaces, 'xmi:id': 'model', name }, [interaction]),
  );
}
