import type { Interaction, InteractionOperator, Lifeline, Message } from '../../../model/interaction';
import { childNamed, childrenNamed, type XmlElement } from '../../xml';
import { centre } from '../drawings/geometry';
import { arrange, type DrawnFrame, type DrawnMessage } from '../drawings/place-interaction';
import { lifelineNames, loopBounds, messageLabel } from '../interaction-labels';
import { parseGuard } from '../label';
import { boxOf, type UmbrelloDiagram } from './diagram';

/** By `CombinedFragmenttype`. */
const operators: (InteractionOperator | 'ref')[] = [
  'ref',
  'opt',
  'break',
  'loop',
  'neg',
  'critical',
  'assert',
  'alt',
  'par',
];

/** By `sequencemessagetype`, from 1000. */
const sorts: Message['sort'][] = [
  'synchronous',
  'asynchronous',
  'create',
  'asynchronous',
  'asynchronous',
  'delete',
];
const lost = '1003';
const found = '1004';

export function readSequenceDiagram(diagram: UmbrelloDiagram): Interaction {
  const widgets = diagram
    .widgets('objectwidget')
    .toSorted((first, second) => boxOf(first).x - boxOf(second).x);
  const lifelines = new Map(widgets.map((widget) => [widget, lifelineOf(diagram, widget)]));
  // The `xmi.id` is the class's, and repeats.
  const byId = new Map([...lifelines].map(([widget, lifeline]) => [widget.attributes.localid, lifeline]));
  const messages = childrenNamed(childNamed(diagram.xml, 'messages'), 'messagewidget')
    .flatMap((widget) => messageOf(diagram, widget, byId) ?? [])
    .sort((first, second) => first.start.y - second.start.y);
  adoptLooseLabels(diagram, messages);
  const frames = diagram
    .widgets('combinedFragmentwidget')
    .map((widget) => frameOf(diagram, widget, lifelines));
  for (const widget of diagram.widgets('preconditionwidget')) {
    diagram.reading.leaveOutConstraint(
      `The precondition "${widget.attributes.preconditionname ?? ''}" is not read, and restricts nothing.`,
      widget,
    );
  }
  return {
    ...diagram.element,
    kind: 'interaction',
    lifelines: [...lifelines.values()],
    messages: messages.map(({ message }) => message),
    fragments: arrange(messages, frames),
    notes: diagram.notes().map(({ text }) => ({ text })),
  };
}

function adoptLooseLabels(diagram: UmbrelloDiagram, messages: DrawnMessage[]): void {
  const arrows = messages.map(({ message, start, end }) => ({
    ...message,
    source: message,
    target: message,
    route: [start, end],
  }));
  diagram.adoptLooseLabels(arrows, () => true);
  for (const { source: message, name } of arrows)
    if (!message.name) Object.assign(message, messageLabel(name));
}

function lifelineOf(diagram: UmbrelloDiagram, widget: XmlElement): Lifeline {
  const element = diagram.elementOf(widget, 'instancename');
  const type = diagram.file.byId.get(widget.attributes['xmi.id'] ?? '');
  const id = diagram.file.graph.uniqueId(`${diagram.element.id}/${element.id}`);
  return {
    ...element,
    id,
    ...lifelineNames(element.name, type?.name),
    actor: widget.attributes.drawasactor === '1' || type?.type === 'Actor' || undefined,
  };
}

function messageOf(
  diagram: UmbrelloDiagram,
  widget: XmlElement,
  lifelines: Map<string | undefined, Lifeline>,
): DrawnMessage | undefined {
  const { widgetaid, widgetbid, operation = '', sequencemessagetype: type = '1001' } = widget.attributes;
  const text =
    childNamed(widget, 'floatingtext')?.attributes.text ||
    diagram.file.byId.get(operation)?.name ||
    operation;
  const label = messageLabel(text);
  const [sender, receiver] = [lifelines.get(widgetaid), lifelines.get(widgetbid)];
  if (!sender || !receiver) {
    const cause = `The message "${label.name}" ends on "${(sender ? widgetbid : widgetaid) ?? ''}", which is no lifeline of "${diagram.element.name}"`;
    diagram.reading.leaveOut(
      'dangling-reference',
      `${cause}, so it is left out. Attach it in Umbrello.`,
      widget,
    );
    return undefined;
  }
  const message: Message = {
    id: diagram.file.graph.uniqueId(`${diagram.element.id}/${widget.attributes['xmi.id'] ?? 'message'}`),
    position: widget.position,
    ...label,
    sort: sorts[Number(type) - 1000] ?? 'asynchronous',
    from: type === found ? undefined : sender.id,
    to: type === lost ? undefined : receiver.id,
  };
  const { x, y, width } = boxOf(widget);
  return { message, start: { x, y }, end: { x: x + width, y } };
}

function frameOf(
  diagram: UmbrelloDiagram,
  widget: XmlElement,
  lifelines: Map<XmlElement, Lifeline>,
): DrawnFrame {
  const box = boxOf(widget);
  const element = diagram.elementOf(widget, 'combinedFragmentname');
  const spans = (x: number): boolean => x >= box.x && x <= box.x + box.width;
  const covered = [...lifelines].filter(([head]) => spans(centre(boxOf(head)).x)).map(([, { id }]) => id);
  const operator = operators[Number(widget.attributes.CombinedFragmenttype)] ?? 'seq';
  if (operator === 'ref') return { fragment: { ...element, kind: 'ref', covered }, box, tops: [] };

  const dividers = childrenNamed(widget, 'floatingdashlinewidget').map((line, index, all) => {
    const { y } = boxOf(line);
    // Releases differ in whether a divider's place is absolute or relative, and some do not save it.
    const top = [y, box.y + y].find((one) => y !== 0 && one > box.y && one < box.y + box.height);
    return {
      top: top ?? box.y + (box.height * (index + 1)) / (all.length + 1),
      text: line.attributes.text ?? '',
    };
  });
  const parts = [
    { top: box.y, text: element.name },
    ...dividers.sort((first, second) => first.top - second.top),
  ];
  const iterations = operator === 'loop' ? loopBounds(element.name) : undefined;
  const isGuarded = ['alt', 'opt', 'break', 'loop'].includes(operator) && !iterations;
  const operands = parts.map(({ text }, index) => ({
    id: `${element.id}/${index + 1}`,
    name: '',
    position: element.position,
    guard: isGuarded && text !== '-' ? parseGuard(text, element.position) : undefined,
    fragments: [],
  }));
  return {
    fragment: { ...element, name: '', kind: 'combined', operator, operands, covered, iterations },
    box,
    tops: parts.map(({ top }) => top),
  };
}
