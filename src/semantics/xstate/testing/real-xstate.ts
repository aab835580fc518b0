import * as xstate4 from 'xstate';
import * as xstate5 from 'xstate5';

/** A machine that takes more steps than this for one event is taken to go on for ever. */
const MAX_STEPS = 60;

class Clock {
  now = 0;
  timers = new Set();

  setTimeout = (fire, delay) => {
    const timer = { fire, at: this.now + delay };
    this.timers.add(timer);
    return timer;
  };

  clearTimeout = (timer) => this.timers.delete(timer);

  fireNext() {
    const [next] = [...this.timers].sort((one, other) => one.at - other.at);
    this.timers.delete(next);
    this.now = next.at;
    next.fire();
  }
}

/** Runs a test's own source, which has one import and exports `machine`. */
function machineOf(source, library) {
  const body = source
    .replace(/import (\{[^}]*\}) from 'xstate';/, 'const $1 = library;')
    .replace('export const machine =', 'return');
  return new Function('library', body)(library);
}

function leavesOf(value) {
  if (typeof value === 'string') return [value];
  return Object.entries(value).flatMap(([key, inner]) =>
    typeof inner === 'string' || Object.keys(inner).length > 0 ? leavesOf(inner) : [key],
  );
}

/**
 * The run of real XState for these inputs, in the form that `compareWithRealRun` takes. An input is an event's type,
 * or `null` for the next timer. The run ends early where the machine is done, throws or never comes to rest.
 */
export function realRun(source, version, inputs) {
  const machine = machineOf(source, version === 4 ? xstate4 : xstate5);
  const clock = new Clock();
  const { transition } = machine;
  let [steps, broken] = [0, false];
  machine.transition = (...given) => {
    broken ||= ++steps > MAX_STEPS;
    if (broken) throw new Error('The machine does not come to rest.');
    return transition(...given);
  };
  if (version === 5) machine.options.maxIterations = MAX_STEPS;
  const run = [];
  try {
    const actor =
      version === 4 ? xstate4.interpret(machine, { clock }) : xstate5.createActor(machine, { clock });
    if (version === 5) actor.subscribe({ error: () => (broken = true) });
    actor.start();
    const observe = (input) => {
      const { value, context, done, status } = actor.getSnapshot();
      if (!broken) run.push({ input, configuration: leavesOf(value), data: context });
      steps = 0;
      return !broken && !done && status !== 'done';
    };
    let running = observe(undefined);
    for (const type of inputs) {
      if (!running || (type === null && clock.timers.size === 0)) continue;
      if (type === null) clock.fireNext();
      else actor.send({ type });
      running = observe(type === null ? { timer: true } : { event: type });
    }
  } catch (error) {
    if (!broken && !/^Unable to send/.test(error.message)) throw error;
  }
  return run;
}
