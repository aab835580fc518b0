import type { ElementId } from '../../model/element';
import type { Attribute, Class, ConnectorEnd, Instance } from '../../model/structure';
import { addTo } from '../maps';
import type { ModelIndex } from './model-index';
import type { ObjectPlan } from './object-plan';

const MAX_PART_COUNT = 1000;
const MAX_DEPTH = 8;

/** The objects so far, to which parts are added. */
export interface PartsHost {
  readonly index: ModelIndex;
  readonly plans: Map<string, ObjectPlan>;
  readonly isFull: boolean;
  add(name: string, type: Class | undefined): ObjectPlan;
  link(from: ObjectPlan, reference: string, to: string): void;
  fillSlots(plan: ObjectPlan, instance: Instance): void;
  attributesOf(type: ElementId | undefined): Attribute[];
  partsOf(type: Class): Attribute[];
}

/** An object, or one of its ports. */
interface Terminal {
  plan: ObjectPlan;
  port?: string;
}

function keyOf({ plan, port }: Terminal): string {
  return `${plan.name}\n${port ?? ''}`;
}

/** Creates the parts of these objects, at any depth, and binds references along their connectors. */
export function connectParts(scenario: PartsHost, roots: ObjectPlan[]): void {
  const { index: classes } = scenario;
  const wires = new Map<string, Terminal[]>();
  const terminals = new Map<string, Terminal>();

  const expand = (owner: ObjectPlan, depth: number): void => {
    const [type] = classes.lineage(owner.class);
    if (!type || depth > MAX_DEPTH) return;
    const parts = new Map<string, ObjectPlan[]>();
    for (const { name, type: typeName, count, value } of scenario.partsOf(type)) {
      const given = owner.references.get(name)?.objects.flatMap((object) => scenario.plans.get(object) ?? []);
      const length = typeof count === 'number' ? Math.min(count, MAX_PART_COUNT) : 1;
      const plans = given ?? [];
      while (!given && plans.length < length && !scenario.isFull) {
        const part = scenario.add(
          `${name || typeName}${length > 1 ? plans.length : ''}`,
          classes.classNamed(typeName),
        );
        const described = classes.model.instances.find((instance) => instance.name === value?.text);
        if (described) scenario.fillSlots(part, described);
        plans.push(part);
        scenario.link(owner, name, part.name);
        expand(part, depth + 1);
      }
      parts.set(name, plans);
    }
    const resolve = ({ part, port }: ConnectorEnd): Terminal[] =>
      (part === undefined ? [owner] : (parts.get(part) ?? [])).map((plan) => ({ plan, port }));
    for (const ends of classes.lineage(type.id).flatMap(({ connectors }) => connectors)) {
      const [left, right] = ends.map(resolve);
      // Equal multiplicities pair off, as in UML's array pattern, and others are joined all to all.
      const pairs = left.flatMap((one, index) =>
        (left.length === right.length ? [right[index]] : right).map((other) => [one, other]),
      );
      for (const [one, other] of pairs) {
        addTo(wires, keyOf(one), other);
        addTo(wires, keyOf(other), one);
        terminals.set(keyOf(one), one).set(keyOf(other), other);
      }
    }
  };
  for (const root of roots) expand(root, 0);

  /** The objects with a behaviour that a wire leads to, through the ports of those around them. */
  const beyond = (next: Terminal, seen: Set<string>): Terminal[] => {
    if (seen.has(keyOf(next))) return [];
    const further =
      next.port === undefined
        ? []
        : (wires.get(keyOf(next)) ?? []).filter((terminal) => !seen.has(keyOf(terminal)));
    const relays =
      next.port !== undefined &&
      scenario.partsOf(classes.lineage(next.plan.class)[0]).length > 0 &&
      further.length > 0;
    if (!relays) return next.plan.behaviour ? [next] : [];
    return further.flatMap((terminal) => beyond(terminal, new Set([...seen, keyOf(next)])));
  };
  const roleOf = (from: ObjectPlan, neighbour: Terminal, to: ObjectPlan): string => {
    const types = classes.lineage(to.class).map(({ name }) => name);
    const portType = scenario
      .attributesOf(neighbour.plan.class)
      .find(({ name }) => name === neighbour.port)?.type;
    const fitting = scenario
      .attributesOf(from.class)
      .filter(({ type, port }) => !port && type !== undefined && (types.includes(type) || type === portType));
    return (fitting.find(({ name }) => to.name.startsWith(name)) ?? (fitting.length === 1 ? fitting[0] : to))
      .name;
  };
  for (const [key, terminal] of terminals) {
    for (const neighbour of wires.get(key)!) {
      for (const far of beyond(neighbour, new Set([key]))) {
        const reference = terminal.port ?? roleOf(terminal.plan, neighbour, far.plan);
        scenario.link(terminal.plan, reference, far.plan.name);
        addTo((terminal.plan.connections ??= new Map()), reference, {
          object: far.plan.name,
          port: far.port,
        });
      }
    }
  }
  // A composite with no behaviour and no data only held its parts together.
  for (const plan of [...scenario.plans.values()]) {
    const [type] = classes.lineage(plan.class);
    const holdsOnlyParts =
      type &&
      scenario.partsOf(type).length > 0 &&
      scenario
        .attributesOf(plan.class)
        .every(({ part, port, type: name }) => part || port || classes.classNamed(name));
    if (!plan.behaviour && holdsOnlyParts) scenario.plans.delete(plan.name);
  }
}
