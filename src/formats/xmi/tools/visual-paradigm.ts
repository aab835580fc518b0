// Visual Paradigm leaves states and actions loose in packages. Its diagrams say what belongs together.
import { childNamed, childrenNamed, descendantsOf, type XmlElement } from '../../xml';
import { Drawing } from '../drawings/drawing';
import { nodesOfType, type XmiFile, type XmiNode } from '../graph';
import type { Adapter } from './adapter';

interface View {
  subject: XmiNode;
  xml: XmlElement;
}

function viewsOf(diagram: XmlElement, file: XmiFile): View[] {
  return descendantsOf(diagram).flatMap((xml) => {
    const subject = xml.name === 'DiagramElement' ? file.byId.get(xml.attributes.subject ?? '') : undefined;
    return subject ? [{ subject, xml }] : [];
  });
}

function extensionValue(node: XmiNode | undefined, name: string): XmlElement | undefined {
  return childNamed(childNamed(node?.xml, 'Extension'), name);
}

function isVertex({ type }: XmiNode): boolean {
  return /^(State|FinalState|Pseudostate|ConnectionPointReference)$/.test(type);
}

function gatherMachine(machine: XmiNode, members: XmiNode[]): void {
  const vertices = new Set(members.filter(isVertex));
  const top: XmiNode[] = [];
  for (const vertex of vertices) {
    if (vertex.value('kind') === 'final') {
      if (extensionValue(vertex, 'terminate')?.text !== undefined) vertex.set('kind', 'terminate');
      else vertex.type = 'FinalState';
    }
    if (!vertex.ancestors().some((outer) => vertices.has(outer))) top.push(vertex);
    const loose = vertex.all('ownedMember').filter(isVertex);
    if (loose.length > 0) vertex.create('Region', 'region').set('subvertex', loose);
  }
  machine
    .create('Region', 'region')
    .set('subvertex', top)
    .set(
      'transition',
      members.filter(({ type }) => type === 'Transition'),
    );
}

function gatherActivity(activity: XmiNode, views: View[]): void {
  for (const { subject, xml } of views) {
    if (subject.type === 'Pseudostate') subject.type = xml.attributes.preferredShapeType ?? 'MergeNode';
    if (subject.type === 'Activity') subject.type = 'OpaqueAction';
  }
  const ofType = (type: RegExp): XmiNode[] =>
    views.map(({ subject }) => subject).filter((subject) => type.test(subject.type));
  activity
    .set('node', ofType(/(Node|Action)$/))
    .set('edge', ofType(/Flow$/))
    .set('group', ofType(/Partition$/));
}

function gatherBehaviours(file: XmiFile): void {
  const diagrams = childrenNamed(file.xml, 'Diagram');
  const written = nodesOfType(file, 'StateMachine', 'Activity');
  const create = (type: string, name: string, member: XmiNode | undefined): XmiNode => {
    const owner = member?.ancestors().find(({ type }) => type === 'Class');
    return (owner ?? member ?? file.nodes[0]).create(type, 'gathered').set('name', name);
  };
  const machines = new Map<string | undefined, XmiNode>();
  for (const diagram of diagrams) {
    const { diagramType } = diagram.attributes;
    if (diagramType !== 'StateDiagram' && diagramType !== 'ActivityDiagram') continue;
    const views = viewsOf(diagram, file);
    const members = views.map(({ subject }) => subject);
    const behaviour = create(
      diagramType === 'StateDiagram' ? 'StateMachine' : 'Activity',
      diagram.attributes.name ?? '',
      members.find(({ role }) => role === 'ownedMember'),
    );
    if (diagramType === 'ActivityDiagram') gatherActivity(behaviour, views);
    else gatherMachine(behaviour, members);
    machines.set(diagram.attributes['xmi:id'], behaviour);
  }
  if (machines.size === 0) {
    // Exported without diagrams: all that is left to go by is where the states are kept.
    const homes = new Set(
      nodesOfType(file, 'State')
        .filter(({ role }) => role === 'ownedMember')
        .map(({ parent }) => parent!),
    );
    for (const home of [...homes].filter((one) => !isVertex(one))) {
      const isMember = (node: XmiNode | undefined): boolean =>
        !!node && isVertex(node) && node.ancestors().includes(home);
      const members = file.nodes.filter((node) =>
        isMember(node.type === 'Transition' ? node.one('source') : node),
      );
      gatherMachine(create('StateMachine', home.name, members[0]), members);
    }
    if (homes.size === 0) return;
  }
  for (const state of nodesOfType(file, 'State')) {
    const drawn = machines.get(state.one('submachine')?.value('diagramId'));
    if (drawn) state.set('submachine', [drawn]);
  }
  for (const behaviour of written) behaviour.set('region', []).set('node', []);
}

function repairMessages(file: XmiFile): void {
  const sorts = new Map([
    ['ReplyAction', 'reply'],
    ['CreateObjectAction', 'createMessage'],
    ['DestroyObjectAction', 'deleteMessage'],
  ]);
  for (const message of nodesOfType(file, 'Message')) {
    const action = message.one('signature');
    const isAsynchronous = extensionValue(message, 'asynshronous')?.attributes['xmi:value'] === 'true';
    const sort = sorts.get(action?.type ?? '') ?? (isAsynchronous ? 'asynchCall' : undefined);
    if (sort) message.set('messageSort', sort);
    if (action?.type.endsWith('Action')) message.set('signature', action.all('operation', 'signal'));
  }
}

/** It writes what is not ASCII as Java does. */
function unescaped(text: string): string {
  return text.replace(/\\u([0-9a-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

export const visualParadigm: Adapter = {
  tool: 'Visual Paradigm',
  wrote: (exporter) => /Visual Paradigm/i.test(exporter),
  repair(file) {
    file.unescape = unescaped;
    file.namesItsEvents = true;
    if (file.generation === 1) return;
    gatherBehaviours(file);
    repairMessages(file);
    for (const operation of nodesOfType(file, 'Operation')) {
      const applied = extensionValue(operation, 'appliedStereotype')?.attributes['xmi:value'];
      const stereotype = file.byId.get(applied ?? '')?.name ?? applied?.replace(/^[A-Za-z]+_|_id$/g, '');
      if (stereotype) operation.create('Stereotype', 'stereotype').set('name', stereotype);
    }
  },
  drawings: (file) =>
    childrenNamed(file.xml, 'Diagram').map((diagram) => {
      const drawing = new Drawing(unescaped(diagram.attributes.name ?? ''));
      // A partition's view is only its header.
      for (const { subject, xml } of viewsOf(diagram, file).filter(
        ({ subject }) => subject.type !== 'ActivityPartition',
      )) {
        drawing.addGeometry(subject, xml.attributes.geometry ?? '');
      }
      return drawing;
    }),
};
