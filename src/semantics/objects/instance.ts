import type { Activity } from '../../model/activity';
import { isFreehand } from '../../model/model';
import type { Class, Operation } from '../../model/structure';
import type { Statement } from '../../system/system';
import { allOf, and, not, read, TRUE, type Term } from '../../system/term';
import type { Context } from '../context';
import { FreeGuards } from '../data/free-guards';
import { describeVariables } from '../data/initial-values';
import type { DataOwner, ModelActions } from '../data/scope';
import { Store } from '../data/store';
import { arrayValue, symbolValue, type SymbolicValue } from '../data/value';
import type { SystemBuilder } from '../emit/builder';
import type { ObjectFacts } from '../facts/facts';
import { activitiesOf } from '../instances/behaviour-use';
import type { ObjectPlan } from '../instances/object-plan';
import type { CommandMeaning, LoweredObject } from '../lowered';
import { entryOf } from '../maps';
import { Clock } from './clock';
import { EventData } from './event-data';
import { Mailbox } from './mailbox';
import { PASSIVE, type BehaviourTranslator } from './translator';

/** Every object, by its name. */
export class Peers extends Map<string, ObjectInstance> {
  private readonly receivers = new Map<string, ObjectInstance[]>();

  /** The objects that react to an event, or defer it, but for those that a send must name. */
  receiversOf(event: string): ObjectInstance[] {
    return entryOf(this.receivers, event, () =>
      [...this.values()].filter(({ translator, freehand }) => !freehand && translator.handles(event)),
    );
  }
}

/** One object of the system: its variables, its queue, its timers and what drives it. */
export class ObjectInstance implements DataOwner {
  readonly name: string;
  readonly facts: ObjectFacts;
  /** Those that it may run inside its own behaviour or its operations. */
  readonly activities: Activity[];
  /** Its class and all that it inherits from, nearest first. */
  readonly lineage: Class[];
  /** Its expressions are ECMAScript, or as loosely typed. */
  readonly dynamic: boolean;
  /** It is an SCXML chart or an XState machine, whose events and data work alike. */
  readonly isScxml: boolean;
  /** It exchanges events only by a send that names the receiver. */
  readonly freehand: boolean;
  readonly store: Store;
  readonly freeGuards: FreeGuards = new FreeGuards(this);
  readonly mailbox: Mailbox;
  readonly clock: Clock;
  readonly eventData: EventData;
  /** The chart that invokes it. */
  readonly parent?: ObjectInstance;
  /** It and the charts that it invokes or is invoked by. */
  readonly family: ObjectInstance[];
  /** These two are set when every object exists. */
  translator: BehaviourTranslator = PASSIVE;
  actions!: ModelActions;
  private readonly callFlags = new Map<string, number>();
  private familyRests?: Term;

  constructor(
    readonly context: Context,
    readonly builder: SystemBuilder,
    readonly peers: Peers,
    readonly plan: ObjectPlan,
  ) {
    const { behaviour } = plan;
    this.name = plan.name;
    this.facts = context.facts.of(plan.name);
    this.activities = activitiesOf(context.index, plan);
    this.lineage = context.index.lineage(plan.class);
    const chart =
      behaviour?.kind === 'stateMachine' && /^(scxml|xstate)$/.test(behaviour.semantics)
        ? behaviour
        : undefined;
    this.isScxml = chart !== undefined;
    this.freehand = isFreehand(behaviour);
    this.dynamic = chart !== undefined && !/^(promela|native|c\b|cplusplus)/i.test(chart.dataModel ?? '');
    this.parent = plan.invoker && peers.get(plan.invoker.object);
    this.family = this.parent?.family ?? [];
    this.family.push(this);
    this.clock = new Clock(this);
    const inherited = this.lineage.toReversed().flatMap(({ attributes }) => attributes);
    this.store = new Store(this, plan, [
      ...this.activities.flatMap(({ attributes }) => attributes),
      ...inherited,
      ...(behaviour && 'attributes' in behaviour ? behaviour.attributes : []),
    ]);
    for (const type of this.lineage) {
      const holder = peers.get(context.staticHolders.get(type.name) ?? '');
      if (!holder) continue;
      this.facts.namedObjects.add(holder.name);
      for (const attribute of type.attributes)
        if (attribute.static) this.store.share(attribute, holder.store);
    }
    this.eventData = new EventData(this);
    this.mailbox = new Mailbox(this, 'queue');
  }

  operation(name: string): Operation | undefined {
    const isIt = (operation: Operation): boolean => operation.name === name;
    return this.lineage.find(({ operations }) => operations.some(isIt))?.operations.find(isIt);
  }

  /** The object or objects that the scenario binds to a reference. A class stands for the holder of its static attributes. */
  referenced(name: string): SymbolicValue | undefined {
    const bound = this.plan.references.get(name);
    const holder = bound ? undefined : this.context.staticHolders.get(name);
    if (holder) {
      this.facts.namedObjects.add(holder);
      return symbolValue(this.context.symbols.reference(holder), holder);
    }
    if (!bound) return undefined;
    const objects = bound.objects.map((object) =>
      symbolValue(this.context.symbols.reference(object), object),
    );
    return bound.many ? arrayValue(objects) : objects[0];
  }

  /** Set while a synchronous call of its own has not been answered. */
  callFlag(callee: string): number {
    this.facts.callees.add(callee);
    return entryOf(this.callFlags, callee, () => this.builder.flag(this.name, `waits for ${callee}`));
  }

  /** True unless it waits for a call to return. */
  unblocked(): Term {
    const callees = this.facts.callees.items();
    return allOf(callees.map((callee) => not(read(this.callFlag(callee)))));
  }

  /** It is ready, and nobody in its family has a step of their own to take. */
  quiet(): Term {
    const rests = (member: ObjectInstance): Term =>
      and(member.translator.ready(), not(member.mailbox.hasOwnEvent()));
    return (this.family[0].familyRests ??= allOf(this.family.map(rests)));
  }

  /** Adds a step of this object. `fairness` names its group among the object's own. */
  command(
    name: string,
    guard: Term,
    body: Statement[],
    meaning: Omit<CommandMeaning, 'object'>,
    fairness?: string,
  ): void {
    this.context.poll();
    const ending = this.translator.afterStep?.() ?? [];
    this.builder.command(
      `${this.name}: ${name}`,
      and(guard, this.unblocked()),
      [...body, ...ending],
      { ...meaning, object: this.name },
      fairness && `${this.name} ${fairness}`,
    );
  }

  describe(): LoweredObject {
    const { name, plan, translator, builder } = this;
    const queues = builder.queuesOf.get(name) ?? [];
    return {
      name,
      className: this.lineage.at(0)?.name,
      kind: plan.behaviour?.kind ?? 'passive',
      ...translator.outline(),
      attributes: describeVariables(this),
      queues,
      finished: plan.behaviour ? translator.finished() : TRUE,
    };
  }
}
