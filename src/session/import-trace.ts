import { explicitEngine } from '../engines/explicit/explicit-engine';
import { runFromNusmvTrace } from '../engines/nusmv/engine';
import { readNusmvTraces } from '../engines/nusmv/traces';
import { faultOf } from '../smv/checker/confirm-trace';
import type { SmvTrace } from '../smv/checker/result';
import type { FlatModel, Property } from '../smv/language/flat-model';
import type { Value, Variable } from '../smv/language/term';
import { refuse, type Outcome } from '../source/diagnostic';
import { narrate } from '../trace/narrate';
import { replayRun } from '../trace/replay';
import type { Trace } from '../trace/trace';
import { Portfolio } from '../engines/portfolio';
import type { Subject } from '../checks/subject';
import { readSmv, type SmvSource } from './smv-source';
import { tableTrace } from './smv-trace';
import { poseForTranslation } from './translate';

/** Asks nothing of a path but that it is one. */
const ANY_PATH: Property = {
  kind: 'CTLSPEC',
  formula: { op: 'and', operands: [], at: 0, end: 0 },
  at: 0,
  span: { at: 0, end: 0 },
};

/** For an input where the path ends. */
function anyValue({ type, values }: Variable): Value {
  return values?.[0] ?? (type.kind === 'integer' ? type.low : type.kind === 'word' ? 0n : false);
}

function isPathOf(model: FlatModel, { stateVariables, inputVariables, steps, loopStart }: SmvTrace): boolean {
  const columns = new Map([...stateVariables, ...inputVariables].map((name, column) => [name, column]));
  if (model.variables.some(({ name, role }) => role !== 'input' && !columns.has(name))) return false;
  const values = steps.map(({ state, input = [] }) => {
    const row = [...state, ...input];
    return model.variables.map((variable) => {
      const value = row.at(columns.get(variable.name) ?? row.length) ?? anyValue(variable);
      const word = variable.type.kind === 'word' && /^(-?)0[su]d\d+_(\d+)$/.exec(String(value));
      return word ? BigInt(word[1] + word[2]) : value;
    });
  });
  return faultOf(model, ANY_PATH, { steps: values, loopStart }) === undefined;
}

/** The trace may be of the SMV with these properties, or of the one with none. */
async function replayed(
  subject: Subject,
  properties: string[],
  traces: SmvTrace[],
): Promise<Trace | undefined> {
  const portfolio = new Portfolio({ loadEngine: async () => explicitEngine }, 'explicit');
  for (const texts of properties.length > 0 ? [properties, []] : [[]]) {
    const posing = await poseForTranslation(subject, texts, 'smv', portfolio);
    if (!posing.ok) continue;
    const { exploration, system, labelled, modelRun } = posing.value;
    for (const trace of traces) {
      const run = runFromNusmvTrace(
        system,
        labelled.map(({ question }) => question),
        trace,
      );
      const replay = run && replayRun(exploration.lowered.system, modelRun(run));
      if (replay?.ok) return narrate(exploration.lowered, exploration.loweringOptions, replay.replay);
    }
  }
  return undefined;
}

/** The first trace in NuSMV's output that is a run of the open model. */
export async function importTrace(
  source: Subject | SmvSource,
  properties: string[],
  text: string,
  fileName: string,
): Promise<Outcome<Trace>> {
  const traces = readNusmvTraces(text);
  if (traces.length === 0) return refuse('no-trace', `${fileName} holds no NuSMV trace.`);
  let trace: Trace | undefined;
  if ('model' in source) trace = await replayed(source, properties, traces);
  else {
    const model = readSmv(source);
    if (!model.ok) return model;
    const path = traces.find((candidate) => isPathOf(model.value, candidate));
    trace = path && tableTrace(path);
  }
  if (trace) return { ok: true, value: trace, diagnostics: [] };
  return refuse(
    'foreign-trace',
    `The trace in ${fileName} is no run of the open model. Run NuSMV on the SMV of this model as it is now, with the same properties and settings.`,
  );
}
