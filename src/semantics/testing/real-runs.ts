// Compares a run of a real engine with the runs of our System. It knows no engine.
import { commandSteps, evaluate, initialSteps, stateKey } from '../../system/interpreter';

const MAX_STATES = 5000;
const UNKNOWN = Symbol('unknown');

/** `{ a: [1] }` as `[['a[0]', 1]]`, which is how a lowered object names its attributes. */
function leavesOf(value, path, depth = 0) {
  if (typeof value === 'function' || depth > 3) return [];
  if (typeof value !== 'object' || value === null) return [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) =>
    leavesOf(inner, !path ? key : /^\d+$/.test(key) ? `${path}[${key}]` : `${path}.${key}`, depth + 1),
  );
}

class Follower {
  /** An assumption that may hide runs was met, or a bound was passed. */
  excused = false;
  /** Some assumption was met. */
  approximate = false;

  constructor(lowered) {
    this.lowered = lowered;
    this.system = lowered.system;
  }

  holds(term, state) {
    return evaluate(this.system, term, state) !== 0;
  }

  note({ marks }) {
    for (const { kind, assumption } of marks.map(({ mark }) => this.lowered.markMeanings[mark])) {
      if (kind === 'cut') this.excused = true;
      if (kind !== 'assumed') continue;
      this.approximate = true;
      if (this.lowered.assumptions.find(({ id }) => id === assumption)?.effect === 'hides-runs')
        this.excused = true;
    }
  }

  steps(state, accept) {
    return this.lowered.commands.flatMap((meaning, command) =>
      accept(meaning) ? [...commandSteps(this.system, command, state)] : [],
    );
  }

  /** The states in which the model comes to rest after these steps. */
  settled(steps) {
    const seen = new Set();
    const resting = [];
    for (const step of steps) {
      this.note(step);
      const key = step.state.join();
      if (seen.has(key)) continue;
      seen.add(key);
      if (seen.size > MAX_STATES) return ((this.excused = true), resting);
      const next = this.steps(step.state, ({ cause }) => cause === 'internal' || cause === 'message');
      if (next.length === 0) resting.push(step.state);
      steps.push(...next);
    }
    return resting;
  }

  /** The steps in which a timer is the first to fire, after any in which only time passes. */
  timeouts(state) {
    const waiting = new Map([[stateKey(this.system, state), state]]);
    const fired = [];
    for (const before of waiting.values()) {
      for (const step of this.steps(before, ({ cause }) => cause !== 'environment')) {
        if (step.marks.some(({ mark }) => this.lowered.markMeanings[mark].kind === 'timedOut'))
          fired.push(step);
        else if (waiting.size < MAX_STATES) waiting.set(stateKey(this.system, step.state), step.state);
      }
    }
    return fired;
  }

  after(state, input) {
    if (input.timer) return this.timeouts(state);
    const steps = this.steps(state, ({ cause, event }) => cause === 'environment' && event === input.event);
    // An event that the model does not take changes nothing.
    return steps.length > 0 ? steps : [{ state, marks: [] }];
  }

  observe(state) {
    const { places, attributes } = this.lowered.objects[0];
    const active = places.filter(({ atomic, active }) => atomic && this.holds(active, state));
    const shown = ({ value, type }) => {
      const number = evaluate(this.system, value, state);
      const label =
        type.kind === 'boolean' ? String(number !== 0) : (type.labels?.[number] ?? String(number));
      return label === 'unknown' ? UNKNOWN : label;
    };
    return {
      configuration: active.map(({ name }) => name).sort(),
      data: new Map(attributes.map((attribute) => [attribute.name, shown(attribute)])),
    };
  }

  /** How the state differs from what the real engine shows, if it does. */
  difference(state, { configuration, data = {} }) {
    const ours = this.observe(state);
    if (ours.configuration.join() !== configuration.toSorted().join())
      return `in ${ours.configuration.join()}`;
    for (const [name, value] of leavesOf(data, '')) {
      const held = ours.data.get(name) ?? UNKNOWN;
      // A variable that holds both numbers and truth values shows them all as numbers.
      const spellings = [String(value), ...(typeof value === 'boolean' ? [String(Number(value))] : [])];
      if (held !== UNKNOWN && !spellings.includes(held)) return `${name} is ${held}`;
    }
    return undefined;
  }
}

/**
 * Follows a real run through a lowered model, whose environment must offer the run's events.
 *
 * `run[0]` is the start, and each later entry has an `input`: `{ event }`, or `{ timer: true }` when the next timer
 * fires. Each entry says where the engine came to rest: `configuration` has its atomic states, and `data` any of its
 * variables. The `outcome` is one of:
 * - `exact`: the System has this run, and no other for these events
 * - `included`: it has this run, and meets an assumption
 * - `excused`: it lacks this run, but meets a bound or an assumption that may hide runs
 * - `missing`, `extra`: a fault, which `detail` describes
 */
export function compareWithRealRun(lowered, run) {
  const follower = new Follower(lowered);
  let states = [];
  let timersDiffer = false;
  for (const [index, real] of run.entries()) {
    const { input } = real;
    const reached = follower.settled(
      input ? states.flatMap((state) => follower.after(state, input)) : [...initialSteps(lowered.system)],
    );
    const differences = reached.map((state) => follower.difference(state, real));
    const ours = [...new Set(differences.filter(Boolean))].join(' or ') || 'nowhere at rest';
    const detail = `At step ${index} the engine shows ${JSON.stringify(real)}, and the System: ${ours}.`;
    states = reached.filter((_, position) => !differences[position]);
    if (states.length === 0) return { outcome: follower.excused ? 'excused' : 'missing', detail };
    // The System allows any pause before an event, so another timer may be first there.
    const isOpen = follower.approximate || follower.excused || input?.timer || timersDiffer;
    // That may leave no trace in what can be seen until later, as in a history.
    timersDiffer ||= Boolean(input?.timer) && states.length > 1;
    if (states.length < reached.length && !isOpen) return { outcome: 'extra', detail };
  }
  return { outcome: follower.approximate || follower.excused ? 'included' : 'exact' };
}

/** The seeds of a differential test. `SEEDS=5000` runs more of them, and `SEEDS=4000..5000` a range. */
export function seeds(usual) {
  const [from, to] = `0..${process.env.SEEDS ?? usual}`.split('..').slice(-2).map(Number);
  return Array.from({ length: to - from }, (_, index) => from + index);
}
