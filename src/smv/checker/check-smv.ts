import { Exhausted } from '../bdd/manager';
import { loadKernel, MAX_BITS, type Bdd } from '../bdd/kernel';
import { bitWidth } from '../encoding/layout';
import { termsOf, type FlatModel, type Property } from '../language/flat-model';
import { readModel } from '../language/read-model';
import { Refusal, Source } from '../language/source';
import { faultOf } from './confirm-trace';
import { Decider } from './decide';
import { explore } from './order-portfolio';
import type { SmvLimits, SmvMessage, SmvOptions, SmvOutcome, SmvReport, SmvVerdict } from './result';
import type { StateSpace } from './state-space';
import { traceOf } from './trace-of';
import type { Walk } from './walk';

const DEFAULT_MEMORY = 2 ** 30;
/** The cheap kinds go first, and traces last, so that a limit costs the fewest verdicts. */
const KINDS = ['INVARSPEC', 'CTLSPEC', 'COMPUTE', 'LTLSPEC'];
const PROGRESS_REPORTS = 50;
const TOO_LARGE = 'The model has too many variables, or a formula is too deep, for the symbolic checker.';

/** Checks every property of an SMV model. docs/smv.md says what is accepted, and what the verdicts mean. */
export async function checkSmv(
  text: string,
  limits: SmvLimits,
  options: SmvOptions = {},
): Promise<SmvOutcome> {
  const source = new Source(text);
  const kernel = await loadKernel();
  const refuse = (message: string, at: number): SmvOutcome => ({
    ok: false,
    refusal: { message, ...source.position(at) },
  });
  try {
    return { ok: true, ...new Check(source, readModel(text), limits, options).run(kernel) };
  } catch (error) {
    if (error instanceof Refusal) return refuse(error.message, error.at);
    if (isStackOverflow(error))
      return refuse('Modules, types or temporal operators are nested too deeply.', 0);
    throw error;
  }
}

/** Firefox has an error class of its own for this. */
function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && /call stack|too much recursion/i.test(error.message);
}

/** Why the work stopped, if a limit stopped it. Any other error is thrown on. */
function reasonFor(error: unknown): string {
  if (isStackOverflow(error)) return TOO_LARGE;
  if (!(error instanceof Exhausted)) throw error;
  return error.resource === 'time'
    ? 'The time limit was reached.'
    : 'The symbolic checker ran out of memory.';
}

interface PendingTrace {
  index: number;
  verdict: 'holds' | 'fails';
  explain: () => Walk;
  held: Bdd[];
}

class Check {
  private readonly verdicts: SmvVerdict[] = [];
  private readonly pendingTraces: PendingTrace[] = [];
  private readonly warnings: SmvMessage[] = [];
  /** Once this is set, nothing further is tried. */
  private stopped?: string;

  constructor(
    private readonly source: Source,
    private readonly model: FlatModel,
    private readonly limits: SmvLimits,
    private readonly options: SmvOptions,
  ) {}

  run(kernel: WebAssembly.Module): SmvReport {
    const { source, model } = this;
    const space = this.explore(kernel);
    const reachableStates = space?.count().toString();
    const noFairInitialState = space ? this.decideAll(space, Number(reachableStates)) : false;
    this.warnOfSurprises(reachableStates === '0', noFairInitialState);
    const properties = model.properties.map(({ kind, span, at, name, instance }, index) => ({
      ...{ kind, text: source.excerpt(span), line: source.position(at).line },
      ...(name && { name: source.excerpt(name) }),
      ...(instance && { instance }),
      ...(this.verdicts[index] ?? { verdict: 'unknown', reason: this.stopped }),
    }));
    return { properties, reachableStates, noFairInitialState, warnings: this.warnings };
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
    if (model.variables.reduce((sum, variable) => sum + bitWidth(variable), 0) > MAX_BITS) {
      this.stopped = TOO_LARGE;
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

  /** Returns whether the temporal properties lack a fair initial state. */
  private decideAll(space: StateSpace, states: number): boolean {
    const { properties } = this.model;
    const decider = new Decider(space, this.source);
    const each = <Item>(activity: string, items: Item[], handle: (item: Item) => void): void =>
      items.forEach((item, done) => {
        if (done % Math.ceil(items.length / PROGRESS_REPORTS) === 0) {
          this.limits.onProgress?.({ activity, fraction: done / items.length, states });
        }
        handle(item);
      });
    const queue = KINDS.flatMap((kind) =>
      [...properties.keys()].filter((index) => properties[index].kind === kind),
    );
    each('Checking properties', queue, (index) => {
      const reason = this.attempt(space, () => this.decide(space, decider, index));
      if (reason) this.verdicts[index] = { verdict: 'unknown', reason };
    });
    each('Finding traces', this.pendingTraces, ({ index, verdict, explain, held }) => {
      const property = properties[index];
      const reason = this.attempt(
        space,
        () => (this.verdicts[index] = this.withTrace(verdict, space, property, explain())),
      );
      if (reason) this.warn(`This property has a verdict but no trace. ${reason}`, property.at);
      space.bdds.release(held);
    });
    return decider.noFairInitialState;
  }

  /** Returns the reason if a limit ends the work. */
  private attempt(space: StateSpace, work: () => void): string | undefined {
    if (this.stopped) return this.stopped;
    try {
      space.bdds.discarding(work);
      return undefined;
    } catch (error) {
      const reason = reasonFor(error);
      // After a lack of memory the diagrams are sound, and the next property may need less.
      if (error instanceof Exhausted && error.resource === 'memory') space.forget();
      else this.stopped = reason;
      return reason;
    }
  }

  private decide({ bdds, errors }: StateSpace, decider: Decider, index: number): void {
    const property = this.model.properties[index];
    const error = errors.inTerms(termsOf(property));
    if (error) {
      this.verdicts[index] = {
        verdict: 'unknown',
        reason: `Line ${this.source.position(error.at).line}: ${error.message}`,
      };
      return;
    }
    const { traces = 'all' } = this.options;
    const held = bdds.hold();
    try {
      const { holds, distance, explain } = decider.decide(property, held);
      const verdict = holds ? 'holds' : 'fails';
      this.verdicts[index] = distance === undefined ? { verdict } : { verdict, distance };
      const isWanted = typeof traces === 'string' ? traces === 'all' : traces.includes(index);
      if (explain && isWanted) this.pendingTraces.push({ index, verdict, explain, held });
    } finally {
      if (this.pendingTraces.at(-1)?.held !== held) bdds.release(held);
    }
  }

  private withTrace(
    verdict: 'holds' | 'fails',
    space: StateSpace,
    property: Property,
    walk: Walk,
  ): SmvVerdict {
    const { variables } = this.model;
    const steps = walk.steps.map((bits) =>
      variables.map((variable) => space.compiler.layout.decode(variable, bits)),
    );
    const path = { steps, loopStart: walk.loopStart };
    const fault = faultOf(this.model, property, path);
    if (fault)
      return {
        verdict: 'unknown',
        reason: `The symbolic checker found a wrong trace (${fault}). Please report this.`,
      };
    return { verdict, trace: traceOf(variables, path, walk.impossible) };
  }
}
