import type { ElementId } from '../../model/element';
import type { Behaviour } from '../../model/model';
import type { Settings } from '../../model/settings';
import { isState, verticesOf } from '../../model/state-machine';
import type { Attribute, Class, Instance } from '../../model/structure';
import type { Diagnostic } from '../../source/diagnostic';
import { didYouMean } from '../../source/suggestion';
import { addTo, entryOf } from '../maps';
import { processNames, standaloneBehaviours } from './behaviour-use';
import type { ModelIndex } from './model-index';
import type { ObjectPlan } from './object-plan';
import { connectParts, type PartsHost } from './parts';
import { spreadStaticValues } from './static-attributes';

const MAX_OBJECTS = 5000;
const MAX_INVOKE_DEPTH = 4;

/** Decides which objects there are, and what their references stand for. */
export class Scenario implements PartsHost {
  readonly plans = new Map<string, ObjectPlan>();
  readonly diagnostics: Diagnostic[] = [];
  private readonly behaviourOfClass = new Map<ElementId | undefined, Behaviour | undefined>();
  private readonly runnable: Behaviour[];
  /** The author has linked objects, so a reference to many that has no link is empty. */
  private linksAreGiven = false;

  constructor(
    readonly index: ModelIndex,
    settings: Settings,
  ) {
    const { model } = index;
    const chosen = model.behaviours.filter(({ name }) => settings.diagrams.includes(name));
    this.runnable = chosen.length > 0 ? chosen : standaloneBehaviours(model);

    const lines = settings.scenario.trim() || model.scenario;
    if (lines) this.readLines(lines);
    const explicit = this.plans.size > 0;
    if (!explicit) this.instantiate();
    const running = new Set([...this.plans.values()].map(({ behaviour }) => behaviour));
    // State machines go first, so that a diagram of the same name does not take their object's.
    const rank = ({ kind }: Behaviour): number => Number(kind !== 'stateMachine');
    const waiting = this.runnable.filter((candidate) => !running.has(candidate));
    for (const behaviour of waiting.sort((a, b) => rank(a) - rank(b))) this.addDefault(behaviour, explicit);
    this.bindByType();
    spreadStaticValues(index, [...this.plans.values()]);
    for (const plan of [...this.plans.values()]) this.addInvoked(plan, 0);
  }

  behaviourOf(type: ElementId | undefined): Behaviour | undefined {
    const ownBehaviour = ({ id, behaviour }: Class): Behaviour | undefined =>
      this.runnable.find((candidate) => candidate.id === behaviour && candidate.kind !== 'interaction') ??
      this.runnable.find(({ kind, owner }) => kind === 'stateMachine' && owner === id);
    return entryOf(this.behaviourOfClass, type, () =>
      this.index.lineage(type).map(ownBehaviour).find(Boolean),
    );
  }

  attributesOf(type: ElementId | undefined): Attribute[] {
    return this.index.lineage(type).flatMap(({ attributes }) => attributes);
  }

  get isFull(): boolean {
    return this.plans.size >= MAX_OBJECTS;
  }

  add(wanted: string, type: Class | undefined, behaviour = this.behaviourOf(type?.id)): ObjectPlan {
    let name = wanted;
    for (let copy = 2; this.plans.has(name); copy++) name = `${wanted}${copy}`;
    const plan = { name, class: type?.id, behaviour, references: new Map(), values: new Map() };
    this.plans.set(name, plan);
    return plan;
  }

  link(from: ObjectPlan, reference: string, to: string): void {
    const declared = this.attributesOf(from.class).find(({ name }) => name === reference);
    const objects = [...new Set([...(from.references.get(reference)?.objects ?? []), to])];
    from.references.set(reference, { objects, many: objects.length > 1 || (declared?.count ?? 1) !== 1 });
  }

  private complain(line: string, problem: string): void {
    this.diagnostics.push({
      severity: 'warning',
      code: 'scenario',
      message: `The scenario line "${line}" is left out: ${problem}`,
    });
  }

  private readLines(text: string): void {
    const { model } = this.index;
    for (const line of text
      .split(/[\n;]/)
      .map((part) => part.trim())
      .filter(Boolean)) {
      const created = line.match(/^create\s+(\S+)\s+from\s+(.+)$/i);
      const linked = line.match(/^link\s+(\S+)\s+via\s+(\S+)\s+with\s+(\S+)(?:\s+via\s+(\S+))?$/i);
      if (created) {
        const type = this.index.classNamed(created[2]);
        const behaviour = type ? undefined : model.behaviours.find(({ name }) => name === created[2]);
        const names = [...model.classes, ...model.behaviours].map(({ name }) => name);
        if (type || behaviour) this.add(created[1], type, behaviour);
        else this.complain(line, `there is no class "${created[2]}".${didYouMean(created[2], names)}`);
      } else if (linked) this.readLink(line, linked.slice(1));
      else if (!/^(#|\/\/|--)/.test(line))
        this.complain(line, 'write "create NAME from CLASS" or "link A via ROLE with B via ROLE".');
    }
  }

  /** In `link R1 via route with T1 via tracks`, R1 is T1's `route` and T1 is among R1's `tracks`. */
  private readLink(
    line: string,
    [firstName, firstRole, secondName, secondRole]: (string | undefined)[],
  ): void {
    const [first, second] = [this.plans.get(firstName!), this.plans.get(secondName!)];
    if (!first || !second) {
      const missing = first ? secondName! : firstName!;
      return this.complain(
        line,
        `no earlier line creates "${missing}".${didYouMean(missing, this.plans.keys())}`,
      );
    }
    const has = (plan: ObjectPlan, role: string): boolean =>
      this.attributesOf(plan.class).some(({ name }) => name === role);
    const bind = (player: ObjectPlan, role: string, other: ObjectPlan): void =>
      has(other, role) || (secondRole && !has(player, role))
        ? this.link(other, role, player.name)
        : this.link(player, role, other.name);
    this.linksAreGiven = true;
    bind(first, firstRole!, second);
    if (secondRole) bind(second, secondRole, first);
  }

  private isActive(type: Class | undefined, within: Class[] = []): type is Class {
    if (!type || within.includes(type)) return false;
    return this.behaviourOf(type.id) !== undefined || this.partsOf(type, within).length > 0;
  }

  /** The parts that have a behaviour, or hold one that has. */
  partsOf(type: Class, within: Class[] = []): Attribute[] {
    return this.attributesOf(type.id).filter(
      ({ part, port, type: name }) =>
        part && !port && this.isActive(this.index.classNamed(name), [...within, type]),
    );
  }

  fillSlots(plan: ObjectPlan, { slots }: Instance): void {
    for (const { attribute, values } of slots) {
      const objects = values.filter(({ text }) => this.plans.has(text));
      for (const { text } of objects) this.link(plan, attribute, text);
      const list = { ...values[0], text: `[${values.map(({ text }) => text).join(', ')}]` };
      if (objects.length === 0 && values.length > 0)
        plan.values.set(attribute, values.length > 1 ? list : values[0]);
    }
  }

  private instantiate(): void {
    const { model } = this.index;
    const typeOf = (id: ElementId): Class | undefined => this.index.lineage(id).at(0);
    // An instance that is a part's default value only describes that part.
    const defaults = new Set(
      model.classes.flatMap(({ attributes }) => attributes.map(({ part, value }) => part && value?.text)),
    );
    const active = model.instances.filter(
      (instance) => this.isActive(typeOf(instance.class)) && !defaults.has(instance.name),
    );
    const mentioned = new Set(
      active.flatMap(({ slots }) => slots.flatMap(({ values }) => values.map(({ text }) => text))),
    );
    const instances = model.instances.filter(
      (instance) => active.includes(instance) || mentioned.has(instance.name),
    );
    const plans = instances.map((instance) =>
      this.add(instance.name || typeOf(instance.class)!.name, typeOf(instance.class)),
    );
    instances.forEach((instance, index) => this.fillSlots(plans[index], instance));
    this.linksAreGiven ||= plans.some(({ references }) => references.size > 0);
    if (plans.length === 0) {
      const composites = model.classes.filter((type) => !type.abstract && this.partsOf(type).length > 0);
      const contained = new Set(
        composites.flatMap((type) => this.partsOf(type).map(({ type: name }) => name)),
      );
      plans.push(
        ...composites.filter(({ name }) => !contained.has(name)).map((type) => this.add(type.name, type)),
      );
    }
    connectParts(this, plans);
  }

  /** One object for each class that runs the behaviour. A scenario in lines leaves out the classes that it does not create. */
  private addDefault(behaviour: Behaviour, explicit: boolean): void {
    const { model } = this.index;
    const types = model.classes.filter(({ id }) => this.behaviourOf(id) === behaviour);
    if (explicit && types.length > 0) return;
    const concrete = types.filter((type) => !type.abstract);
    const isExtended = model.behaviours.some(
      (other) => 'extends' in other && other.extends?.includes(behaviour.id),
    );
    for (const type of concrete.length > 0 || isExtended ? concrete : types.slice(0, 1))
      this.add(type.name || behaviour.name || 'object', type);
    if (types.length > 0) return;
    const owner = behaviour.kind === 'interaction' ? undefined : this.index.lineage(behaviour.owner).at(0);
    const names =
      behaviour.kind === 'activity'
        ? processNames(behaviour)
        : [behaviour.name || behaviour.kind.replace('stateMachine', 'machine')];
    for (const name of names) this.add(name, owner, behaviour);
  }

  /** A reference that nothing binds stands for the only object of its type, or else for the object of its name. */
  private bindByType(): void {
    const plans = [...this.plans.values()];
    const ofType = new Map<string, ObjectPlan[]>();
    // An activity that a class merely owns sees its attributes, but is no object of it.
    const isOfItsClass = (plan: ObjectPlan): boolean =>
      plan.behaviour?.kind !== 'activity' || this.behaviourOf(plan.class) === plan.behaviour;
    for (const plan of plans.filter(isOfItsClass)) {
      for (const { name } of this.index.lineage(plan.class)) addTo(ofType, name, plan);
    }
    for (const plan of plans) {
      for (const { name, type, count, value, derived } of this.attributesOf(plan.class)) {
        if (plan.references.has(name) || derived) continue;
        const candidates = ofType.get(type ?? '') ?? [];
        const named = this.plans.get(value?.text ?? '');
        if (named && candidates.includes(named)) this.link(plan, name, named.name);
        else if (candidates.length > 0 && (count ?? 1) !== 1 && this.linksAreGiven)
          plan.references.set(name, { objects: [], many: true });
        else if (candidates.length === 1 && candidates[0] !== plan) this.link(plan, name, candidates[0].name);
      }
    }
  }

  private addInvoked(plan: ObjectPlan, depth: number): void {
    if (plan.behaviour?.kind !== 'stateMachine' || depth >= MAX_INVOKE_DEPTH) return;
    for (const invoke of verticesOf(plan.behaviour)
      .filter(isState)
      .flatMap(({ invokes }) => invokes ?? [])) {
      const machine = this.index.behaviours.get(invoke.machine ?? '');
      if (!machine || this.isFull) continue;
      const child = this.add(invoke.name || machine.name || 'child', undefined, machine);
      child.invoker = { object: plan.name, invoke };
      this.addInvoked(child, depth + 1);
    }
  }
}
