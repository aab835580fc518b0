import {
  centre,
  contains,
  pointBox,
  hull,
  crosses,
  distance,
  gapToLine,
  grow,
  nearestOn,
  overlaps,
  segmentsOf,
  sidesOf,
} from '../geometry';

const BACKDROPS = new Set(['partition', 'lifeline', 'actor', 'execution', 'fragment', 'operand']);
const CAPTIONED = new Set([
  'final',
  'flowFinal',
  'choice',
  'junction',
  'shallowHistory',
  'deepHistory',
  'entryPoint',
  'exitPoint',
  'terminate',
  'timeEvent',
]);
const onBorder = ({ kind }) => kind === 'entryPoint' || kind === 'exitPoint';

/** Everything that is wrong with a picture's geometry, found by comparing every pair. */
export function faultsOf(diagram) {
  const faults = [];
  const byId = new Map(diagram.shapes.map((shape) => [shape.id, shape]));
  const holds = (outer, inner) =>
    inner !== undefined && (inner.parent === outer.id || holds(outer, byId.get(inner.parent)));
  const called = (shape) => shape.name || `${shape.kind} ${shape.id}`;
  const solids = diagram.shapes.filter(({ kind }) => !BACKDROPS.has(kind));
  const page = { x: 0, y: 0, width: diagram.width, height: diagram.height };

  solids.forEach((a, index) => {
    const parent = byId.get(a.parent);
    if (!contains(page, a.box)) faults.push(`${called(a)} is off the page`);
    if (parent && !onBorder(a) && !contains(grow(parent.box, 0.5), a.box))
      faults.push(`${called(a)} sticks out of ${called(parent)}`);
    for (const b of solids.slice(index + 1)) {
      const beside = [
        [a, b],
        [b, a],
      ].some(([point, region]) => onBorder(point) && region.kind === 'region');
      if (overlaps(grow(a.box, -0.5), b.box) && !holds(a, b) && !holds(b, a) && !beside)
        faults.push(`${called(a)} overlaps ${called(b)}`);
    }
  });

  const texts = [
    ...diagram.shapes.flatMap((shape) => shape.texts.map((text) => ({ ...text, shape }))),
    ...diagram.links.flatMap((link) => (link.label ? { ...link.label, link } : [])),
  ];
  texts.forEach(({ box, lines, shape, link }, index) => {
    const core = grow(box, -1);
    const text = `“${lines.join(' ')}”`;
    if (!contains(page, box)) faults.push(`${text} is off the page`);
    if (shape && !CAPTIONED.has(shape.kind) && !contains(grow(shape.box, 0.5), box))
      faults.push(`${text} is cut by its shape`);
    for (const other of texts.slice(index + 1))
      if (overlaps(core, other.box)) faults.push(`${text} collides with “${other.lines.join(' ')}”`);
    for (const other of solids) {
      const isOpen = other.container && (other.kind !== 'region' || other.outlined);
      const hit = other.container
        ? isOpen && sidesOf(other.box).some((side) => crosses(side, core))
        : overlaps(core, other.box);
      if (other !== shape && hit) faults.push(`${text} collides with ${called(other)}`);
    }
    for (const other of diagram.links) {
      if (segmentsOf(other.points).some((segment) => crosses(segment, core)))
        faults.push(`${text} is struck through by ${other.description}`);
    }
    if (link && gapToLine(box, link.points) > 30) faults.push(`${text} is far from its line`);
  });

  for (const link of diagram.kind === 'interaction' ? [] : diagram.links) {
    const ends = [byId.get(link.source), byId.get(link.target)];
    [link.points[0], link.points.at(-1)].forEach((point, index) => {
      const { box, kind } = ends[index];
      const gap = Math.min(...sidesOf(box).map((side) => distance(point, nearestOn(side, point))));
      if (!(gap <= (kind === 'state' ? 1 : 13)))
        faults.push(`${link.description} misses ${called(ends[index])}`);
    });
    for (const shape of solids) {
      if (shape.kind === 'region' || ends.some((end) => end === shape || holds(shape, end))) continue;
      if (segmentsOf(link.points).some((segment) => crosses(segment, grow(shape.box, -1))))
        faults.push(`${link.description} passes through ${called(shape)}`);
    }
  }
  return [...faults, ...straysOf(diagram, byId, holds)];
}

/** A line, its label and a small shape's name stay in the region that holds what they belong to. */
function straysOf({ shapes, links }, byId, holds) {
  const containers = shapes.filter(({ container, kind }) => container && kind !== 'partition');
  const isParted = ({ dividers }, a, b) =>
    dividers.some(
      ({ from, to, dashed }) => dashed && crosses([a, b], grow(hull([from, to].map(pointBox)), 0.1)),
    );
  const cornersOf = (box) => sidesOf(box).map(([corner]) => corner);
  const strays = (owners, points) =>
    containers.some((outer) => {
      if (!owners.every((owner) => holds(outer, owner) && !(onBorder(owner) && owner.parent === outer.id)))
        return false;
      const leaves = points.some((point) => !contains(grow(outer.box, 1), pointBox(point)));
      const [here, there = here] = owners.map(({ box }) => centre(box));
      return (
        leaves || (!isParted(outer, here, there) && points.some((point) => isParted(outer, here, point)))
      );
    });
  return [
    ...links.flatMap(({ source, target, points, label, description }) => {
      const ends = [byId.get(source), byId.get(target)];
      return [
        ...(strays(ends, points) ? [`${description} leaves its region`] : []),
        ...(label && strays(ends, cornersOf(label.box))
          ? [`the label of ${description} leaves its region`]
          : []),
      ];
    }),
    ...shapes
      .filter(
        (shape) =>
          CAPTIONED.has(shape.kind) && shape.texts.some(({ box }) => strays([shape], cornersOf(box))),
      )
      .map(({ name }) => `the name of ${name} leaves its region`),
  ];
}
