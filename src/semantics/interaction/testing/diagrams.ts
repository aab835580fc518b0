import { emptyModel } from '../../../model/model';

// A diagram is a list of items: 'A>B m' for a message, or [operator, ...operands], each operand a list of items.
// An operand's first item may be a guard such as '[ok]'. The operator may be 'loop 1 3', 'ignore a b' or 'ref Name'.

export function interaction(name, items) {
  const lifelines = new Map();
  const messages = [];
  let count = 0;
  const element = (label = '') => ({
    id: `${name}/${++count}`,
    name: label,
    position: { file: name, line: count, column: 1 },
  });
  const lifeline = (written) => {
    if (!written) return undefined;
    const [label, className] = written.split(':');
    if (!lifelines.has(label)) lifelines.set(label, { ...element(label), className });
    return lifelines.get(label).id;
  };
  const fragments = (list) =>
    list.flatMap((item) => {
      if (typeof item === 'string') {
        const [, from, arrow, to, label] = /^([\w:]*)(>>?)([\w:]*) (.*)$/.exec(item);
        const sort = arrow === '>>' ? 'synchronous' : 'asynchronous';
        const message = { ...element(label), sort, from: lifeline(from), to: lifeline(to), arguments: [] };
        messages.push(message);
        return [from && 'send', to && 'receive']
          .filter(Boolean)
          .map((kind) => ({ kind, message: message.id }));
      }
      const [operator, ...words] = item[0].split(' ');
      if (operator === 'ref')
        return [{ ...element(words[0]), kind: 'ref', interaction: words[0], covered: [] }];
      const operands = item.slice(1).map((inner) => {
        const guard = typeof inner[0] === 'string' ? /^\[(.*)\]$/.exec(inner[0])?.[1] : undefined;
        return {
          ...element(),
          guard: guard && { text: guard },
          fragments: fragments(inner.slice(guard ? 1 : 0)),
        };
      });
      const iterations =
        operator === 'loop' && words.length > 0
          ? { min: Number(words[0]), max: words[1] && Number(words[1]) }
          : undefined;
      return [
        { ...element(), kind: 'combined', operator, operands, covered: [], iterations, messageNames: words },
      ];
    });
  const top = fragments(items);
  return {
    kind: 'interaction',
    id: name,
    name,
    lifelines: [...lifelines.values()],
    messages,
    fragments: top,
  };
}

export function modelOf(...behaviours) {
  return { ...emptyModel('test'), behaviours };
}
