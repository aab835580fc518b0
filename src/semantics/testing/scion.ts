// Runs a chart in SCION, a real SCXML processor, on a clock that we control.
import { createRequire } from 'node:module';
import { promisify } from 'node:util';

const scion = createRequire(import.meta.url)('@scion-scxml/scxml');
const MAX_STEPS = 300;

class NeverSettles {}

/** SCION parses code before it runs it, knows only ES2017, and takes a local with the name of a datum for that datum. */
function hidden(code) {
  const text = code.replaceAll('&lt;', '<').replaceAll('&amp;', '&');
  return `eval(decodeURIComponent('${encodeURIComponent(text).replaceAll("'", '%27')}'))`;
}

async function interpreterOf(text) {
  const plain = text
    .replace(/(?<=<script>).*?(?=<\/script>)/gs, hidden)
    .replace(/(?<= (?:expr|cond)=")[^"]*/g, (code) => hidden(`(${code})`));
  const compiled = await promisify(scion.documentStringToModel)('chart.scxml', plain);
  const model = await new Promise((resolve, reject) =>
    compiled.prepare((error, prepared) => (error ? reject(error) : resolve(prepared)), {}),
  );
  return new scion.core.Statechart(model, {
    console: { log() {} },
    doSend: (session, event) => session.gen(event),
  });
}

/**
 * The run of a chart for these inputs, in the form that `compareWithRealRun` takes. A timer input with no timer
 * pending is left out, and the run ends early where the chart finishes or never comes to rest.
 */
export async function runInScion(text, inputs) {
  const chart = await interpreterOf(text);
  const timers = new Set();
  const run = [];
  let [now, steps] = [0, 0];
  const count = () => {
    if (++steps > MAX_STEPS) throw new NeverSettles();
  };
  const fire = (timer) => {
    count();
    timers.delete(timer);
    now = timer.due;
    timer.act();
  };
  const rest = (input) => {
    for (const timer of timers) if (timer.delay === 0) fire(timer);
    const data = JSON.parse(
      JSON.stringify(chart.getSnapshot()[3], (_, value) =>
        ['object', 'boolean'].includes(typeof value) ? value : String(value),
      ),
    );
    run.push({ input, configuration: chart.getConfiguration(), data });
    steps = 0;
  };
  chart.on('onSmallStepBegin', count);
  chart.on('onError', count);

  const real = { setTimeout, clearTimeout };
  globalThis.setTimeout = (act, delay = 0) => {
    const timer = { act, delay: delay || 0, due: now + (delay || 0) };
    return (timers.add(timer), timer);
  };
  globalThis.clearTimeout = (timer) => timers.delete(timer);
  try {
    chart.start();
    rest(undefined);
    for (const input of inputs) {
      const [next] = [...timers].sort((a, b) => a.due - b.due);
      if (chart.isFinal()) break;
      if (input.timer && !next) continue;
      if (input.timer) fire(next);
      else chart.gen(input.event);
      rest(input);
    }
  } catch (error) {
    // A record that holds itself has no JSON.
    if (!(error instanceof NeverSettles) && !/circular/.test(error.message)) throw error;
  } finally {
    Object.assign(globalThis, real);
  }
  return run;
}
