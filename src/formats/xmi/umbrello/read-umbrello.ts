import type { Activity } from '../../../model/activity';
import type { Interaction } from '../../../model/interaction';
import type { Behaviour } from '../../../model/model';
import { isState, verticesOf, type State, type StateMachine } from '../../../model/state-machine';
import { descendantsOf, type XmlElement } from '../../xml';
import { framesIn } from '../drawings/place-interaction';
import { supplyForkRegions } from '../fork-regions';
import type { XmiFile } from '../graph';
import type { XmiReading } from '../reading';
import { readActivityDiagram } from './activity-diagram';
import { noteText, UmbrelloDiagram } from './diagram';
import { readSequenceDiagram } from './sequence-diagram';
import { readStateDiagram, type StateDiagram } from './state-diagram';

/** Each kind's code today, and before release 1.5.5. */
const diagramTypes = { sequence: ['3', '403'], state: ['5', '404'], activity: ['6', '405'] };

export function readUmbrello(
  reading: XmiReading,
  file: XmiFile,
): { behaviours: Behaviour[]; comments: string[] } {
  const elements = descendantsOf(file.xml);
  const diagrams = (types: string[]): UmbrelloDiagram[] =>
    elements
      .filter((xml) => xml.name === 'diagram' && types.includes(xml.attributes.type ?? ''))
      .map((xml) => new UmbrelloDiagram(xml, file, reading));

  const charts = diagrams(diagramTypes.state)
    .map((diagram) => withOmissions(diagram, readStateDiagram, ({ machine }) => machine))
    .filter(({ machine }) => machine.regions.length > 0);
  const activities = diagrams(diagramTypes.activity)
    .map((diagram) => withOmissions(diagram, readActivityDiagram, (activity) => activity))
    .filter(({ nodes }) => nodes.some(({ kind }) => kind !== 'initial'));
  const interactions = diagrams(diagramTypes.sequence)
    .map((diagram) => withOmissions(diagram, readSequenceDiagram, (interaction) => interaction))
    .filter(({ messages }) => messages.length > 0);
  const machines = refine(charts);
  machines.forEach(supplyForkRegions);
  linkByName(machines, activities, interactions);
  warnOfExternalFolders(reading, elements);
  return {
    behaviours: [...machines, ...activities, ...interactions],
    comments: elements.filter(({ name }) => name === 'notewidget').map(noteText),
  };
}

function withOmissions<T>(
  diagram: UmbrelloDiagram,
  read: (diagram: UmbrelloDiagram) => T,
  behaviourOf: (value: T) => Behaviour,
): T {
  const { value, omitted } = diagram.reading.gather(() => read(diagram));
  if (omitted.length > 0) behaviourOf(value).omissions = omitted.map(({ omission }) => omission);
  return value;
}

function warnOfExternalFolders(reading: XmiReading, elements: XmlElement[]): void {
  for (const folder of elements.filter(({ name }) => name === 'external_file')) {
    const message = `A folder is kept in ${folder.attributes.name}, which is not read. In Umbrello, choose Internalize Folder and save again.`;
    reading.warn('missing-file', message, folder);
  }
}

function named<T extends { name: string }>(candidates: T[], name: string): T | undefined {
  const plain = (text: string): string => text.replace(/\(\);?$/, '').toLowerCase();
  return name
    ? (candidates.find((one) => one.name === name) ??
        candidates.find((one) => plain(one.name) === plain(name)))
    : undefined;
}

/** A diagram that is named like a state, or that a combined state links to, is that state's inside. */
function refine(charts: StateDiagram[]): StateMachine[] {
  const machines = charts.map(({ machine }) => machine);
  const uses = new Map(machines.map((machine) => [machine, [] as { state: State; outer: StateMachine }[]]));
  const isWithin = (outer: StateMachine, inner: StateMachine, seen = new Set<StateMachine>()): boolean =>
    outer === inner ||
    (!seen.has(outer) && uses.get(outer)!.some((use) => isWithin(use.outer, inner, seen.add(outer))));

  for (const { machine: outer, links } of charts) {
    for (const state of verticesOf(outer)
      .filter(isState)
      .filter(({ regions }) => regions.length === 0)) {
      const inner = machines.find(({ id }) => id === links.get(state)) ?? named(machines, state.name);
      if (inner && !isWithin(outer, inner)) uses.get(inner)!.push({ state, outer });
      else if (links.has(state)) state.insideMissing = true;
    }
  }

  const isInlined = (machine: StateMachine): boolean => uses.get(machine)!.length === 1;
  const hostOf = (machine: StateMachine): StateMachine =>
    isInlined(machine) ? hostOf(uses.get(machine)![0].outer) : machine;
  for (const [inner, users] of uses) {
    if (isInlined(inner)) {
      Object.assign(users[0].state, { regions: inner.regions, drawnApart: true });
      const host = hostOf(inner);
      host.transitions.push(...inner.transitions);
      if (inner.omissions) host.omissions = [...(host.omissions ?? []), ...inner.omissions];
    } else for (const { state } of users) state.submachine = inner.id;
  }
  return machines.filter((machine) => !isInlined(machine));
}

/** Umbrello stores no link from a `do`, an action or a `ref` to the diagram that it means: the name is all there is. */
function linkByName(machines: StateMachine[], activities: Activity[], interactions: Interaction[]): void {
  for (const state of machines.flatMap(verticesOf).filter(isState)) {
    state.doActivity = state.doActivity.map((action) => {
      const activity = action.kind === 'code' ? named(activities, action.code.text) : undefined;
      return activity ? { kind: 'activity', activity: activity.id, position: action.position } : action;
    });
  }
  for (const activity of activities) {
    for (const node of activity.nodes.filter(({ kind }) => kind === 'action')) {
      const callee = named(activities, node.name);
      if (callee && callee !== activity) Object.assign(node, { kind: 'call', callee: callee.id });
    }
  }
  for (const interaction of interactions) {
    const others = interactions.filter((other) => other !== interaction);
    for (const frame of framesIn(interaction.fragments))
      if (frame.kind === 'ref') frame.interaction = named(others, frame.name)?.id;
  }
}
