import { checked } from '../../../checks/testing/pipeline';
import { emptyModel } from '../../../model/model';

/** Checks behaviours, or a whole model, through the real pipeline. */
export function checkOf(parts, properties = [], options = {}) {
  const model = { ...emptyModel('test'), ...(Array.isArray(parts) ? { behaviours: parts } : parts) };
  return checked({ kind: 'model', model, diagnostics: [] }, properties, { engine: 'explicit', ...options });
}

export async function verdictsOf(parts, properties, options = {}) {
  const { results } = await checkOf(parts, properties, { ...options, propertiesOnly: true });
  return results.map(({ verdict, reason }) => reason ?? verdict);
}

/** A UML machine from lines such as `a > b: event [guard] / effect`. It starts in the first state named. */
export function machine(name, lines, details = {}, rest = {}) {
  const states = new Map();
  const state = (label) => {
    const empty = { regions: [], entry: [], exit: [], doActivity: [], deferred: [], connectionPoints: [] };
    if (!states.has(label))
      states.set(label, {
        kind: label === 'final' ? 'final' : 'state',
        id: `${name}/${label}`,
        name: label,
        ...empty,
        ...details[label],
      });
    return `${name}/${label}`;
  };
  const transition = (id, source, target, more) => ({
    id,
    name: '',
    source,
    targets: [target],
    kind: 'external',
    triggers: [],
    effect: [],
    ...more,
  });
  const transitions = lines.map((line, index) => {
    const [, from, to, event, guard, effect] =
      /^(\w+) > (\w+):?\s*(\w+)?\s*(?:\[(.*)\])?\s*(?:\/ (.*))?$/.exec(line);
    return transition(`${name}/${index}`, state(from), state(to), {
      triggers: event ? [{ kind: 'event', name: event }] : [],
      guard: guard && { text: guard },
      effect: effect ? [{ kind: 'code', code: { text: effect } }] : [],
    });
  });
  const initial = { kind: 'initial', id: `${name}/initial`, name: '' };
  return {
    kind: 'stateMachine',
    semantics: 'uml',
    id: name,
    name,
    regions: [{ id: `${name}/region`, name: '', vertices: [initial, ...states.values()] }],
    transitions: [transition(`${name}/start`, initial.id, transitions[0].source), ...transitions],
    connectionPoints: [],
    attributes: [],
    ...rest,
  };
}
