// What a state machine loses as text. Whatever is not known to survive is listed.
import type { Action } from '../../model/action';
import { actionsLabel, triggerLabel } from '../../model/labels';
import {
  isState,
  verticesOf,
  type StateMachine,
  type Transition,
  type Vertex,
} from '../../model/state-machine';
import { actionsIn } from './addresses';
import { Excerpt } from './excerpt';
import { behaviourLines, effectText, labelText, typeText, type Outline } from './outline';
import { quoted, Sketch } from './sketch';

export interface Written {
  text: string;
  /** Each is a sentence. With none, the text has the verdicts of the machine. */
  losses: string[];
}

/** The fields that the text keeps, or that mean nothing to a check. */
const KEPT = new Set(
  [
    'id name position kind notes bounds route labelAt drawnApart implicit description alias validEnd freehand',
    'semantics owner extends regions transitions connectionPoints attributes omissions dataModel parallel',
    'entry exit doActivity deferred source targets triggers guard effect parameters delay condition',
  ].flatMap((line) => line.split(' ')),
);

const FIELD_NAMES = new Map([
  ['submachine', 'the submachine'],
  ['invokes', 'what it invokes'],
  ['insideMissing', 'the inside that is not at hand'],
  ['setup', 'the script that runs first'],
  ['refersTo', "the link to the submachine's point"],
  ['absolute', 'the time of day'],
]);

function droppedFields(element: object, name: string): string[] {
  return Object.entries(element)
    .filter(([key, value]) => !KEPT.has(key) && (Array.isArray(value) ? value.length > 0 : value))
    .map(
      ([key]) =>
        `${name} loses ${FIELD_NAMES.get(key) ?? `its ${key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)}`}.`,
    );
}

function droppedActions(actions: Action[]): string[] {
  return actions.flatMap((action) => {
    if (action.kind === 'if') return action.branches.flatMap((branch) => droppedActions(branch.actions));
    if (action.kind === 'raise') return ['Raised events are sent instead, so they wait behind others.'];
    if (action.kind === 'activity') return ['An activity that runs as a behaviour is left out.'];
    return /^(code|assign|foreign|log)$/.test(action.kind)
      ? []
      : [`The action ${quoted(actionsLabel([action]))} is left out.`];
  });
}

function surroundings({ model, machine, attributes, undeclared }: Outline): string[] {
  const owner = model.classes.find(({ id }) => id === machine.owner);
  const others = model.behaviours.filter((other) => other !== machine).map(({ name }) => name);
  const events = new Set(
    machine.transitions.flatMap(({ triggers }) =>
      triggers.flatMap((one) => (one.kind === 'event' ? [one.name] : [])),
    ),
  );
  const words = new Set(
    effectText(actionsIn(machine))
      .replace(/\bsend \w+(?![\w(]| to )/g, '')
      .match(/\w+/g),
  );
  const typed = [...model.signals, ...(owner?.operations ?? [])].filter(
    ({ name, parameters }) => events.has(name) && parameters.length > 0,
  );
  const isAlone =
    model.instances.length === 0 &&
    !model.scenario &&
    !model.classes.some(({ attributes }) => attributes.some(({ part }) => part));
  return [
    others.length > 0 &&
      `The rest of the model is left out: ${others.slice(0, 5).join(', ')}${others.length > 5 ? ' and more' : ''}. What they sent now comes from outside.`,
    !isAlone && "The model's objects and their links are left out. The text is one object.",
    model.classes.some(({ name }) => /^environment$/i.test(name)) &&
      'The list of what the environment sends is left out.',
    (owner?.superclasses.length ||
      model.classes.some(({ superclasses }) => superclasses.includes(owner?.id ?? ''))) &&
      'Inheritance between classes is left out.',
    model.signals.some(({ generals }) => generals?.length) && 'Inheritance between signals is left out.',
    ...(owner?.operations ?? [])
      .filter(({ body }) => body.length > 0)
      .map(({ name }) => `The body of the operation ${name} is left out.`),
    ...typed.map(({ name }) => `The parameters of ${name} lose their types, so their values are unknown.`),
    ...attributes
      .filter((attribute) => typeText(model, attribute) === undefined)
      .map(({ name }) => `The attribute ${name} is left out, since @var has no such type.`),
    ...undeclared.map((name) => `${name} was not declared, and now starts at 0.`),
    ...(machine.freehand ? [] : [...events].filter((event) => words.has(event))).map(
      (event) => `An effect names ${event}. Only "send ${event}" sends it to this object.`,
    ),
  ].filter((loss) => typeof loss === 'string');
}

function otherRules({ machine, attributes }: Outline): string[] {
  if (machine.semantics === 'uml' || machine.semantics === 'sketch') {
    const languages = actionsIn(machine).flatMap(
      (action) => (action.kind === 'code' && action.code.language) || [],
    );
    const isUnstarted = ({ vertices }: StateMachine['regions'][number]): boolean =>
      vertices.length > 1 && !vertices.some(({ kind }) => kind === 'initial');
    const drawn = [
      machine,
      ...verticesOf(machine)
        .filter(isState)
        .filter(({ implicit }) => !implicit),
    ];
    return [
      ...drawn
        .filter(({ regions }) => regions.some(isUnstarted))
        .map(({ name }) => `${name} has a region with no initial state, which may now start elsewhere.`),
      ...(languages.length > 0 && attributes.length > 0
        ? [
            `Code is no longer marked as ${languages[0]}, so that language's own rules for numbers do not apply.`,
          ]
        : []),
    ];
  }
  const rules = machine.semantics === 'scxml' ? 'SCXML' : 'XState';
  return [
    `The text follows the rules of UML and not of ${rules}: transitions that compete are a free choice, one with no event is tried only when its state completes, an event's name must match in full, and done and error events come from outside.`,
  ];
}

/** Spaces and brackets are spelling. */
function squeezed(text: string): string {
  return text.replace(/[\s(){};]/g, '');
}

function signatureOf(transition: Transition, idOf: (id: string) => string | undefined): string {
  const triggers = transition.triggers.map((trigger) => `${trigger.kind} ${triggerLabel(trigger)}`);
  const label = labelText({ ...transition, triggers: [] });
  return squeezed([idOf(transition.source), idOf(transition.targets[0]), ...triggers, label].join('|'));
}

/** The text is read back, so that a name or a label which it cannot spell is found whatever the cause. */
function misspelt(outline: Outline, read: StateMachine | undefined): string[] {
  const { machine, boxes } = outline;
  const idOf = (vertex: Vertex): string => (isState(vertex) && vertex.alias) || vertex.name || '[*]';
  const vertices = new Map((read ? verticesOf(read) : []).map((vertex) => [vertex.id, vertex]));
  const ids = (id: string): string | undefined => vertices.get(id) && idOf(vertices.get(id)!);
  const signatures = new Set(read?.transitions.map((transition) => signatureOf(transition, ids)));
  const describe = (vertex: Vertex): string =>
    squeezed(
      isState(vertex) ? `${vertex.kind} ${behaviourLines(vertex, [])}` : vertex.kind.replace('join', 'fork'),
    );
  const states = new Set([...vertices.values()].map((vertex) => `${idOf(vertex)} ${describe(vertex)}`));
  const nameOf = (id: string): string =>
    boxes.get(id)?.vertex.name || boxes.get(id)?.vertex.kind || machine.name;
  const transitions = machine.transitions.flatMap((transition) => {
    const { source, targets, kind, triggers } = transition;
    if (source !== machine.id && !boxes.has(source)) return [];
    const name = `The transition from ${nameOf(source)}${targets.length > 0 ? ` to ${nameOf(targets[0])}` : ''}`;
    const isKept = signatures.has(signatureOf(transition, (id) => boxes.get(id)?.id));
    return [
      ...(isKept ? [] : [`${name} does not read back as ${quoted(labelText(transition))}.`]),
      ...(targets.length > 1 ? [`${name} keeps only its first target.`] : []),
      ...(kind === 'local' ? [`${name} is local, and becomes external.`] : []),
      ...[transition, ...triggers].flatMap((element) => droppedFields(element, name)),
    ];
  });
  const changed = [...boxes.values()].filter(({ id, vertex }) => !states.has(`${id} ${describe(vertex)}`));
  return [
    ...changed.map(({ vertex }) => `${nameOf(vertex.id)} does not read back as it was.`),
    ...transitions,
  ];
}

function changedAssumptions({ model, machine }: Outline, readBack: Sketch): string[] {
  const owner = model.classes.find(({ id }) => id === machine.owner);
  const before = new Set([machine, owner].flatMap((part) => part?.omissions ?? []).map(({ text }) => text));
  const after = new Set(readBack.omissions.map(({ text }) => text));
  return [
    ...[...before]
      .filter((text) => !after.has(text))
      .map((text) => `An assumption is no longer listed: ${text}`),
    ...[...after].filter((text) => !before.has(text)),
  ];
}

/** `read` is the notation's own reader. */
export function withLosses(
  outline: Outline,
  text: string,
  read: (sketch: Sketch, source: Excerpt) => StateMachine | undefined,
  more: string[],
): Written {
  const { machine } = outline;
  const source = Excerpt.of({ name: 'the text', text });
  const sketch = new Sketch('', source.position, '');
  const readBack = read(sketch, source);
  const losses = [
    ...surroundings(outline),
    ...otherRules(outline),
    ...[machine, ...verticesOf(machine)].flatMap((element) =>
      droppedFields(element, element.name || 'A state'),
    ),
    ...droppedActions(actionsIn(machine)),
    ...more,
    ...changedAssumptions(outline, sketch),
    ...misspelt(outline, readBack),
  ];
  return { text, losses: [...new Set(losses)] };
}
