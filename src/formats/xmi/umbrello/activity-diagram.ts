import type { Trigger } from '../../../model/action';
import type { Activity, ActivityNode } from '../../../model/activity';
import type { XmlElement } from '../../xml';
import { tagsInText } from '../annotations';
import { codeActions, looksLikeCode, parseTrigger } from '../label';
import { readNamesAsGuards, settleBars } from '../uml2/activity';
import { boxOf, type UmbrelloDiagram } from './diagram';

/** By `activitytype`. */
const kinds: ActivityNode['kind'][] = [
  'initial',
  'action',
  'activityFinal',
  'flowFinal',
  'decision',
  'action',
  'action',
];

export function readActivityDiagram(diagram: UmbrelloDiagram): Activity {
  const widgets = diagram.widgets('activitywidget', 'forkjoin', 'signalwidget', 'objectnodewidget');
  const nodes = new Map(widgets.map((widget) => [widget, nodeOf(diagram, widget)]));
  const ends = new Map(nodes);
  for (const pin of diagram.widgets('pinwidget')) {
    const owner = widgets.find(({ attributes }) => attributes['xmi.id'] === pin.attributes.widgetaid);
    if (owner) ends.set(pin, nodes.get(owner)!);
  }
  const arrows = diagram.arrows(ends);
  const exits = (node: ActivityNode): number => arrows.filter(({ source }) => source === node).length;

  // KDE 3 numbered the branch 3 and the fork 4, under the same file version. Its drawings have no `forkjoin`,
  // and give themselves away by a flow final that is left again, or by a branch in the shape of a bar.
  const isBar = ({ bounds }: ActivityNode): boolean =>
    Math.max(bounds!.width, bounds!.height) > 2.5 * Math.min(bounds!.width, bounds!.height);
  for (const node of nodes.values()) {
    if (node.kind === 'flowFinal' && exits(node) > 0) node.kind = 'decision';
    else if (node.kind === 'decision' && isBar(node) && diagram.widgets('forkjoin').length === 0)
      node.kind = 'fork';

    if (node.kind === 'decision' && exits(node) <= 1) node.kind = 'merge';
    if (node.kind !== 'fork') node.implicitMerge = true;
  }
  diagram.adoptLooseLabels(arrows, ({ source }) => source.kind === 'decision');

  const activity: Activity = {
    ...diagram.element,
    kind: 'activity',
    nodes: [...nodes.values()],
    edges: arrows.map(({ source, target, ...arrow }) => ({
      ...arrow,
      source: source.id,
      target: target.id,
      kind: source.kind === 'object' || target.kind === 'object' ? 'object' : 'control',
    })),
    partitions: [],
    attributes: [],
    tags: tagsInText(diagram.xml.attributes.documentation ?? ''),
    notes: diagram.notes(),
  };
  settleBars(activity);
  readNamesAsGuards(activity);
  return activity;
}

function nodeOf(diagram: UmbrelloDiagram, widget: XmlElement): ActivityNode {
  const named = (kind: ActivityNode['kind'], nameKey?: string): ActivityNode => ({
    ...diagram.elementOf(widget, nameKey),
    kind,
    body: [],
    tags: tagsInText(diagram.remarksOn(widget)),
    bounds: boxOf(widget),
  });
  if (widget.name === 'forkjoin') return named('fork');
  if (widget.name === 'objectnodewidget') return named('object', 'objectnodename');
  if (widget.name === 'signalwidget') {
    const { signaltype = '0' } = widget.attributes;
    const node = named(signaltype === '0' ? 'sendSignal' : 'acceptEvent', 'signalname');
    if (signaltype === '0') return { ...node, signal: node.name };
    const parsed = parseTrigger(node.name, node.position);
    const timer: Trigger = { kind: 'time', delay: { text: node.name, position: node.position } };
    return { ...node, triggers: [signaltype === '2' && parsed.kind !== 'time' ? timer : parsed] };
  }
  const kind = kinds[Number(widget.attributes.activitytype)] ?? 'action';
  const node = named(kind, kind === 'action' ? 'activityname' : undefined);
  if (looksLikeCode(node.name)) node.body = codeActions(node.name, node.position);
  return node;
}
