import type { EngineLimits } from '../engine';
import type { SmvOptions, SmvOutcome, SmvProperty, SmvTrace, SmvVerdict } from '../../smv/checker/result';
import { readModel } from '../../smv/language/read-model';
import { Refusal, Source } from '../../smv/language/source';
import {
  type ListedProperty,
  type PrintedVerdict,
  readComplaint,
  readListing,
  readStateCount,
  readVerdicts,
} from './output';
import type { NusmvOutput, NusmvRunner } from './runner';

/** The line of a property that only NuSMV could read. */
export const UNKNOWN_LINE = 0;
const OUT_OF_TIME = 'NuSMV reached the time limit.';

interface Declared {
  properties: SmvProperty[];
  variables: Set<string>;
}

/** NuSMV prints neither lines nor the author's text, so those come from our own reader, if it takes the file. */
function readDeclared(text: string): Declared | undefined {
  try {
    const source = new Source(text);
    const { properties, variables } = readModel(text);
    return {
      properties: properties
        .filter(({ kind }) => kind !== 'COMPUTE')
        .map(({ kind, at, span, name, instance }) => ({
          kind,
          text: source.excerpt(span),
          line: source.position(at).line,
          name: name && source.excerpt(name),
          instance,
        })),
      variables: new Set(variables.map(({ name }) => name)),
    };
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Returns a function that hands out the items with each key, in their order. */
function dispenser<Item>(items: Item[], keyOf: (item: Item) => string): (key: string) => Item | undefined {
  const queues = new Map<string, Item[]>();
  for (const item of items.toReversed()) {
    const key = keyOf(item);
    if (!queues.get(key)?.push(item)) queues.set(key, [item]);
  }
  return (key) => queues.get(key)?.pop();
}

function groupOf({ kind, instance, name }: SmvProperty | ListedProperty): string {
  // A named property inside an instance is listed with the instance's path before its name.
  return `${kind} ${instance ?? ''} ${name?.split('.').at(-1) ?? ''}`;
}

function withOnly(variables: Set<string>, trace: SmvTrace): SmvTrace {
  const [state, input] = [trace.stateVariables, trace.inputVariables].map(
    (names) =>
      <Value>(row: Value[]): Value[] =>
        row.filter((_, column) => variables.has(names[column])),
  );
  return {
    ...trace,
    stateVariables: state(trace.stateVariables),
    inputVariables: input(trace.inputVariables),
    steps: trace.steps.map((step) => ({
      state: state(step.state),
      ...(step.input && { input: input(step.input) }),
    })),
  };
}

function printedVerdicts(output: NusmvOutput): PrintedVerdict[] {
  const verdicts = readVerdicts(output.stdout);
  // The last trace may have been cut off.
  return output.ending !== 'done' && verdicts.at(-1)?.holds === false ? verdicts.slice(0, -1) : verdicts;
}

/** Checks SMV text with the user's NuSMV. COMPUTE and PSL properties are left out. */
export async function checkSmvWithNusmv(
  run: NusmvRunner,
  text: string,
  limits: EngineLimits,
  options: SmvOptions = {},
): Promise<SmvOutcome> {
  limits.onProgress?.({ activity: 'Running NuSMV' });
  const noTraces = options.traces === 'none' || options.traces?.length === 0;
  let listing: NusmvOutput;
  let output: NusmvOutput;
  try {
    listing = await run(['-lp'], text, limits.deadline);
    const flags = ['-ic', '-ips', ...(limits.countNotNeeded ? [] : ['-r']), ...(noTraces ? ['-dcx'] : [])];
    output = listing.ending === 'done' ? await run(flags, text, limits.deadline) : { ...listing, stdout: '' };
  } catch (error) {
    return unanswered(text, `NuSMV could not be started: ${(error as Error).message}.`);
  }
  const verdicts = printedVerdicts(output);
  const complaint = readComplaint(output.stderr);
  if (output.ending === 'failed' && verdicts.length === 0 && /\bline \d+/.test(output.stderr))
    return { ok: false, refusal: complaint };
  const reason = {
    done: 'NuSMV printed no verdict for this property.',
    failed: complaint.message,
    time: OUT_OF_TIME,
  }[output.ending];
  if (listing.ending !== 'done') return unanswered(text, reason);

  const declared = readDeclared(text);
  const nextVerdict = dispenser(verdicts, ({ isInvariant, text }) => `${isInvariant} ${text}`);
  const listed = readListing(listing.stdout).map((property): ListedProperty & { result: SmvVerdict } => {
    const printed = nextVerdict(`${property.kind === 'INVARSPEC'} ${property.text}`);
    if (!printed) return { ...property, result: { verdict: 'unknown', reason } };
    const trace = printed.trace && declared ? withOnly(declared.variables, printed.trace) : printed.trace;
    return { ...property, result: { verdict: printed.holds ? 'holds' : 'fails', ...(trace && { trace }) } };
  });
  const nextListed = dispenser(listed, groupOf);
  return {
    ok: true,
    properties:
      declared?.properties.map((property) => ({
        ...property,
        ...(nextListed(groupOf(property))?.result ?? { verdict: 'unknown', reason }),
      })) ?? listed.map(({ result, ...property }) => ({ ...property, line: UNKNOWN_LINE, ...result })),
    reachableStates: readStateCount(output.stdout),
    noFairInitialState: /of the finite state machine is empty/.test(output.stderr),
    warnings: [],
  };
}

function unanswered(text: string, reason: string): SmvOutcome {
  const properties = readDeclared(text)?.properties.map((property) => ({
    ...property,
    verdict: 'unknown' as const,
    reason,
  }));
  if (!properties) return { ok: false, refusal: { message: reason, line: 1, column: 1 } };
  return { ok: true, properties, noFairInitialState: false, warnings: [] };
}
