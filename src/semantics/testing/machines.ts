import { codeActions, parseLabel, parseTrigger } from '../../formats/xmi/label';
import { emptyModel } from '../../model/model';

const MARKERS = {
  '?': 'choice',
  '+': 'junction',
  '<': 'fork',
  '>': 'join',
  '~': 'shallowHistory',
  '^': 'deepHistory',
  '!': 'terminate',
  '@': 'entryPoint',
  $: 'exitPoint',
};

/**
 * A UML state machine from a short text. `A B{b1 b2 | c1} .end ?which` nests states in regions; `.` marks a final
 * state, and MARKERS the pseudostates. A region starts in its first vertex, unless a transition leaves `init`
 * (for the top) or `B.init`. Transitions read `A -> B: event [guard] / effect`; `=>` is local, and `A: label` internal.
 */
export function machine(name, structure, transitions, { states = {}, ...rest } = {}) {
  const tokens = structure.match(/[{}|]|[^\s{}|]+/g);
  const id = (local) => `${name}/${local}`;
  const lines = [...transitions];
  const contentOf = (owner) => {
    const content = { regions: [{ vertices: [] }], connectionPoints: [] };
    for (let token = tokens.shift(); token && token !== '}'; token = tokens.shift()) {
      if (token === '|') content.regions.push({ vertices: [] });
      else if ('@$'.includes(token[0]))
        content.connectionPoints.push({ ...pseudostate(token), ...states[token.slice(1)] });
      else content.regions.at(-1).vertices.push(token[0] in MARKERS ? pseudostate(token) : state(token));
    }
    content.regions.forEach((region, index) => {
      const initial = `${owner}init${index || ''}`;
      Object.assign(region, { id: id(`${initial} region`), name: '' });
      if (region.vertices.length === 0) return;
      if (!lines.some((line) => line.startsWith(`${initial} `)))
        lines.push(`${initial} -> ${region.vertices[0].name}`);
      region.vertices.push({ id: id(initial), name: '', kind: 'initial' });
    });
    return content;
  };
  const pseudostate = (token) => ({ id: id(token.slice(1)), name: token.slice(1), kind: MARKERS[token[0]] });
  const state = (token) => {
    const own = token.replace(/^\./, '');
    const { entry = '', exit = '', does = '', defers = [], ...others } = states[own] ?? {};
    const inside =
      tokens[0] === '{' && tokens.shift() ? contentOf(`${own}.`) : { regions: [], connectionPoints: [] };
    const actions = { entry: codeActions(entry), exit: codeActions(exit), doActivity: codeActions(does) };
    return {
      id: id(own),
      name: own,
      kind: own === token ? 'state' : 'final',
      ...inside,
      ...actions,
      deferred: defers.map((event) => parseTrigger(event)),
      ...others,
    };
  };
  const content = contentOf('');
  const transition = (line, index) => {
    const [, source, arrow, target, label = ''] = line.match(
      /^([\w.]+)\s*(?:(->|=>)\s*([\w.]+))?(?::(.*))?$/,
    );
    const kind = { '->': 'external', '=>': 'local' }[arrow] ?? 'internal';
    return {
      id: id(`t${index}`),
      name: '',
      source: id(source),
      targets: target ? [id(target)] : [],
      kind,
      ...parseLabel(label),
    };
  };
  return {
    id: name,
    name,
    kind: 'stateMachine',
    semantics: 'uml',
    ...content,
    transitions: lines.map(transition),
    attributes: [],
    ...rest,
  };
}

/** Attributes from `{ name: 'type' }` or `{ name: 'type = value' }`. A name that begins with `/` is derived. */
export function attributes(declared) {
  return Object.entries(declared).map(([key, text]) => {
    const [, type, many, value] = text.match(/^(.*?)(\[\*\])?(?: = (.*))?$/);
    const name = key.replace('/', '');
    return {
      id: name,
      name,
      type,
      count: many && 'many',
      value: value && { text: value },
      derived: name !== key,
    };
  });
}

export function type(name, declared = {}, rest = {}) {
  return {
    id: name,
    name,
    superclasses: [],
    attributes: attributes(declared),
    operations: [],
    connectors: [],
    ...rest,
  };
}

export function operation(name, stereotypes = [], body = '', parameters = {}) {
  return { id: name, name, stereotypes, body: codeActions(body), parameters: attributes(parameters) };
}

export function model(behaviours, rest = {}) {
  return { ...emptyModel('test'), behaviours, ...rest };
}

/** One machine, `M`, with `log` for recording the order of its actions: `#3` stands for appending a 3. */
export function single(structure, transitions, { data = {}, states = {}, ...rest } = {}) {
  const expand = (text) => (typeof text === 'string' ? text.replace(/#(\d)/g, 'log = log * 10 + $1') : text);
  const expanded = Object.entries(states).map(([name, parts]) => [
    name,
    Object.fromEntries(Object.entries(parts).map(([key, value]) => [key, expand(value)])),
  ]);
  const declared = attributes({ log: '0..9999999', ...data });
  return model([
    machine('M', structure, transitions.map(expand), {
      ...rest,
      states: Object.fromEntries(expanded),
      attributes: declared,
    }),
  ]);
}
