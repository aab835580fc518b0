// The valid traces of a diagram, by the set operations of UML 2.5.1, 17.6.3. It shares no code with the lowering.
// An event is {lifeline, label, regions}, where `regions` are the critical regions around it.

function shuffles(left, right, mayPass) {
  if (left.length === 0 || right.length === 0) return [[...left, ...right]];
  const first = shuffles(left.slice(1), right, mayPass).map((rest) => [left[0], ...rest]);
  if (!left.every((waiting) => mayPass(right[0], waiting))) return first;
  return [...first, ...shuffles(left, right.slice(1), mayPass).map((rest) => [right[0], ...rest])];
}

export class TooMany extends Error {}

function combine(lefts, rights, mayPass) {
  const traces = [];
  for (const left of lefts) {
    for (const right of rights) {
      if (left.length + right.length > 12 || traces.length > 3000) throw new TooMany();
      // The same set of traces may be used twice, as in a loop, and each use has regions of its own.
      const copies = new Map();
      const renew = (region) => copies.get(region) ?? copies.set(region, { ...region }).get(region);
      traces.push(
        ...shuffles(
          left,
          right.map((event) => ({ ...event, regions: event.regions.map(renew) })),
          mayPass,
        ),
      );
    }
  }
  return traces;
}

const weak = (lefts, rights) => combine(lefts, rights, (one, other) => one.lifeline !== other.lifeline);
const strict = (lefts, rights) => combine(lefts, rights, () => false);
const parallel = (lefts, rights) => combine(lefts, rights, () => true);

/** The traces that run to the end of the items, and those that leave them by a break. */
function operand(items) {
  let [ending, breaking] = [[[]], []];
  for (const item of items) {
    if (item[0] === 'break') breaking = [...breaking, ...weak(ending, traces(item[1]))];
    else ending = weak(ending, fragment(item));
  }
  return { ending, breaking };
}

function traces(items) {
  const { ending, breaking } = operand(items);
  return [...ending, ...breaking];
}

function lifelinesOf(item) {
  if (typeof item === 'string') return item.split(' ')[0].split('>');
  return item[0] === 'neg' ? [] : item.slice(1).flat().flatMap(lifelinesOf);
}

function fragment(item) {
  if (typeof item === 'string') {
    const [from, to, name] = item.split(/[> ]/);
    const event = (lifeline, sign) => ({ lifeline, label: `${lifeline}${sign}${name}`, regions: [] });
    return [[event(from, '!'), event(to, '?')]];
  }
  const [operator, min, max] = item[0].split(' ');
  const operands = item.slice(1);
  switch (operator) {
    case 'alt':
      return operands.flatMap(traces);
    case 'opt':
      return [[], ...traces(operands[0])];
    case 'neg':
      return [[]];
    case 'seq':
    case 'strict':
    case 'par':
      return operands.map(traces).reduce({ seq: weak, strict, par: parallel }[operator]);
    case 'critical': {
      const region = { covered: lifelinesOf(item) };
      return traces(operands[0]).map((trace) =>
        trace.map((event) => ({ ...event, regions: [...event.regions, region] })),
      );
    }
    case 'loop': {
      const { ending, breaking } = operand(operands[0]);
      const found = [];
      for (let round = 0, sofar = [[]]; ; round++) {
        if (round >= Number(min)) found.push(...sofar);
        if (round === Number(max)) return found;
        found.push(...weak(sofar, breaking));
        sofar = weak(sofar, ending);
      }
    }
    default:
      return traces(operands[0]);
  }
}

/** Nothing else happens on a region's lifelines while it is open, and no unrelated region that shares one. */
function respectsRegions(trace) {
  return [...new Set(trace.flatMap(({ regions }) => regions))].every((region) => {
    const isInside = ({ regions }) => regions.includes(region);
    const around = trace.find(isInside).regions;
    const intrudes = ({ lifeline, regions }) =>
      region.covered.includes(lifeline) ||
      regions.some(
        (other) => !around.includes(other) && other.covered.some((shared) => region.covered.includes(shared)),
      );
    return trace
      .slice(trace.findIndex(isInside), trace.findLastIndex(isInside))
      .every((event) => isInside(event) || !intrudes(event));
  });
}

export function validTraces(items) {
  return new Set(
    traces(items)
      .filter(respectsRegions)
      .map((trace) => trace.map(({ label }) => label).join(' ')),
  );
}
