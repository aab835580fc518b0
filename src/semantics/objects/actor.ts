import type { Class, Operation } from '../../model/structure';
import type { Statement } from '../../system/system';
import { allOf, and, not, read, TRUE, type Term } from '../../system/term';
import type { World } from '../core/world';
import { Guards } from '../data/guards';
import { Slot } from '../data/slot';
import { Store } from '../data/store';
import { arrayValue, symbolValue, type Value } from '../data/value';
import type { CommandMeaning, LoweredObject } from '../lowered';
import { Clock } from './clock';
import { PASSIVE, type Conduct } from './conduct';
import { Mailbox } from './mailbox';
import type { ObjectPlan } from './scenario';
import { activitiesOf } from '../activity/processes';

/** One object of the system: its variables, its queue, its timers and what drives it. */
export class Actor {
  readonly name: string;
  /** Its class and all that it inherits from, nearest first. */
  readonly lineage: Class[];
  /** Its expressions are ECMAScript, or as loosely typed. */
  readonly dynamic: boolean;
  readonly isScxml: boolean;
  readonly store: Store;
  readonly guards = new Guards(this);
  readonly mailbox: Mailbox;
  readonly clock: Clock;
  /** The data of the event under way. UML's arguments are its fields `0`, `1` and so on. */
  readonly eventData: Slot;
  /** The chart that invokes it. */
  readonly parent?: Actor;
  /** It and the charts that share its clock, as invoker or invoked. */
  readonly family: Actor[];
  conduct: Conduct = PASSIVE;

  constructor(
    readonly world: World,
    readonly plan: ObjectPlan,
  ) {
    const { behaviour } = plan;
    this.name = plan.name;
    this.lineage = world.lineage(plan.class);
    const chart =
      behaviour?.kind === 'stateMachine' && behaviour.semantics === 'scxml' ? behaviour : undefined;
    this.isScxml = chart !== undefined;
    this.dynamic = chart !== undefined && !/^(promela|native|c\b|cplusplus)/i.test(chart.dataModel ?? '');
    this.parent = plan.invoker && world.actors.get(plan.invoker.object);
    this.family = this.parent?.family ?? [];
    this.family.push(this);
    this.clock = this.parent?.clock ?? new Clock(world, this.name);
    const inherited = this.lineage.toReversed().flatMap(({ attributes }) => attributes);
    this.store = new Store(this, [
      ...activitiesOf(world, plan).flatMap(({ attributes }) => attributes),
      ...inherited,
      ...(behaviour && 'attributes' in behaviour ? behaviour.attributes : []),
    ]);
    const lasting = world.knowledge.knows('events outlast their step', this.name);
    this.eventData = new Slot(world, this.name, 'event data', lasting ? 'state' : 'scratch');
    this.mailbox = new Mailbox(this, 'queue');
  }

  operation(name: string): Operation | undefined {
    return this.lineage.flatMap(({ operations }) => operations).find((operation) => operation.name === name);
  }

  /** The object or objects that the scenario binds to a reference. */
  referenced(name: string): Value | undefined {
    const bound = this.plan.references.get(name);
    if (!bound) return undefined;
    const objects = bound.objects.map((object) => symbolValue(this.world.symbols.reference(object), object));
    return bound.many ? arrayValue(objects) : objects[0];
  }

  isReferenceType(type: string): boolean {
    const { builder, actors } = this.world;
    return builder.once(`reference type ${type}`, () =>
      [...actors.values()].some(({ lineage }) => lineage.some(({ name }) => name === type)),
    );
  }

  /** Set while a synchronous call of its own has not been answered. */
  callFlag(callee: string): number {
    const { builder, knowledge } = this.world;
    knowledge.learn(`called by ${this.name}`, callee);
    return builder.once(`call ${this.name}\n${callee}`, () => builder.flag(this.name, `waits for ${callee}`));
  }

  /** True unless it waits for a call to return. */
  unblocked(): Term {
    const callees = this.world.knowledge.facts(`called by ${this.name}`);
    return allOf(callees.map((callee) => not(read(this.callFlag(callee)))));
  }

  /** It is ready, and nobody in its family has a step of their own to take: now time may pass. */
  quiet(): Term {
    const rests = (member: Actor): Term => and(member.conduct.ready(), not(member.mailbox.hasOwnEvent()));
    return this.world.builder.once(`quiet ${this.family[0].name}`, () => allOf(this.family.map(rests)));
  }

  /** Adds a step of this object. `fairness` names its group among the object's own. */
  command(
    name: string,
    guard: Term,
    body: Statement[],
    meaning: Omit<CommandMeaning, 'object'>,
    fairness?: string,
  ): void {
    // A free move, unlike an answer to an event, may come after any time.
    const waited =
      meaning.cause === 'free' || meaning.cause === 'environment' ? [this.clock.outsideEvent()] : [];
    const ending = this.conduct.afterStep?.() ?? [];
    this.world.builder.command(
      `${this.name}: ${name}`,
      and(guard, this.unblocked()),
      [...waited, ...body, ...ending],
      { ...meaning, object: this.name },
      fairness && `${this.name} ${fairness}`,
    );
  }

  describe(): LoweredObject {
    const { name, plan, conduct } = this;
    const { builder } = this.world;
    const queues = builder.queues.flatMap(({ length }, index) =>
      builder.variables[length].owner === name ? [index] : [],
    );
    return {
      name,
      className: this.lineage.at(0)?.name,
      kind: plan.behaviour?.kind ?? 'passive',
      ...conduct.outline(),
      attributes: this.store.describe(),
      queues,
      finished: plan.behaviour ? conduct.finished() : TRUE,
    };
  }
}
