import type { System, Timer } from '../../../system/system';
import type { Term } from '../../../system/term';

/** What the search looks out for. */
export interface Watches {
  /** Whether every step is kept, and not only the states that it leads to. */
  keepsGraph: boolean;
  /** The first state that breaks each is noted. */
  invariants: Term[];
  /** The first step that passes each is noted. */
  marks: number[];
  /** Each state keeps a bit for each: the term is true there, or a step from there passes one of the marks. */
  labels: { term: Term; marks: number[] }[];
  /**
   * For a search in time. A state's steps are then emitted one timer at a time, are numbered through the whole search,
   * and tell which timers they start.
   */
  timers?: Timer[];
}

/** Where a variable's distance from its least value lies in a packed state. */
export interface Field {
  word: number;
  shift: number;
  mask: number;
}

/** Addresses of the words that the compiled code and its host share. */
export const REGISTER = {
  stateCount: 0,
  /** The next state to expand. */
  cursor: 4,
  /** The state being expanded, and how many steps it has had. */
  source: 8,
  ordinal: 12,
  batchSize: 16,
  table: 20,
  tableMask: 24,
  /** While it is set, unknown states are not added. */
  lookUpOnly: 28,
  choicesMade: 32,
  choicesGiven: 36,
  /** Set by a command that is not optional. */
  busy: 40,
  sink: 44,
  /** In a search in time: the timer whose commands run, and whether an urgent command is enabled. */
  firing: 48,
  urgent: 52,
} as const;
const REGISTER_BYTES = 64;

/** The source of the initial steps, and the target of a step whose state is not stored. */
export const NO_STATE = -1;

/** Stands for the commands that fire no timer. */
export const NO_TIMER = -1;

export const BATCH_CAPACITY = 256;
/** Byte offsets in a step of the batch. `target` holds the state's hash until the state has been looked up. The timers that it starts follow its words. */
export const STEP = { target: 0, source: 4, command: 8, words: 12 } as const;
/** Byte offsets in a stored state. Its labels follow its words. */
export const STATE = { parent: 0, words: 4 } as const;

export interface Layout {
  /** Undefined for a scratch variable. */
  fields: (Field | undefined)[];
  words: number;
  labelWords: number;
  timerWords: number;
  /** For each word, the bits that pulses occupy and the value that they have when the pulses are 0. */
  pulseBits: number[];
  restingPulses: number[];
  stepBytes: number;
  stateBytes: number;
  /** The rest are addresses. Guards read `current`, and bodies change `next`. */
  current: number;
  next: number;
  /** A word for each variable. */
  scratch: number;
  labels: number;
  enabledCommands: number;
  /** A bit for each timer: it runs, an enabled command would fire it, the step under way has started it. */
  runningTimers: number;
  bindingTimers: number;
  startedTimers: number;
  /** A bit for each invariant that no state has broken. */
  unbroken: number;
  breakers: number;
  /** Two words for each mark: 1 + the ordinal of the first step that passed it, and that step's source. */
  passes: number;
  /** Two words for each choice of the running step: its value and its greatest value. */
  choices: number;
  batch: number;
  states: number;
}

export function wordsFor(bits: number): number {
  return Math.ceil(bits / 32);
}

/** First fit, so that no field straddles two words. */
function packFields(system: System): { fields: (Field | undefined)[]; words: number } {
  const used = [0];
  let firstOpen = 0;
  const fields = system.variables.map(({ min, max, lifetime }): Field | undefined => {
    if (lifetime === 'scratch') return undefined;
    const bits = 32 - Math.clz32(max - min);
    if (bits === 0) return { word: 0, shift: 0, mask: 0 };
    while (used[firstOpen] === 32) firstOpen++;
    let word = firstOpen;
    while (word < used.length && used[word] + bits > 32) word++;
    const shift = used[word] ?? 0;
    used[word] = shift + bits;
    return { word, shift, mask: -1 >>> (32 - bits) };
  });
  return { fields, words: used.length };
}

export function layOut(system: System, watches: Watches, mostChoices: number): Layout {
  const { fields, words } = packFields(system);
  const pulseBits = new Array<number>(words).fill(0);
  const restingPulses = [...pulseBits];
  system.variables.forEach(({ lifetime, min }, variable) => {
    if (lifetime !== 'pulse') return;
    const { word, shift, mask } = fields[variable]!;
    pulseBits[word] |= mask << shift;
    restingPulses[word] |= -min << shift;
  });
  const labelWords = wordsFor(watches.labels.length);
  const timerWords = wordsFor(watches.timers?.length ?? 0);
  const stepBytes = STEP.words + 4 * (words + timerWords);
  let end = REGISTER_BYTES;
  const reserve = (count: number): number => (end += 4 * count) - 4 * count;
  return {
    fields,
    words,
    labelWords,
    timerWords,
    pulseBits,
    restingPulses,
    stepBytes,
    stateBytes: STATE.words + 4 * (words + labelWords),
    current: reserve(words),
    next: reserve(words),
    scratch: reserve(system.variables.length),
    labels: reserve(labelWords),
    enabledCommands: reserve(wordsFor(system.commands.length)),
    runningTimers: reserve(timerWords),
    bindingTimers: reserve(timerWords),
    startedTimers: reserve(timerWords),
    unbroken: reserve(wordsFor(watches.invariants.length)),
    breakers: reserve(watches.invariants.length),
    passes: reserve(2 * system.marks.length),
    choices: reserve(2 * mostChoices),
    batch: reserve((BATCH_CAPACITY * stepBytes) / 4),
    states: end,
  };
}

/** The words in which these bits lie, each with its mask. */
export function masksOf(bits: Iterable<number>): [word: number, mask: number][] {
  const masks = new Map<number, number>();
  for (const bit of bits) masks.set(bit >>> 5, (masks.get(bit >>> 5) ?? 0) | (1 << bit));
  return [...masks];
}
