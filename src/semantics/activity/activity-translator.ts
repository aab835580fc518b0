import type { Activity } from '../../model/activity';
import type { Statement } from '../../system/system';
import { anyOf, constant, FALSE, not, TRUE, type Term } from '../../system/term';
import { numberValue, type SymbolicValue } from '../data/value';
import type { CodeSite } from '../facts/solver';
import type { ObjectInstance } from '../objects/instance';
import type { BehaviourTranslator, Outline, Reaction } from '../objects/translator';
import { AcceptedEvents } from './accepted-events';
import { Coverage } from './coverage';
import { Execution } from './execution';
import type { ActivityHost } from './host';

/** An activity that runs as a process of its own. */
export class ActivityTranslator implements BehaviourTranslator {
  private readonly execution: Execution;
  private readonly accepted: AcceptedEvents;
  private readonly instance: ObjectInstance;
  private readonly coverage: Coverage;

  constructor(host: ActivityHost, activity: Activity) {
    this.instance = host.instance;
    this.coverage = host.coverage;
    this.execution = new Execution(host, activity);
    this.accepted = new AcceptedEvents(host.instance.context.index, [activity, ...host.instance.activities]);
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
    return this.accepted.handles(event);
  }

  awaited(): string[] {
    return this.accepted.awaited();
  }

  portsOf(event: string): string[] {
    return this.accepted.portsOf(event);
  }

  reactions(event: string, port?: string): Reaction[] {
    return this.execution.reactions(event, port);
  }

  /** UML leaves open what becomes of a signal that no action waits for (13.3.3.1). It stays here, and fUML drops it. */
  defers(event: string, port?: string): Term {
    const { facts, builder, name } = this.instance;
    if (!facts.sentEvents.has(event)) return FALSE;
    const text = `A signal that reaches ${name} before an action waits for it stays queued.`;
    if (builder.otherReading({ id: `early signals ${name}`, kind: 'early-signal', text, object: name }))
      return FALSE;
    return not(anyOf(this.reactions(event, port).map(({ guard }) => guard)));
  }

  /** Promela's `_pid` tells the copies of a process apart. */
  eventValue(name: string): SymbolicValue | undefined {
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
