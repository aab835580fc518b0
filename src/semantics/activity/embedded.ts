import type { ElementId } from '../../model/element';
import { when } from '../../system/statement';
import type { Statement } from '../../system/system';
import type { Scope } from '../data/scope';
import type { ObjectInstance } from '../objects/instance';
import type { Outline, Reaction } from '../objects/translator';
import { AcceptedEvents } from './accepted-events';
import type { Channels } from './channels';
import { Coverage } from './coverage';
import { Execution } from './execution';
import type { Flows } from './flow';
import type { ActivityHost } from './host';
import { OneStep } from './one-step';

/** A state's `do`, which moves in steps of its own. */
export interface DoActivity {
  execution: Execution;
  /** Ends it, if no token is left. */
  ending: Statement;
}

/** The activities that run inside an object's state machine or operations. */
export class EmbeddedActivities implements ActivityHost {
  readonly coverage: Coverage;
  readonly accepted: AcceptedEvents;
  private readonly executions: Execution[] = [];

  constructor(
    readonly instance: ObjectInstance,
    readonly flows: Flows,
    readonly channels: Channels,
  ) {
    this.coverage = new Coverage(instance);
    this.accepted = new AcceptedEvents(instance.context.index, instance.activities);
  }

  /** Runs an activity to its end within the step under way. */
  run(scope: Scope, id: ElementId): Statement[] {
    const activity = this.instance.context.index.behaviours.get(id);
    return activity?.kind === 'activity' ? new OneStep(this, scope, activity).statements() : [];
  }

  /** `onFinish` runs in the step that ends it. */
  doActivity(id: ElementId, onFinish: () => Statement[]): DoActivity | undefined {
    const { name, context, builder } = this.instance;
    const activity = context.index.behaviours.get(id);
    if (activity?.kind !== 'activity') return undefined;
    const ending = builder.callLater(
      `end of do ${name} ${this.executions.length}`,
      `${activity.name} may end`,
      () => when(execution.finished(), [...execution.stop(), ...onFinish()]),
    );
    const execution = new Execution(this, activity, { afterMove: [ending], abortable: true });
    this.executions.push(execution);
    return { execution, ending };
  }

  reactions(event: string, port?: string): Reaction[] {
    return this.executions.flatMap((execution) => execution.reactions(event, port));
  }

  /** Adds their places and edges to a state machine's. */
  extend(own: Outline): Outline {
    if (this.instance.activities.length === 0) return own;
    const added = this.coverage.outline(own.places.length);
    return {
      ...own,
      behaviours: [...new Set([...own.behaviours, ...added.behaviours])],
      // The configuration of a state machine is its states alone.
      places: [...own.places, ...added.places.map((place) => ({ ...place, atomic: false }))],
      edges: [...own.edges, ...added.edges],
      waits: this.coverage.waits,
    };
  }
}
