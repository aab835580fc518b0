import type { Diagnostic } from '../model/diagnostic';
import type { Model } from '../model/model';
import type { Settings } from '../model/settings';
import { suggestion } from '../properties/problem';
import type { CommandMeaning, Lowered } from '../semantics/lowered';
import { commandSteps, evaluate, initialSteps, stateKey, type Step } from '../system/interpreter';
import { roomyLowering } from './simulator';

export interface ScriptResult {
  /** The active atomic states once all has settled: at the start, and after each event. */
  configurations: string[][];
  diagnostics: Diagnostic[];
  /** False when a livelock or a bound ended the script early. */
  isComplete: boolean;
}

const MAX_SETTLING_STEPS = 100_000;

/** Runs a model deterministically: no timer fires, and where there is a choice the first option is taken. */
class ScriptRunner {
  private step: Step;
  private readonly settling: number[];

  constructor(private readonly lowered: Lowered) {
    [this.step] = initialSteps(lowered.system);
    this.settling = [
      ...this.commands(({ cause }) => cause === 'internal'),
      ...this.commands(({ cause }) => cause === 'message'),
    ];
  }

  commands(isWanted: (meaning: CommandMeaning) => boolean): number[] {
    return this.lowered.commands.flatMap((meaning, command) => (isWanted(meaning) ? [command] : []));
  }

  /** Prefers an outcome that fires something, since a free guard may also be taken as false. */
  take(commands: number[]): boolean {
    const { system, happenings } = this.lowered;
    let fallback: Step | undefined;
    for (const command of commands) {
      let tried = 0;
      for (const step of commandSteps(system, command, this.step.state)) {
        fallback ??= step;
        if (step.marks.some(({ mark }) => happenings[mark].kind === 'fired')) return this.moveTo(step);
        if (++tried === 256) break;
      }
    }
    return fallback !== undefined && this.moveTo(fallback);
  }

  private moveTo(step: Step): true {
    this.step = step;
    return true;
  }

  /** Says what keeps the model from coming to rest, if anything does. */
  settle(): { code: string; problem: string } | undefined {
    const { system, bounds } = this.lowered;
    const seen = new Set<string>();
    do {
      const passed = bounds.find((bound) => this.step.marks.some(({ mark }) => mark === bound.mark));
      const isRunaway = passed?.limit.kind === 'queue' && passed.limit.grows;
      if (passed && !isRunaway)
        return { code: 'bound-passed', problem: `passes the bound "${passed.description}"` };
      const key = stateKey(system, this.step.state);
      if (isRunaway || seen.has(key) || seen.size === MAX_SETTLING_STEPS) {
        return { code: 'livelock', problem: 'never comes to rest: it takes internal steps for ever' };
      }
      seen.add(key);
    } while (this.take(this.settling));
    return undefined;
  }

  configuration(): string[] {
    const { system, objects } = this.lowered;
    return objects
      .flatMap(({ places }) =>
        places.filter(({ atomic, active }) => atomic && evaluate(system, active, this.step.state)),
      )
      .map(({ name }) => name)
      .sort();
  }
}

/** Sends the events one by one. `Object.event` sends to one object; a bare name goes to the first that takes it. */
export function runScript(model: Model, settings: Settings, events: string[]): ScriptResult {
  const names = [...new Set(events.flatMap((event) => [event, event.slice(event.indexOf('.') + 1)]))];
  const environment = {
    ...settings.environment,
    offer: [...settings.environment.offer, ...names],
    withhold: [],
  };
  const { lowered } = roomyLowering(model, { ...settings, environment }, names);
  const runner = new ScriptRunner(lowered);
  const result: ScriptResult = {
    configurations: [],
    diagnostics: [...lowered.diagnostics],
    isComplete: true,
  };
  for (const event of [undefined, ...events]) {
    if (event !== undefined) {
      const commands = runner.commands(
        (meaning) =>
          meaning.cause === 'environment' &&
          [meaning.event, `${meaning.object}.${meaning.event}`].includes(event),
      );
      runner.take(commands);
      if (commands.length === 0) {
        const message = `Nothing reacts to the event "${event}".${suggestion(
          event,
          lowered.events.map(({ name }) => name),
        )}`;
        result.diagnostics.push({ severity: 'warning', code: 'unknown-event', message });
      }
    }
    const stop = runner.settle();
    if (stop) {
      const message = `${event === undefined ? 'At the start' : `After "${event}"`} the model ${stop.problem}.`;
      return {
        ...result,
        diagnostics: [...result.diagnostics, { severity: 'error', code: stop.code, message }],
        isComplete: false,
      };
    }
    result.configurations.push(runner.configuration());
  }
  return result;
}
