const KINDS = {
  start: 'initial',
  end: 'activityFinal',
  stop: 'flowFinal',
  decide: 'decision',
  merge: 'merge',
  fork: 'fork',
  join: 'join',
  object: 'object',
};

/**
 * `flows` are chains such as `start > A > decide [x > 0] > B`. A node's kind comes from how its name begins.
 * `details` gives a node its code, or other fields.
 */
export function activity(name, flows, details = {}, rest = {}) {
  const nodes = new Map();
  const node = (label) => {
    const given =
      typeof details[label] === 'string'
        ? { body: [{ kind: 'code', code: { text: details[label] } }] }
        : details[label];
    const kind = KINDS[label.replace(/\d+$/, '')] ?? 'action';
    const position = { file: name, line: nodes.size + 1, column: 1 };
    if (!nodes.has(label))
      nodes.set(label, { id: `${name}/${label}`, name: label, kind, body: [], tags: {}, position, ...given });
    return nodes.get(label).id;
  };
  const edges = flows.flatMap((flow, line) => {
    const stops = [...flow.matchAll(/(\w+)\s*(?:\[(.*?)\])?\s*(?:>|$)/g)].map(([, label, guard]) => ({
      id: node(label),
      guard,
    }));
    return stops.slice(1).map((stop, index) => ({
      id: `${name}/${line}.${index}`,
      name: '',
      kind: 'control',
      source: stops[index].id,
      target: stop.id,
      guard: stops[index].guard && { text: stops[index].guard },
    }));
  });
  return {
    kind: 'activity',
    id: name,
    name,
    nodes: [...nodes.values()],
    edges,
    partitions: [],
    attributes: [],
    tags: {},
    ...rest,
  };
}

export function variables(types) {
  return { attributes: Object.entries(types).map(([name, type]) => ({ id: name, name, type })) };
}
