import { timeText, type ObjectSnapshot, type Trace, type TraceStep } from '../index';
import { statesText } from './run-script';

export interface Watch {
  name: string;
  /** One for each step. */
  values: string[];
}

export interface StepColumn {
  kind: 'summary' | 'time' | 'signals' | 'state' | 'queue' | 'attribute' | 'watch';
  /** The object's name, where there are several objects. */
  object?: string;
  title: string;
  /** One for each step. */
  values: string[];
}

export function signalsOf({ markMeanings }: TraceStep, kind: 'sent' | 'received'): string[] {
  return markMeanings.flatMap((markMeaning) => {
    if (markMeaning.kind !== kind) return [];
    return markMeaning.values.length > 0
      ? `${markMeaning.event}(${markMeaning.values.join(', ')})`
      : markMeaning.event;
  });
}

/** Whether the step changed a value that lasts. */
export function isChanged({ kind, values }: StepColumn, step: number): boolean {
  return !['summary', 'time', 'signals'].includes(kind) && step > 0 && values[step] !== values[step - 1];
}

export function isConstant({ kind, values }: StepColumn): boolean {
  return kind === 'attribute' && values.every((value) => value === values[0]);
}

function objectColumns({ steps }: Trace, index: number): StepColumn[] {
  const snapshots = steps.map(({ objects }): ObjectSnapshot | undefined => objects[index]);
  const object = steps[0].objects.length > 1 ? steps[0].objects[index].name : undefined;
  const attributes = new Map<string, string[]>();
  snapshots.forEach((snapshot, step) => {
    for (const { name, value } of snapshot?.attributes ?? []) {
      if (!attributes.has(name)) attributes.set(name, new Array<string>(steps.length).fill(''));
      attributes.get(name)![step] = value;
    }
  });
  return [
    {
      kind: 'state',
      object,
      title: 'State',
      values: snapshots.map((each) => (each ? statesText(each) : '')),
    },
    { kind: 'queue', object, title: 'Queue', values: snapshots.map((each) => each?.queue.join(', ') ?? '') },
    ...[...attributes].map(([title, values]): StepColumn => ({ kind: 'attribute', object, title, values })),
  ];
}

/** The columns of the table of steps, without those that are empty throughout. */
export function stepColumns(trace: Trace): StepColumn[] {
  const { steps } = trace;
  const signals = (kind: 'sent' | 'received'): string[] =>
    steps.map((step) => signalsOf(step, kind).join(', '));
  const columns: StepColumn[] = [
    { kind: 'summary', title: 'What happens', values: steps.map(({ summary }) => summary) },
    { kind: 'time', title: 'Time', values: steps.map((_, step) => timeText(trace, step) ?? '') },
    { kind: 'signals', title: 'Received', values: signals('received') },
    { kind: 'signals', title: 'Sent', values: signals('sent') },
    ...(steps[0]?.objects ?? []).flatMap((_, index) => objectColumns(trace, index)),
  ];
  return columns.filter(({ values }) => values.some(Boolean));
}

/** Watches stand right after the summary, where they are seen without scrolling. */
export function withWatches(columns: StepColumn[], watches: Watch[]): StepColumn[] {
  const added = watches.map(({ name, values }): StepColumn => ({ kind: 'watch', title: name, values }));
  return columns.toSpliced(columns[0]?.kind === 'summary' ? 1 : 0, 0, ...added);
}

export function columnName({ object, title }: StepColumn): string {
  return object ? `${object}: ${title}` : title;
}

/** What to say of a step beside its values: its part in the loop, and what it assumes. */
export function remarksOf({ steps, loopStart }: Trace, step: number): string[] {
  return [
    ...(step === loopStart ? ['The loop starts here.'] : []),
    ...(loopStart !== undefined && step === steps.length - 1
      ? [`This is step ${loopStart} again, and so on for ever.`]
      : []),
    ...steps[step].assumptions.map((text) => `Assumed: ${text}`),
  ];
}
