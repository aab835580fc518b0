import type { Diagnostic } from '../source/diagnostic';
import type { Subject } from '../checks/subject';
import type { Settings } from '../model/settings';
import { suggestion } from '../properties/problem';
import type { Bound, CommandMeaning, Lowered } from '../semantics/lowered';
import {
  commandSteps,
  initialSteps,
  isEnabled,
  stateKey,
  type Step,
  type Valuation,
} from '../system/interpreter';
import { liftedSettings, roomyLowering } from '../checks/roomy-lowering';
import { isDrop } from '../trace/drops';
import { configurationOf } from '../trace/configuration';

export interface ScriptResult {
  /** The active atomic states once all has settled: at the start, and after each event. */
  configurations: string[][];
  /** The positions, from 0, of the events that fired nothing. */
  dropped: number[];
  diagnostics: Diagnostic[];
  /** False when a livelock or a bound ended the script early. */
  isComplete: boolean;
}

interface Unrest {
  code: string;
  problem: string;
  bound?: Bound;
}

const MAX_LIFTS = 8;
const MAX_SETTLING_STEPS = 100_000;

/** Runs a model deterministically: no timer fires, and where there is a choice the first option is taken. */
class ScriptRunner {
  /** The state from which the last step was taken. */
  before?: Valuation;
  /** Whether the last event fired something, or was deferred. */
  isTaken = false;
  private step: Step;
  private readonly settling: number[];

  constructor(private readonly lowered: Lowered) {
    [this.step] = initialSteps(lowered.system);
    this.settling = [
      ...this.commands(({ cause }) => cause === 'internal'),
      ...this.commands(({ cause }) => cause === 'message'),
    ];
  }

  private commands(isWanted: (meaning: CommandMeaning) => boolean): number[] {
    return this.lowered.commands.flatMap((meaning, command) => (isWanted(meaning) ? [command] : []));
  }

  /** Prefers an outcome that fires something, since a free guard may also be taken as false. */
  private take(commands: number[]): boolean {
    const { system, markMeanings } = this.lowered;
    let fallback: Step | undefined;
    for (const command of commands) {
      let tried = 0;
      for (const step of commandSteps(system, command, this.step.state)) {
        fallback ??= step;
        if (step.marks.some(({ mark }) => markMeanings[mark].kind === 'fired')) return this.moveTo(step);
        if (++tried === 256) break;
      }
    }
    return fallback !== undefined && this.moveTo(fallback);
  }

  private moveTo(step: Step): true {
    this.before = this.step.state;
    this.step = step;
    return true;
  }

  private carriers(event: string): number[] {
    return this.commands(
      ({ cause, object, event: name }) =>
        cause === 'environment' && [name, `${object}.${name}`].includes(event),
    );
  }

  knows(event: string): boolean {
    return this.carriers(event).length > 0;
  }

  /** For each object that can take the event now, the commands that would give it to it. */
  deliveriesOf(event: string): number[][] {
    const { system, commands } = this.lowered;
    const ready = this.carriers(event).filter((command) => isEnabled(system, command, this.step.state));
    const objects = new Set(ready.map((command) => commands[command].object));
    return [...objects].map((object) => ready.filter((command) => commands[command].object === object));
  }

  /** Says what keeps the model from coming to rest, if anything does. */
  deliver(deliveries: number[][]): Unrest | undefined {
    this.isTaken = false;
    for (const commands of deliveries.length > 0 ? deliveries : [[]]) {
      if (this.take(commands) && !isDrop(this.lowered, this.step)) this.isTaken = true;
      const unrest = this.settle();
      if (unrest) return unrest;
    }
    return undefined;
  }

  private settle(): Unrest | undefined {
    const { system, bounds } = this.lowered;
    const seen = new Set<string>();
    do {
      const passed = bounds.find((bound) => this.step.marks.some(({ mark }) => mark === bound.mark));
      const isOverflow = passed?.limit.kind === 'queue' && passed.limit.grows;
      if (passed && !isOverflow)
        return { code: 'bound-passed', bound: passed, problem: `passes the bound "${passed.description}"` };
      const key = stateKey(system, this.step.state);
      if (isOverflow || seen.has(key) || seen.size === MAX_SETTLING_STEPS) {
        return { code: 'livelock', problem: 'never comes to rest: it takes internal steps for ever' };
      }
      seen.add(key);
    } while (this.take(this.settling));
    return undefined;
  }

  configuration(): string[] {
    return configurationOf(this.lowered, this.step.state);
  }
}

function attempt(
  subject: Subject,
  own: Settings,
  events: string[],
  names: string[],
): ScriptResult & { lifted?: Settings } {
  const { lowered } = roomyLowering(subject, names);
  const runner = new ScriptRunner(lowered);
  const configurations: string[][] = [];
  const dropped: number[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const [position, event] of [undefined, ...events].entries()) {
    if (event !== undefined && !runner.knows(event)) {
      const hint = suggestion(
        event,
        lowered.events.map(({ name }) => name),
      );
      diagnostics.push({
        severity: 'warning',
        code: 'unknown-event',
        message: `Nothing reacts to the event "${event}".${hint}`,
      });
    }
    const unrest = runner.deliver(event === undefined ? [] : runner.deliveriesOf(event));
    if (unrest) {
      const message = `${event === undefined ? 'At the start' : `After "${event}"`} the model ${unrest.problem}.`;
      diagnostics.push({ severity: 'error', code: unrest.code, message });
      const lifted =
        unrest.bound && liftedSettings(own, subject.settings, lowered, unrest.bound, runner.before);
      return { configurations, dropped, diagnostics, isComplete: false, lifted };
    }
    if (event !== undefined && !runner.isTaken) {
      dropped.push(position - 1);
      const message = `Event ${position}, "${event}", fires nothing in ${configurations[position - 1].join(', ') || 'the finished model'}.`;
      if (runner.knows(event)) diagnostics.push({ severity: 'warning', code: 'dropped-event', message });
    }
    configurations.push(runner.configuration());
  }
  return { configurations, dropped, diagnostics, isComplete: true };
}

/**
 * Sends the events one by one. `Object.event` sends to one object; a bare name goes to each that takes it.
 * One run needs no small bounds, so those of our choosing are lifted as it meets them.
 */
export function runScript(subject: Subject, events: string[]): ScriptResult {
  const { settings } = subject;
  const names = [...new Set(events.flatMap((event) => [event, event.slice(event.indexOf('.') + 1)]))];
  const offer = [...settings.environment.offer, ...names];
  let current: Settings = { ...settings, environment: { ...settings.environment, offer, withhold: [] } };
  for (let lifts = 0; ; lifts++) {
    const { lifted, ...result } = attempt(subject.withSettings(current), settings, events, names);
    if (!lifted || lifts === MAX_LIFTS)
      return { ...result, diagnostics: [...subject.lower().diagnostics, ...result.diagnostics] };
    current = lifted;
  }
}
