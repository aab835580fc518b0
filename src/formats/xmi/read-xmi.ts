import type { Outcome } from '../../source/diagnostic';
import type { Behaviour, Model } from '../../model/model';
import { verticesOf } from '../../model/state-machine';
import type { XmlElement } from '../xml';
import { commentText, scenarioIn } from './annotations';
import type { Drawing } from './drawings/drawing';
import { place } from './drawings/place';
import type { XmiGraph, XmiNode } from './graph';
import { omissionsOf } from './omissions';
import { capitalised, describe, XmiReading } from './reading';
import { adapterFor, umbrello } from './tools/adapters';
import { readUmbrello } from './umbrello/read-umbrello';
import { upgradeUml1 } from './uml1/upgrade';
import { nodesOf, readActivity } from './uml2/activity';
import { readInteraction } from './uml2/interaction';
import { inheritRedefined } from './uml2/redefinition';
import { hasVertices, readStateMachine } from './uml2/state-machine';
import { isClass, readStructure, addUsedOmissions } from './uml2/structure';

export function isXmi(root: XmlElement): boolean {
  return root.name === 'XMI' || /^uml/i.test(root.prefix) || /UML/.test(root.namespace);
}

/** A file that holds only the layout of another. */
export function isLayout({ name, namespace, children }: XmlElement): boolean {
  const isNotation = (address: string): boolean =>
    /gmf.*notation|papyrus.*(sashdi|architecture)/.test(address);
  const isBundle =
    name === 'XMI' && children.length > 0 && children.every((child) => isNotation(child.namespace));
  return name === 'pgml' || name === 'mdOwnedViews' || isNotation(namespace) || isBundle;
}

/** Reads models and layout files that may refer to one another. */
export function readXmi(graph: XmiGraph): Outcome<Model> {
  const reading = new XmiReading(graph);
  const files = graph.files.map((file) => ({ file, adapter: adapterFor(file) }));
  for (const { file, adapter } of files) {
    adapter.repair?.(file, reading);
    if (file.generation === 1) upgradeUml1(file);
  }
  const models = files.filter(({ file }) => !isLayout(file.xml));
  const nodes = models.flatMap(({ file }) => file.nodes);
  inheritRedefined(nodes);
  for (const event of nodes.filter(({ type }) => type === 'CallEvent'))
    for (const operation of event.all('operation')) reading.triggeringOperations.add(operation);
  for (const node of nodes.filter(hasContent)) reading.behaviours.add(node);

  const { structure, featureOmissions } = readStructure(reading, nodes);
  const drawings = files.flatMap(({ file, adapter }) => adapter.drawings?.(file) ?? []);
  const owners = new Map(structure.classes.map((owner) => [owner.behaviour, owner.id]));
  const behaviours = [...reading.behaviours].flatMap((node) => {
    const gathered = reading.gather(() => readBehaviour(reading, node));
    const [main] = gathered.value;
    const omissions = omissionsOf(reading, node, main, gathered);
    if (omissions.length > 0) main.omissions = omissions;
    return gathered.value.map((behaviour) => {
      behaviour.owner = owners.get(node.id) ?? ownerOf(node)?.id;
      return placedAndNamed(behaviour, node, drawings);
    });
  });
  addUsedOmissions(structure.classes, featureOmissions, behaviours);
  leaveOutStrayArrows(reading, nodes, behaviours);
  const sketches = models
    .filter(({ adapter }) => adapter === umbrello)
    .map(({ file }) => readUmbrello(reading, file));
  const comments = nodes
    .filter(({ type, role }) => type === 'Comment' || role === 'ownedComment')
    .map(commentText);
  const model: Model = {
    tool: [...new Set(models.map(({ adapter }) => adapter.tool))].join(', '),
    behaviours: [...behaviours, ...sketches.flatMap((sketch) => sketch.behaviours)],
    ...structure,
    scenario: scenarioIn([...comments, ...sketches.flatMap((sketch) => sketch.comments)]),
  };
  return { ok: true, value: model, diagnostics: reading.diagnostics };
}

function leaveOutStrayArrows(reading: XmiReading, nodes: XmiNode[], behaviours: Behaviour[]): void {
  const strays = nodes.filter(
    (node) => /^(Transition|ControlFlow|ObjectFlow)$/.test(node.type) && !reading.arrows.has(node),
  );
  if (strays.length === 0) return;
  reading.warn(
    'not-read',
    `Arrows that belong to no state machine or activity are left out (${strays.length} in all).`,
    strays[0],
  );
  const sources = new Map(strays.map((arrow) => [arrow.one('source')?.latestId, arrow]));
  for (const behaviour of behaviours.filter((one) => one.kind !== 'interaction')) {
    for (const { id } of behaviour.kind === 'activity' ? behaviour.nodes : verticesOf(behaviour)) {
      const arrow = sources.get(id);
      if (!arrow) continue;
      const text = `${capitalised(describe(arrow))} is kept outside ${behaviour.name}, so it is left out.`;
      (behaviour.omissions ??= []).push({ text, position: arrow.position });
    }
  }
}

function hasContent(node: XmiNode): boolean {
  if (node.type === 'ProtocolStateMachine') node.set('isProtocol', 'true').type = 'StateMachine';
  if (node.type === 'StateMachine') return hasVertices(node);
  if (node.type === 'Activity') return nodesOf(node).length > 0;
  return node.type === 'Interaction' && node.all('message').length > 0;
}

function readBehaviour(reading: XmiReading, node: XmiNode): Behaviour[] {
  if (node.type === 'Activity') return readActivity(reading, node);
  return [node.type === 'StateMachine' ? readStateMachine(reading, node) : readInteraction(reading, node)];
}

function ownerOf(node: XmiNode): XmiNode | undefined {
  return [...node.all('context'), ...node.ancestors()].find(isClass);
}

function placedAndNamed(behaviour: Behaviour, node: XmiNode, drawings: Drawing[]): Behaviour {
  const drawing = place(behaviour, drawings);
  behaviour.name ||= drawing?.name || (node.ancestors().find(({ name }) => name)?.name ?? '');
  return behaviour;
}
