import * as xstate4 from 'xstate';
import * as xstate5 from 'xstate5';

/** The inputs that end the service `job`. */
export const ENDINGS = ['done.invoke.job', 'error.platform.job'];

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
  // eslint-disable-next-line no-new-func -- the real engine must run the text that the reader only parses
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
  // An observable ends when the test says so, and without waiting for a promise.
  let job;
  const observable = () => ({
    subscribe(...given) {
      job = typeof given[0] === 'function' ? { error: given[1], complete: given[2] } : given[0];
      return { unsubscribe: () => (job = undefined) };
    },
  });
  const library =
    version === 4
      ? { ...xstate4, service: observable }
      : { ...xstate5, service: xstate5.fromObservable(observable) };
  const machine = machineOf(source, library);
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
      if (!running || (type === null && clock.timers.size === 0) || (ENDINGS.includes(type) && !job))
        continue;
      if (type === null) clock.fireNext();
      else if (ENDINGS.includes(type)) {
        const { complete, error } = job;
        job = undefined;
        if (type === ENDINGS[0]) complete();
        else error(new Error('The job has failed.'));
      } else actor.send({ type });
      running = observe(type === null ? { timer: true } : { event: type });
    }
  } catch (error) {
    if (!broken && !/^(Unable to send|The job)/.test(error.message)) throw error;
  }
  return run;
}
