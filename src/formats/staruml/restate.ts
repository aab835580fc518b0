// StarUML's model is UML 2 under other names. It is restated as XMI, so that one reader gives both their meaning.
import type { Span } from '../../source/span';
import type { XmlElement } from '../xml';
import type { StarElement } from './elements';

const FEATURES = new Map(
  Object.entries({
    ...{ attributes: 'ownedAttribute', operations: 'ownedOperation', parameters: 'ownedParameter' },
    ...{ literals: 'ownedLiteral', receptions: 'ownedReception', behaviors: 'ownedBehavior' },
    ...{ regions: 'region', vertices: 'subvertex', transitions: 'transition', connections: 'connection' },
    ...{ entryActivities: 'entry', doActivities: 'doActivity', exitActivities: 'exit', effects: 'effect' },
    ...{
      nodes: 'node',
      edges: 'edge',
      groups: 'group',
      subgroups: 'subpartition',
      inputs: 'inputValue',
      outputs: 'outputValue',
    },
    ...{ participants: 'lifeline', messages: 'message', fragments: 'fragment', operands: 'operand' },
    ...{
      represent: 'represents',
      subactivity: 'behavior',
      targetSignal: 'signal',
      targetOperation: 'operation',
    },
    ...{ reference: 'type', end1: 'ownedEnd', end2: 'ownedEnd' },
  }),
);

/** Presentation, and what is restated by a rule of its own. */
const PASSED_OVER = new Set(
  '_type _id _parent ownedViews documentation tags stereotype author company copyright version navigable value expression targetModelElement assignmentTarget isConcurrentIteration isMultiInstance'.split(
    ' ',
  ),
);

const MADE_UP_NAME = /^(Role|\w+Node)\d+$/;

const EVENTS = new Map([
  ['time', 'TimeEvent'],
  ['change', 'ChangeEvent'],
  ['call', 'CallEvent'],
]);

const ACTIONS = new Map([
  ['sendSignal', 'SendSignalAction'],
  ['acceptSignal', 'AcceptEventAction'],
  ['acceptEvent', 'AcceptEventAction'],
  ['timeEvent', 'AcceptEventAction'],
]);

type Attributes = Record<string, string | undefined>;

class Restatement {
  readonly xml: XmlElement;

  constructor(
    private readonly element: StarElement,
    feature: string,
  ) {
    const { type } = element;
    const callsActivity = element.reference('subactivity') ? 'CallBehaviorAction' : 'OpaqueAction';
    // StarUML's default kind of event is "anyReceive", which its users never mean.
    const restated =
      type === 'Event'
        ? (EVENTS.get(element.text('kind')) ?? 'SignalEvent')
        : type === 'Action'
          ? (ACTIONS.get(element.text('kind')) ?? callsActivity)
          : type.replace(/^(Project|Subsystem)$/, 'Package');
    this.xml = this.make(feature, restated, { 'xmi:id': element.text('_id') });
    for (const key of element.fields.keys()) if (!PASSED_OVER.has(key)) this.field(key);
    this.complete();
  }

  private make(
    name: string,
    type: string,
    attributes: Attributes,
    children: XmlElement[] = [],
    position: Span = this.element.position,
  ): XmlElement {
    const all = Object.assign(Object.create(null) as Attributes, { 'xmi:type': `uml:${type}` }, attributes);
    return {
      name,
      prefix: '',
      namespace: '',
      attributes: all,
      children,
      text: '',
      comments: [],
      position,
      source: this.element.source,
    };
  }

  private expression(feature: string, key: string, body = this.element.text(key)): XmlElement {
    return this.make(feature, 'OpaqueExpression', { body }, [], this.element.spanOf(key));
  }

  private field(key: string): void {
    const { element, xml } = this;
    const [text, members] = [element.text(key), element.all(key)];
    const feature = FEATURES.get(key) ?? key;
    const references = members.map((member) => member.text('$ref')).filter(Boolean);
    if (references.length > 0) xml.attributes[feature] = references.join(' ');
    else if (members.length > 0) for (const member of members) this.member(feature, member);
    else if (!text || (key === 'name' && MADE_UP_NAME.test(text))) return;
    else if (key === 'guard')
      xml.children.push(this.make(key, 'Constraint', {}, [this.expression('specification', key)]));
    else if (key === 'defaultValue' || key === 'weight') xml.children.push(this.expression(key, key));
    else if (key === 'arguments') xml.children.push(this.expression('argument', key));
    else if (key === 'type') xml.children.push(this.make(key, 'PrimitiveType', { name: text }));
    else if (key === 'multiplicity')
      xml.children.push(this.expression('upperValue', key, text.replace(/.*\.\./, '')));
    else xml.attributes[feature] = text;
  }

  private member(feature: string, member: StarElement): void {
    const { children } = this.xml;
    if (/(Diagram|View)$/.test(member.type)) return;
    if (feature === 'triggers') {
      const event = new Restatement(member, 'event').xml;
      children.push(this.make('trigger', 'Trigger', {}, [event], member.position));
    } else if (member.type === 'Generalization') {
      children.push(this.make('generalization', member.type, { general: member.reference('target') }));
    } else children.push(new Restatement(member, feature === 'ownedElements' ? 'ownedMember' : feature).xml);
  }

  /** What XMI spells out and StarUML leaves to be understood. */
  private complete(): void {
    const { element, xml } = this;
    const { attributes, children } = xml;
    const kind = element.text('kind');
    if (element.type === 'Event' && kind === 'time') {
      attributes.isRelative = 'true';
      children.push(
        this.expression(
          'when',
          element.text('value') ? 'value' : element.text('expression') ? 'expression' : 'name',
        ),
      );
    }
    if (element.type === 'Event' && kind === 'change' && element.text('expression'))
      children.push(this.expression('changeExpression', 'expression'));
    if (
      element.type === 'Action' &&
      ACTIONS.get(kind) === 'AcceptEventAction' &&
      element.all('triggers').length === 0
    ) {
      const event = this.make('event', kind === 'timeEvent' ? 'TimeEvent' : 'SignalEvent', {
        name: attributes.name,
      });
      children.push(this.make('trigger', 'Trigger', {}, [event]));
    }
    if (element.type === 'Activity') for (const group of element.all('groups')) this.adoptNodes(group);
    if (element.type === 'Interaction')
      for (const message of children.filter(({ name }) => name === 'message')) this.addEnds(message);
  }

  /** A swimlane owns what is drawn in it. In XMI the activity does. */
  private adoptNodes(group: StarElement): void {
    const { attributes } = this.xml;
    for (const inner of group.withDescendants().filter(({ type }) => /Partition$|Interruptible/.test(type))) {
      for (const [key, feature] of [
        ['nodes', 'ownedNode'],
        ['edges', 'containedEdge'],
      ]) {
        const ids = inner.all(key).map((member) => member.text('_id') || member.text('$ref'));
        attributes[feature] = [attributes[feature] ?? '', ...ids].join(' ').trim();
      }
    }
  }

  private addEnds({ attributes, position }: XmlElement): void {
    for (const [key, feature] of [
      ['source', 'sendEvent'],
      ['target', 'receiveEvent'],
    ]) {
      const end = { 'xmi:id': `${attributes['xmi:id']}/${key}`, covered: attributes[key] };
      this.xml.children.push(this.make('fragment', 'MessageOccurrenceSpecification', end, [], position));
      attributes[feature] = end['xmi:id'];
      delete attributes[key];
    }
  }
}

export function restated(project: StarElement): XmlElement {
  const { xml } = new Restatement(project, 'packagedElement');
  return { ...xml, name: 'XMI', attributes: Object.create(null) as Attributes, children: [xml] };
}
