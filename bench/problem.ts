import { deadlockQuestion } from '../src/checks/deadlock';
import { readNamedProperty } from '../src/checks/properties';
import { readModelNow } from '../src/formats/testing/read-now';
import type { Outcome } from '../src/source/diagnostic';
import type { Model } from '../src/model/model';
import { defaultSettings } from '../src/model/settings';
import { PropertyCompiler } from '../src/properties/compile';
import { mentionsOf } from '../src/properties/resolve';
import { lower } from '../src/semantics/lower';
import type { Question } from '../src/system/question';
import type { System } from '../src/system/system';
import { withoutTimers } from '../src/system/time/timers';
import type { Benchmark, ModelFile } from './models/families';

/** What is asked: no deadlock, the benchmark's response property, or that its two conditions exclude each other. */
export type Asked = 'deadlock' | 'ctl' | 'ltl' | 'exclusion';

export interface Problem {
  system: System;
  questions: Question[];
}

function valueOf<Value>(outcome: Outcome<Value>): Value {
  if (!outcome.ok) throw new Error(outcome.diagnostics.map(({ message }) => message).join('\n'));
  return outcome.value;
}

export function readBenchmark({ name, text }: ModelFile): Model {
  return valueOf(readModelNow([{ name, bytes: new TextEncoder().encode(text) }]));
}

/** Lowers the model and states the questions as `check` does. */
export function problemOf(benchmark: Benchmark, asked: Asked[], model = readBenchmark(benchmark)): Problem {
  const { request, answer } = benchmark;
  const texts = {
    ctl: `AG (${request} -> AF ${answer})`,
    ltl: `G (${request} -> F ${answer})`,
    exclusion: `!(${request} && ${answer})`,
  };
  const wanted = asked.flatMap((kind) => (kind === 'deadlock' ? [] : [texts[kind]]));
  const settings = defaultSettings();
  // A silent environment would refute each response property at once.
  settings.environment.mayStaySilent = false;
  const lowered = lower(model, settings, { mentions: mentionsOf(wanted) });
  const properties = wanted.map((text) => valueOf(readNamedProperty(lowered, text)).property);
  const compiler = new PropertyCompiler(lowered, properties, []);
  const deadlock = asked.includes('deadlock') ? [deadlockQuestion(lowered)] : [];
  return {
    // Only TChecker has clocks. The other peers and our engines beside them search the model without durations.
    system: asked.includes('exclusion') ? compiler.system : withoutTimers(compiler.system),
    questions: [...deadlock, ...properties.map((property) => compiler.question(property))],
  };
}
