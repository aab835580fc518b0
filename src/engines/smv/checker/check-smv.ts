import type { EngineLimits } from '../../engine';
import { Exhausted } from '../diagrams/diagrams';
import { loadKernel, MAX_BITS } from '../diagrams/kernel';
import { bitWidth } from '../encoding/layout';
import { termsOf, type FlatModel, type Property } from '../language/flat-model';
import { readModel } from '../language/read-model';
import { Refusal, Source } from '../language/source';
import type { Value, Variable } from '../language/term';
import { faultOf } from './confirm-trace';
import { Decider } from './decide';
import { explore } from './race';
import type { SmvMessage, SmvOptions, SmvOutcome, SmvReport, SmvValue, SmvVerdict } from './result';
import type { StateSpace } from './state-space';
import type { Walk } from './walk';

const DEFAULT_MEMORY = 2 ** 30;
/** The cheap kinds go first, so that a limit costs the fewest verdicts. */
const KINDS = ['INVARSPEC', 'CTLSPEC', 'LTLSPEC'];

/** Checks every property of an SMV model. docs/smv.md says what is accepted, and what the verdicts mean. */
export async function checkSmv(
  text: string,
  limits: EngineLimits,
  options: SmvOptions = {},
): Promise<SmvOutcome> {
  const source = new Source(text);
  const kernel = await loadKernel();
  try {
    return { ok: true, ...new Check(source, readModel(text), limits, options).run(kernel) };
  } catch (error) {
    if (error instanceof Refusal)
      return { ok: false, refusal: { message: error.message, ...source.position(error.at) } };
    if (!isStackOverflow(error)) throw error;
    return {
      ok: false,
      refusal: { message: 'Modules, types or temporal operators are nested too deeply.', line: 1, column: 1 },
    };
  }
}

/** Firefox has an error class of its own for this. */
function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && /call stack|too much recursion/i.test(error.message);
}

/** Why the work stopped, if a limit stopped it. Any other error is thrown on. */
function reasonFor(error: unknown): string {
  if (isStackOverflow(error))
    return 'The model has too many variables, or a formula is too deep, for the symbolic checker.';
  if (!(error instanceof Exhausted)) throw error;
  return error.resource === 'time'
    ? 'The time limit was reached.'
    : 'The symbolic checker ran out of memory.';
}

function spell(value: Value, { type }: Variable): SmvValue {
  if (typeof value !== 'bigint' || type.kind !== 'word') return value as SmvValue;
  return `${value < 0 ? '-' : ''}0${type.signed ? 's' : 'u'}d${type.width}_${value < 0 ? -value : value}`;
}

class Check {
  private readonly warnings: SmvMessage[] = [];
  /** Once this is set, no further property is tried. */
  private stopped?: string;

  constructor(
    private readonly source: Source,
    private readonly model: FlatModel,
    private readonly limits: EngineLimits,
    private readonly options: SmvOptions,
  ) {}

  run(kernel: WebAssembly.Module): SmvReport {
    const { source, model, limits } = this;
    const { properties } = model;
    const space = this.explore(kernel);
    const decider = space && new Decider(space, source);
    const reachableStates = space?.count().toString();
    const verdicts: SmvVerdict[] = [];
    const queue = KINDS.flatMap((kind) =>
      [...properties.keys()].filter((index) => properties[index].kind === kind),
    );
    for (const [done, index] of queue.entries()) {
      if (done % Math.ceil(queue.length / 50) === 0) {
        limits.onProgress?.({
          activity: 'Checking properties',
          fraction: done / queue.length,
          states: Number(reachableStates ?? 0),
        });
      }
      verdicts[index] =
        decider && !this.stopped
          ? this.verdict(space, decider, index)
          : { verdict: 'unknown', reason: this.stopped! };
    }
    const noFairInitialState = decider?.noFairInitialState ?? false;
    this.warnOfSurprises(reachableStates === '0', noFairInitialState);
    return {
      properties: properties.map(({ kind, span, at, name, instance }, index) => ({
        ...{ kind, text: source.excerpt(span), line: source.position(at).line },
        ...(name && { name: source.excerpt(name) }),
        ...(instance && { instance }),
        ...verdicts[index],
      })),
      reachableStates,
      noFairInitialState,
      warnings: this.warnings,
    };
  }

  private warn(message: string, at: number): void {
    this.warnings.push({ message, ...this.source.position(at) });
  }

  private warnOfSurprises(isEmpty: boolean, noFairInitialState: boolean): void {
    const { properties, compassion } = this.model;
    const ctl = properties.find(({ kind }) => kind === 'CTLSPEC');
    if (ctl && compassion.length > 0) this.warn('CTL properties ignore COMPASSION.', ctl.at);
    if (isEmpty) {
      this.warn('The model has no initial state, so every property holds and proves nothing.', 0);
    } else if (noFairInitialState) {
      const { at } = properties.find(({ kind }) => kind !== 'INVARSPEC')!;
      this.warn(
        'No infinite fair path starts in an initial state, so temporal properties hold and prove nothing.',
        at,
      );
    }
  }

  private explore(kernel: WebAssembly.Module): StateSpace | undefined {
    const { model, limits, options } = this;
    // The other half is left for the booleans of tableaux.
    if (model.variables.reduce((sum, variable) => sum + bitWidth(variable), 0) > MAX_BITS / 2) {
      this.stopped = `The model's variables have over ${MAX_BITS / 2} bits, too many for the symbolic checker.`;
      return undefined;
    }
    limits.onProgress?.({ activity: 'Finding the reachable states' });
    try {
      const memoryBytes = limits.memoryBytes ?? DEFAULT_MEMORY;
      return explore(kernel, model, { deadline: limits.deadline, memoryBytes, stress: options.stress });
    } catch (error) {
      this.stopped = reasonFor(error);
      return undefined;
    }
  }

  private verdict(space: StateSpace, decider: Decider, index: number): SmvVerdict {
    const property = this.model.properties[index];
    const { traces = 'all' } = this.options;
    let verdict: 'holds' | 'fails' | undefined;
    try {
      return space.diagrams.withHeld((held): SmvVerdict => {
        const error = space.errors.inTerms(termsOf(property));
        if (error)
          return {
            verdict: 'unknown',
            reason: `Line ${this.source.position(error.at).line}: ${error.message}`,
          };
        const { holds, explain } = decider.decide(property, held);
        verdict = holds ? 'holds' : 'fails';
        const isWanted = typeof traces === 'string' ? traces === 'all' : traces.includes(index);
        return explain && isWanted ? this.withTrace(verdict, space, property, explain()) : { verdict };
      });
    } catch (error) {
      const reason = reasonFor(error);
      // After a lack of memory the diagrams are sound, and the next property may need less.
      if (error instanceof Exhausted && error.resource === 'memory') space.compiler.forget();
      else this.stopped = reason;
      if (!verdict) return { verdict: 'unknown', reason };
      this.warn(`This property has a verdict but no trace. ${reason}`, property.at);
      return { verdict };
    }
  }

  private withTrace(
    verdict: 'holds' | 'fails',
    space: StateSpace,
    property: Property,
    walk: Walk,
  ): SmvVerdict {
    const { variables } = this.model;
    const { loopStart, impossible } = walk;
    const steps = walk.steps.map((bits) =>
      variables.map((variable) => space.compiler.layout.decode(variable, bits)),
    );
    const fault = faultOf(this.model, property, { steps, loopStart });
    if (fault)
      return {
        verdict: 'unknown',
        reason: `The symbolic checker found a wrong trace (${fault}). Please report this.`,
      };
    const state = variables.filter(({ role }) => role !== 'input');
    const inputs = variables.filter(({ role }) => role === 'input');
    const project = (step: Value[], chosen: Variable[]): SmvValue[] =>
      chosen.map((each) => spell(step[each.index], each));
    const trace = {
      stateVariables: state.map(({ name }) => name),
      inputVariables: inputs.map(({ name }) => name),
      steps: steps.map((step, index) => ({
        state: project(step, state),
        ...((index + 1 < steps.length || loopStart !== undefined) && { input: project(step, inputs) }),
      })),
      ...(loopStart !== undefined && { loopStart }),
      ...(impossible && { impossible }),
    };
    return { verdict, trace };
  }
}
