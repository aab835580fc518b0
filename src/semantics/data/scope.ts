import type { Expression } from '../../code/syntax';
import type { Action, SendAction } from '../../model/action';
import type { Code, ElementId } from '../../model/element';
import type { Operation } from '../../model/structure';
import type { Statement } from '../../system/system';
import type { Term } from '../../system/term';
import type { Owner } from '../emit/owner';
import type { ObjectPlan } from '../instances/object-plan';
import type { FreeGuards } from './free-guards';
import type { Store } from './store';
import type { SymbolicValue } from './value';

export type EventAction = Extract<Action, { kind: 'raise' | 'send' | 'cancel' }>;

/** A generated id is named after where it is made. */
export function sendIdOf({ id, idLocation, position }: SendAction): string | undefined {
  return id ?? (idLocation && `${idLocation} ${position?.line}:${position?.column}`);
}

/** Where a piece of code stands. */
export interface Scope {
  instance: DataOwner;
  /** Names that hide the object's variables: parameters, and the items of a loop. */
  locals?: Map<string, SymbolicValue>;
  /** The events that can be under way, where that is known. */
  events?: readonly string[];
  /** Undeclared names get no warning. In a `value`, a call is also taken to change nothing. */
  quiet?: boolean | 'value';
  /** The values of an action's attributes, which have been evaluated already. */
  evaluated?: Map<Code, SymbolicValue>;
  /** The event's name is only compared with a literal, so one name can stand for all that the chart does not mention. */
  comparesEventName?: boolean;
  /** The operations and derived attributes that are being expanded, against recursion. */
  within?: string[];
  /** Stands between any two statements of a `do`, where it may be interrupted. */
  betweenStatements?: Statement;
}

/** An object, as its code sees it. */
export interface DataOwner extends Owner {
  readonly plan: ObjectPlan;
  /** Its expressions are ECMAScript, or as loosely typed. */
  readonly dynamic: boolean;
  readonly isScxml: boolean;
  readonly store: Store;
  readonly freeGuards: FreeGuards;
  /** Every object by its name, this one too. */
  readonly peers: ReadonlyMap<string, DataOwner>;
  readonly translator: BehaviourAccess;
  readonly actions: ModelActions;
  operation(name: string): Operation | undefined;
  /** The object or objects that the scenario binds to a reference. */
  referenced(name: string): SymbolicValue | undefined;
}

/** What code can ask of the behaviour that it belongs to. */
export interface BehaviourAccess {
  inState(name: string): Term | undefined;
  stateNames(): string[];
  handles(event: string): boolean;
  /** Puts an error event in a chart's queue. Without this, an error fails an assertion. */
  raiseError?(event: string, details: { sendId?: SymbolicValue; isEventless: boolean }): Statement[];
  /** Whether a transition waits for this error by name. */
  awaitsErrors?(event?: string): boolean;
  /** Whether any transition, even one on `*`, would take `error.execution`. */
  hearsErrors?(): boolean;
  /** The id under which it invokes this object. */
  invocationOf?(child: string): string | undefined;
  /** Where a send cannot be delivered, and which error that raises. */
  sendErrors?(action: SendAction, scope: Scope): { when: Term; event: string }[];
  /** What a name that stands for the current event, or for one of its parameters, holds. */
  eventValue?(name: string, scope: Scope): SymbolicValue | undefined;
  /** SCXML's `raise`, `send` and `cancel`. */
  eventAction?(action: EventAction, scope: Scope): Statement[];
}

/** Gives values to the expressions of one piece of code. */
export interface Evaluator {
  readonly scope: Scope;
  readonly code: Code;
  value(expression: Expression): SymbolicValue;
  source(expression: Expression): string;
}

/** What code can do to the rest of the model. */
export interface ModelActions {
  send(evaluator: Evaluator, signal: string, given: Expression[], target?: Expression): Statement[];
  /** A call or bare name, as a send. Undefined when the model does not define it. */
  invoke(
    evaluator: Evaluator,
    name: string,
    given: Expression[],
    receiver?: Expression,
  ): Statement[] | undefined;
  /** Runs an activity to its end within the step under way. */
  runActivity(scope: Scope, activity: ElementId): Statement[];
}
