import { valueText } from '../properties/atom';
import { ENVIRONMENT, type Lowered, type MarkMeaning } from '../semantics/lowered';
import { IDLE } from '../system/system';
import { addDurations } from '../system/time/timers';
import { configurationOf } from '../trace/configuration';
import type { Replay } from '../trace/replay';
import type { Leg, Legs, Position, Stimulus } from './legs';
import type { Host, TestStep } from './suite';

/** A leg as a test tells it. */
export interface Told {
  step: TestStep;
  to: Position;
  key: string;
  /** Keys of transitions. */
  fired: string[];
  /** A free guard takes both values. */
  wavers: boolean;
}

export function transitionKey(object: string, element: string): string {
  return JSON.stringify([object, element]);
}

function outputOf(meaning: MarkMeaning): string[] {
  if (meaning.kind === 'called') return [meaning.name];
  return meaning.kind === 'sent' && meaning.to === ENVIRONMENT ? [meaning.event] : [];
}

function timerLabel({ markMeanings, system }: Lowered, timer: number): string {
  const { started, name } = system.timers![timer];
  const meaning = markMeanings[started];
  return 'label' in meaning ? meaning.label : name;
}

export function hostOf(lowered: Lowered, legs: Legs): Host {
  const { markMeanings, system } = lowered;
  const all = (namesOf: (meaning: MarkMeaning) => string | string[]): string[] =>
    [...new Set(markMeanings.flatMap(namesOf))].sort();
  const open = system.commands.flatMap(({ timer }, command) =>
    timer !== undefined && legs.stimulusOf(command)?.kind === 'timer' ? timer : [],
  );
  return {
    guards: all((meaning) => (meaning.kind === 'assumed' ? (meaning.claim ?? []) : [])),
    outputs: all(outputOf),
    timers: [...new Set(open.map((timer) => timerLabel(lowered, timer)))].sort(),
  };
}

/** Turns legs into the steps of a test. */
export class StepTeller {
  /** What each transition is called, by its key. */
  readonly titles = new Map<string, string>();
  readonly #fires = new Map<number, string[]>();

  constructor(readonly legs: Legs) {
    const { objects } = legs.lowered;
    const isSeveral = objects.filter(({ edges }) => edges.length > 0).length > 1;
    const namesakes = new Map<string, number>();
    for (const { name, edges } of objects) {
      for (const { element, description, marks } of edges.filter(({ checked }) => checked)) {
        const key = transitionKey(name, element);
        const title = isSeveral ? `${name}: ${description}` : description;
        namesakes.set(title, (namesakes.get(title) ?? 0) + 1);
        this.titles.set(key, namesakes.get(title) === 1 ? title : `${title} (${namesakes.get(title)})`);
        for (const mark of marks) this.#fires.set(mark, [...(this.#fires.get(mark) ?? []), key]);
      }
    }
  }

  /** Each way in which the model answers the stimulus. */
  answers(stimulus: Stimulus, from?: Position): Told[] {
    const legs = this.legs.legsOf(stimulus, from);
    const all = legs.map((leg) => this.#tell(stimulus, leg));
    return all
      .filter((_, index) => !this.legs.isIdle(legs[index]))
      .map((told) => this.#withChoices(told, stimulus, all));
  }

  /** The steps of any run, up to where it passes a bound. The last goes on until the model rests, and is left out if it never does. */
  along({ steps: [start, ...steps], run }: Replay): Told[] {
    const { legs } = this;
    const cuts: { stimulus: Stimulus; from?: Position; leg: Leg }[] = [
      { stimulus: { kind: 'start' }, leg: legs.extended(undefined, start) },
    ];
    const begin = (stimulus: Stimulus): void => {
      const from = cuts[cuts.length - 1].leg.to;
      cuts.push({
        stimulus,
        from,
        leg: stimulus.kind === 'wait' ? legs.waited(from, stimulus.duration) : { steps: [], to: from },
      });
    };
    const waitUntil = (time: number | undefined, evenIfNone: boolean): void => {
      const { stimulus, leg } = cuts[cuts.length - 1];
      const duration = time === undefined ? 0 : addDurations(time, -leg.to.clocks.now);
      if (duration > 0 || (evenIfNone && stimulus.kind !== 'wait')) begin({ kind: 'wait', duration });
    };
    for (const step of steps) {
      const { command, at } = step.move;
      if (legs.isCut(step)) break;
      if (command === IDLE) continue;
      const stimulus = legs.stimulusOf(command);
      waitUntil(at, !stimulus && legs.lowered.commands[command].cause === 'timer');
      if (stimulus) begin(stimulus);
      const last = cuts[cuts.length - 1];
      last.leg = legs.extended(last.leg, step);
    }
    waitUntil(run.until, false);
    const last = cuts[cuts.length - 1];
    const [rested] = legs.settled([last.leg], last.stimulus.kind === 'wait');
    if (rested) last.leg = rested;
    else cuts.pop();
    return cuts.map(({ stimulus, from, leg }) => {
      const others = legs.legsOf(stimulus, from).map((other) => this.#tell(stimulus, other));
      return this.#withChoices(this.#tell(stimulus, leg), stimulus, others);
    });
  }

  #tell(stimulus: Stimulus, { steps, to }: Leg): Told {
    const { lowered } = this.legs;
    const guards = new Map<string, boolean>();
    const [outputs, fired]: string[][] = [[], []];
    let [values, wavers]: [string[] | undefined, boolean] = [undefined, false];
    for (const passed of steps.flatMap(({ marks }) => marks)) {
      const meaning = lowered.markMeanings[passed.mark];
      outputs.push(...outputOf(meaning));
      fired.push(...(this.#fires.get(passed.mark) ?? []));
      if (meaning.kind === 'received')
        values ??= passed.values.map((value, index) => valueText(value, meaning.argumentTypes?.[index]));
      if (meaning.kind !== 'assumed' || meaning.claim === undefined) continue;
      const value = passed.values[0] === 1;
      wavers ||= guards.get(meaning.claim) === !value;
      if (!guards.has(meaning.claim)) guards.set(meaning.claim, value);
    }
    const step: TestStep = {
      ...this.#action(stimulus, values ?? []),
      ...(guards.size > 0 && { guards: Object.fromEntries(guards) }),
      configuration: configurationOf(lowered, to.state),
      outputs,
    };
    return { step, to, key: this.legs.keyOf(to), fired, wavers };
  }

  #action(stimulus: Stimulus, values: string[]): Partial<TestStep> {
    const { objects, commands } = this.legs.lowered;
    if (stimulus.kind === 'wait') return { wait: stimulus.duration };
    if (stimulus.kind === 'timer') return { timer: timerLabel(this.legs.lowered, stimulus.timer) };
    if (stimulus.kind !== 'event') return {};
    const { object, event } = stimulus;
    const isShared =
      objects.length > 1 &&
      (commands.some((other) => other.event === event && other.object !== object) ||
        objects.some(
          ({ name, edges }) => name !== object && edges.some(({ events }) => events.includes(event)),
        ));
    return {
      event: isShared ? `${object}.${event}` : event,
      ...(values.length > 0 && { arguments: values }),
    };
  }

  /** Names the transitions to take, unless all that a test controls leaves the model no other way. */
  #withChoices(told: Told, stimulus: Stimulus, all: Told[]): Told {
    const { step, key, fired, wavers } = told;
    const isRival = (other: Told): boolean =>
      !other.wavers &&
      `${other.step.arguments}` === `${step.arguments}` &&
      Object.entries(other.step.guards ?? {}).every(([claim, value]) => step.guards?.[claim] !== !value) &&
      (other.key !== key || `${other.step.outputs.toSorted()}` !== `${step.outputs.toSorted()}`);
    const mayBeLater =
      stimulus.kind === 'wait' &&
      (this.legs.lowered.system.timers ?? []).some(
        ({ earliest, latest }) => earliest > 0 && earliest < latest,
      );
    if (!(wavers || mayBeLater || stimulus.kind === 'free' || all.some(isRival))) return told;
    return { ...told, step: { ...step, choices: fired.map((each) => this.titles.get(each)!) } };
  }
}
