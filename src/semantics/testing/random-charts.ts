import fc from 'fast-check';

export const EVENTS = ['a', 'b', 'c'];

/** A chart of nested, parallel, final and history states, as a tree for the reference and as SCXML. */
function chartFrom(numbers) {
  let used = 0;
  const below = (count) => numbers[used++ % numbers.length] % count;
  const pick = (items) => items[below(items.length)];
  const nodes = [];
  const add = (kind, parent) => {
    const node = { id: `s${nodes.length}`, order: nodes.length, kind, parent, children: [], transitions: [] };
    nodes.push(node);
    parent?.children.push(node);
    return node;
  };
  const grow = (node, depth) => {
    const count = 2 + below(2);
    for (let index = 0; index < count; index++) {
      const nested = depth < 3 && nodes.length < 16 && below(node.kind === 'parallel' ? 6 : 2) > 0;
      const final = !nested && index > 0 && node.kind === 'state' && depth > 0 && below(4) === 0;
      const child = add(final ? 'final' : nested && below(2) === 0 ? 'parallel' : 'state', node);
      if (nested) grow(child, depth + 1);
    }
    const first = pick(node.children);
    if (node.kind === 'state') node.initial = [first];
    if (depth > 0 && below(3) === 0)
      Object.assign(add('history', node), { deep: below(2) === 0, initial: [first] });
  };
  const root = add('state');
  grow(root, 0);

  const states = nodes.slice(1).filter(({ kind }) => kind !== 'history');
  const within = (node, ancestor) => Boolean(node) && (node === ancestor || within(node.parent, ancestor));
  for (let count = 2 * states.length; count > 0; count--) {
    const source = pick(states.filter(({ kind }) => kind !== 'final'));
    // From inside its own parent, the Recommendation's text and its algorithm differ on what a history leaves.
    const target = pick(
      nodes.slice(1).filter((node) => node.kind !== 'history' || !within(source, node.parent)),
    );
    const event =
      below(12) === 0 ? undefined : below(6) === 0 ? `done.state.${source.id}` : pick([...EVENTS, 'raised']);
    const inState = event === undefined || below(5) === 0 ? pick(states) : undefined;
    const raises = event !== 'raised' && below(6) === 0 ? 'raised' : undefined;
    source.transitions.push({
      source,
      event,
      inState,
      raises,
      targets: event && below(7) === 0 ? [] : [target],
      internal: below(3) === 0,
    });
  }

  const attribute = (name, value) => (value ? ` ${name}="${value}"` : '');
  const write = (node) => {
    if (node.kind === 'history')
      return `<history id="${node.id}" type="${node.deep ? 'deep' : 'shallow'}"><transition target="${node.initial[0].id}"/></history>`;
    const transitions = node.transitions.map(
      ({ event, inState, targets, internal, raises }) =>
        `<transition${attribute('event', event)}${attribute('cond', inState && `In('${inState.id}')`)}${attribute('target', targets[0]?.id)}${attribute('type', internal && 'internal')}>${raises ? `<raise event="${raises}"/>` : ''}</transition>`,
    );
    const tag = node === root ? 'scxml' : node.kind;
    return `<${tag}${attribute('id', node.parent && node.id)}${attribute('initial', node.initial?.[0].id)}>${transitions.join('')}${node.children.map(write).join('')}</${tag}>`;
  };
  return { root, text: write(root) };
}

export const randomChart = fc
  .noBias(fc.array(fc.nat(999_999), { minLength: 400, maxLength: 400 }))
  .map(chartFrom);
