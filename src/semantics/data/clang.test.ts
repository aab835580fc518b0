// Clang is the oracle for C: what it computes must be a run of the System, and with no assumption the only one.
import { commands } from '@yowasp/clang';
import { expect, test } from 'vitest';
import { runClang } from '../../engines/spin/clang';
import { Random } from '../../engines/testing/random';
import { defaultSettings } from '../../model/settings';
import { lower } from '../lower';
import { single } from '../testing/machines';
import { NAMES, PRELUDE, randomC } from '../testing/random-c';
import { compareWithRealRun, seeds } from '../testing/real-runs';

const MODES = ['OFF', 'ON', 'AUTO'];

/** Each program as a function, which gives the value of a variable by its index, or else that of the guard. */
async function compiled(programs) {
  const functions = programs.map(({ variables, effect, guard }, index) => {
    const declarations = variables.map(({ name, type, value }) => `${type} ${name} = ${value};`);
    const results = NAMES.map((name, position) => `if (asked == ${position}) return ${name};`);
    return `double run${index}(int asked) { ${declarations.join(' ')} ${effect} ${results.join(' ')} return ${guard} ? 1 : 0; }`;
  });
  const flags = ['-std=c23', '-w', '-fwrapv', '-nostdlib', '-Wl,--no-entry', '-Wl,--export-all'];
  const binary = await runClang(commands.clang, [...flags, 'all.c'], {
    'all.c': [PRELUDE, ...functions].join('\n'),
  });
  return (await WebAssembly.instantiate(binary)).instance.exports;
}

function modelOf({ variables, effect, guard }, random) {
  // The event that never comes keeps the lowering from knowing the values.
  const blur = random
    .some(variables, 0.6)
    .map(({ name, type }) => (type === 'Mode' ? `${name} = ON;` : `${name} = ${name} + 1;`));
  const data = Object.fromEntries(variables.map(({ name, type, value }) => [name, `${type} = ${value}`]));
  const model = single('start done yes', ['start -> done: go', 'done -> yes: test', 'start: never'], {
    data,
  });
  const [go, asks, never] = model.behaviours[0].transitions;
  go.effect = [{ kind: 'code', code: { text: effect, language: 'C' } }];
  asks.guard = { text: guard, language: 'C' };
  never.effect = [{ kind: 'code', code: { text: blur.join(' '), language: 'C' } }];
  return { ...model, enumerations: [{ id: 'Mode', name: 'Mode', literals: MODES }] };
}

test('random C goes as Clang compiles it', { timeout: 0 }, async () => {
  const programs = seeds(60).map((seed) => ({ seed, ...randomC(new Random(seed)) }));
  const functions = await compiled(programs);
  const tally = { exact: 0, included: 0, excused: 0, trapped: 0 };
  const faults = [];
  for (const [index, program] of programs.entries()) {
    let values;
    try {
      values = [0, 1, 2, 3].map(functions[`run${index}`]);
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      tally.trapped++;
      continue;
    }
    const shown = program.variables.map(({ name, type }, position) => [
      name,
      type === 'Mode' ? MODES[values[position]] : type === 'bool' ? values[position] !== 0 : values[position],
    ]);
    // A trace shows the far end of an unsigned type by order alone.
    const data = Object.fromEntries(shown.filter(([, value]) => !(value > 2 ** 31)));
    const lowered = lower(modelOf(program, new Random(program.seed)), defaultSettings(), {
      mentions: ['10000', ...NAMES],
    });
    const { outcome, detail } = compareWithRealRun(lowered, [
      { configuration: ['start'] },
      { input: { event: 'go' }, configuration: ['done'], data },
      { input: { event: 'test' }, configuration: [values[3] ? 'yes' : 'done'] },
    ]);
    if (outcome in tally) tally[outcome]++;
    else faults.push(`${outcome}: ${detail}\n${JSON.stringify(program)}`);
  }
  expect(faults).toEqual([]);
  expect(tally.exact).toBeGreaterThan(programs.length * 0.7);
  if (process.env.SEEDS) console.log(tally);
});
