// Runs the Vitest files that Counterplay writes, and records logs, in real XState 5 and real SCION.
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { compileFunction } from 'node:vm';
import { expect, vi } from 'vitest';
import * as xstate from 'xstate5';
import { vitestFile } from '../../export/vitest-file';

const scion = createRequire(import.meta.url)('@scion-scxml/scxml');

/** Runs a written test file in place, with `imported` as its machine's or adapter's module. Gives each test's outcome. */
export async function outcomesOf(suite, kind, imported) {
  const body = vitestFile(suite, { kind, path: './driven' })
    .replace(/^import \* as (\w+) from "\.\/driven";$/m, 'const $1 = modules["./driven"];')
    .replace(/^import (\{.*\}) from (.*);$/gm, 'const $1 = modules[$2];');
  const tests = [];
  compileFunction(body, ['modules'])({
    vitest: { expect, test: (_, run) => tests.push(run) },
    xstate,
    './driven': imported,
  });
  const outcomes = [];
  for (const run of tests) {
    let outcome = 'passed';
    await run({ skip: () => (outcome = 'skipped') }).catch((error) => {
      if (error.name !== 'AssertionError') throw error;
      outcome = `failed: ${error.message}`;
    });
    outcomes.push(outcome);
  }
  return outcomes;
}

/** An adapter, as a user would write it. The chart's host functions are `host.name()`. */
export async function scionAdapter(text) {
  const compiled = await promisify(scion.documentStringToModel)('chart.scxml', text);
  const start = async (host) => {
    const guards = new Proxy({}, { get: (_, name) => () => host.guard(`host.${name}()`) });
    vi.stubGlobal('host', guards);
    const model = await new Promise((resolve, reject) =>
      compiled.prepare((error, made) => (error ? reject(error) : resolve(made)), { host: guards }),
    );
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const chart = new scion.core.Statechart(model, { doSend: (session, event) => session.gen(event) });
    let transitions = 0;
    chart.on('onTransition', () => transitions++);
    chart.start();
    return {
      send(event) {
        transitions = 0;
        chart.gen(event);
        return transitions > 0;
      },
      wait: (milliseconds) => vi.advanceTimersByTime(milliseconds),
      configuration: () => chart.getConfiguration(),
      stop: () => vi.useRealTimers(),
    };
  };
  return { start };
}

/** As `scionAdapter`, for recording logs. */
export function xstateAdapter(config) {
  const start = (host) => {
    const clock = new xstate.SimulatedClock();
    const guards = Object.fromEntries(['paid', 'jammed'].map((name) => [name, () => host.guard(name)]));
    const actors = { brew: xstate.fromCallback(() => {}) };
    const actor = xstate
      .createActor(xstate.createMachine(config).provide({ guards, actors, delays: { COOLING: 1e12 } }), {
        clock,
      })
      .start();
    return {
      send(type) {
        const can = actor.getSnapshot().can({ type });
        actor.send({ type });
        return can;
      },
      wait: (milliseconds) => clock.increment(milliseconds),
      configuration: () => actor.getSnapshot().value,
      stop: () => actor.stop(),
    };
  };
  return { start };
}
