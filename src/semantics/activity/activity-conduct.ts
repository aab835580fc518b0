import type { Activity } from '../../model/activity';
import type { Statement } from '../../system/system';
import { anyOf, constant, FALSE, not, TRUE, type Term } from '../../system/term';
import { numberValue, type Value } from '../data/value';
import type { Actor } from '../objects/actor';
import type { Conduct, Outline, Reaction } from '../objects/conduct';
import { Coverage } from './coverage';
import { Execution } from './execution';
import { activitiesOf } from './processes';
import { channelOf } from './stages';

/** The signals that the accept-event actions of these activities wait for. */
export function acceptedEvents(activities: Activity[]): string[] {
  return activities.flatMap((activity) =>
    activity.nodes.flatMap((node) => {
      if (node.kind !== 'acceptEvent' || channelOf(node, activity) !== undefined) return [];
      if (!node.triggers?.length) return [node.name || 'event'];
      return node.triggers.flatMap((trigger) =>
        trigger.kind === 'event' ? [trigger.name] : trigger.kind === 'any' ? ['any event'] : [],
      );
    }),
  );
}

/** An activity that runs as a process of its own. */
export class ActivityConduct implements Conduct {
  private readonly execution: Execution;
  private readonly events: Set<string>;

  constructor(
    private readonly actor: Actor,
    activity: Activity,
  ) {
    this.execution = new Execution(actor, activity);
    this.events = new Set(acceptedEvents([activity, ...activitiesOf(actor.world, actor.plan)]));
  }

  ready(): Term {
    return TRUE;
  }

  finished(): Term {
    return this.execution.finished();
  }

  start(): Statement[] {
    return this.execution.start();
  }

  build(): void {
    this.execution.build();
  }

  handles(event: string): boolean {
    return this.events.has(event);
  }

  awaited(): string[] {
    return [...this.events];
  }

  reactions(event: string): Reaction[] {
    return this.execution.reactions(event);
  }

  /** A signal from another object stays in the pool until an action accepts it. */
  defers(event: string): Term {
    const { world, name } = this.actor;
    if (!world.knowledge.knows(`sent to ${name}`, event)) return FALSE;
    return not(anyOf(this.reactions(event).map(({ guard }) => guard)));
  }

  /** Promela's `_pid` tells the copies of a process apart. */
  eventValue(name: string): Value | undefined {
    if (name !== '_pid') return undefined;
    const copies = [...this.actor.world.actors.values()].filter(
      ({ plan }) => plan.behaviour === this.actor.plan.behaviour,
    );
    return numberValue(constant(copies.indexOf(this.actor)));
  }

  inState(name: string): Term | undefined {
    return Coverage.of(this.actor).inNode(name);
  }

  stateNames(): string[] {
    return Coverage.of(this.actor).nodeNames();
  }

  outline(): Outline {
    const coverage = Coverage.of(this.actor);
    return { ...coverage.outline(0), waits: coverage.waits, mayRest: this.execution.mayRest() };
  }
}
