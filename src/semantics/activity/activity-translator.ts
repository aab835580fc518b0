import type { Activity } from '../../model/activity';
import type { Statement } from '../../system/system';
import { anyOf, constant, FALSE, not, TRUE, type Term } from '../../system/term';
import { numberValue, type Value } from '../data/value';
import type { CodeSite } from '../facts/solver';
import type { ObjectInstance } from '../objects/instance';
import type { BehaviourTranslator, Outline, Reaction } from '../objects/translator';
import { Coverage } from './coverage';
import { Execution } from './execution';
import type { ActivityHost } from './host';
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
export class ActivityTranslator implements BehaviourTranslator {
  private readonly execution: Execution;
  private readonly events: Set<string>;
  private readonly instance: ObjectInstance;
  private readonly coverage: Coverage;

  constructor(host: ActivityHost, activity: Activity) {
    this.instance = host.instance;
    this.coverage = host.coverage;
    this.execution = new Execution(host, activity);
    this.events = new Set(acceptedEvents([activity, ...host.instance.activities]));
  }

  codeSites(): CodeSite[] {
    return this.execution.codeSites();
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
    if (!this.instance.facts.sentEvents.has(event)) return FALSE;
    return not(anyOf(this.reactions(event).map(({ guard }) => guard)));
  }

  /** Promela's `_pid` tells the copies of a process apart. */
  eventValue(name: string): Value | undefined {
    if (name !== '_pid') return undefined;
    const copies = [...this.instance.peers.values()].filter(
      ({ plan }) => plan.behaviour === this.instance.plan.behaviour,
    );
    return numberValue(constant(copies.indexOf(this.instance)));
  }

  inState(name: string): Term | undefined {
    return this.coverage.inNode(name);
  }

  stateNames(): string[] {
    return this.coverage.nodeNames();
  }

  outline(): Outline {
    const { coverage } = this;
    return { ...coverage.outline(0), waits: coverage.waits, mayRest: this.execution.mayRest() };
  }
}
