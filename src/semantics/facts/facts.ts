import { entryOf } from '../maps';
import { FactFlag, FactSet } from './fact-set';
import { messageKey, type Message } from './message';
import { Shape } from './shape';
import { Solver } from './solver';
import { addressKey, type Address } from './symbols';

/** What the analysis finds out about one object. */
export class ObjectFacts {
  /** Variables that code assigns and nothing declares. */
  readonly implicitVariables: FactSet;
  /** Variables that code declares. */
  readonly localVariables: FactSet;
  /** Those of them that cannot be assigned. */
  readonly constants: FactSet;
  /** The types with which code declares them. */
  readonly variableTypes: FactSet<[name: string, type: string]>;
  /** Variables that are given a record out of an event. */
  readonly eventCopies: FactSet;
  /** Variables that a function of the model's own may assign. */
  readonly scriptedVariables: FactSet;
  /** Objects that its code names. */
  readonly namedObjects: FactSet;
  /** Objects that it calls and waits for. */
  readonly callees: FactSet;
  /** Events that the model sends to it. */
  readonly sentEvents: FactSet;
  /** Events that it sends to itself. */
  readonly raisedEvents: FactSet;
  /** Events that reach it, from the model or from outside. */
  readonly arrivingEvents: FactSet;
  /** Names that its code compares the current event's with. */
  readonly testedEvents: FactSet;
  /** Events before which a `<finalize>` runs. */
  readonly finalizedEvents: FactSet;
  /** A key for each event that it sends with a delay. */
  readonly delayedSends: FactSet;
  readonly readsEvent: FactFlag;
  /** The fields of the current event that code reads. Comparing its name with a literal does not count. */
  readonly eventFields: FactSet;
  /** The number of its slots that lie in a record inside a record. */
  nestedSlots = 0;
  /** Code reads an event in a later step than the one that took it. */
  readonly eventOutlastsStep: FactFlag;
  private readonly shapes = new Map<string, Shape>();
  private readonly messages = new Map<string, FactSet<Message>>();
  private readonly triggers = new Map<number, FactSet>();

  constructor(
    private readonly solver: Solver,
    private readonly object: string,
  ) {
    this.implicitVariables = this.set('implicit variables');
    this.localVariables = this.set('local variables');
    this.constants = this.set('constants');
    this.variableTypes = this.set('variable types', ([name]) => name);
    this.eventCopies = this.set('event copies');
    this.scriptedVariables = this.set('scripted variables');
    this.namedObjects = this.set('named objects');
    this.callees = this.set('callees');
    this.sentEvents = this.set('sent events');
    this.raisedEvents = this.set('raised events');
    this.arrivingEvents = this.set('arriving events');
    this.testedEvents = this.set('tested events');
    this.finalizedEvents = this.set('finalized events');
    this.delayedSends = this.set('delayed sends');
    this.eventFields = this.set('event fields');
    this.readsEvent = new FactFlag(solver, `whether ${object} reads its event`);
    this.eventOutlastsStep = new FactFlag(solver, `how long ${object} keeps its event`);
  }

  shapeOf(slot: string): Shape {
    return entryOf(this.shapes, slot, () => new Shape(this.solver, `the values of ${this.object}'s ${slot}`));
  }

  messagesIn(queue: string): FactSet<Message> {
    return entryOf(this.messages, queue, () => this.set(queue, messageKey));
  }

  /** The arriving events that a transition matches, by its place in document order. */
  eventsMatching(transition: number): FactSet {
    return entryOf(this.triggers, transition, () => this.set(`events of transition ${transition}`));
  }

  private set<Item = string>(topic: string, keyOf?: (item: Item) => string): FactSet<Item> {
    return new FactSet(this.solver, `the ${topic} of ${this.object}`, keyOf);
  }
}

/** What one part of a model needs to know of the others. The analysis fills it, and emission only reads it. */
export class Facts {
  readonly solver = new Solver();
  /** Events that some object queues for some object. */
  readonly sentEvents = new FactSet(this.solver, 'the events sent');
  private readonly holders = new Map<number, FactSet<Address>>();
  private readonly objects = new Map<string, ObjectFacts>();

  /** The variables, and parts of variables, that may hold this tag. It is kept for places and for send ids. */
  holdersOf(tag: number): FactSet<Address> {
    return entryOf(this.holders, tag, () => new FactSet(this.solver, `the holders of ${tag}`, addressKey));
  }

  of(object: string): ObjectFacts {
    return entryOf(this.objects, object, () => new ObjectFacts(this.solver, object));
  }
}
