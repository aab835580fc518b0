import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import { parseDuration } from '../code/duration';
import { nameOfType } from '../model/xstate';
import { refuse, type Outcome } from '../source/diagnostic';

/** A log is read in pieces, and more than once. */
export type LogFile = { name: string } & (
  { bytes: Uint8Array } | { open(): AsyncIterable<Uint8Array> | Iterable<Uint8Array> }
);

/** What a line says, apart from its time. */
export interface Observation {
  /** Equal for lines that say the same. */
  key: string;
  event?: string;
  object?: string;
  arguments: string[];
  /** As JSON: the arguments, or else those fields of the event's data that the model speaks of. */
  data?: string;
  /** Each is active after the event. */
  states: string[];
}

export interface Entry {
  /** From 1. */
  line: number;
  says: Observation;
  /** In milliseconds: since the start, or since 1970 from DATES_BEGIN on. */
  time?: number;
}

/** September 2001. No run lasts so long, so a later time is a date. */
export const DATES_BEGIN = 1e12;
const PIECE_BYTES = 65_536;
const MAX_LINE_LENGTH = 1_000_000;
const MAX_REMEMBERED_LINES = 10_000;
const MAX_REMEMBERED_LENGTH = 300;
const TIME_FIELD = /"time(?:stamp)?": ?(?:"([^"\\]*)"|((?:0|[1-9]\d*)(?:\.\d+)?)(?=[ ,}]))/;
const DATE = /^\d{4}-\d\d-\d\dT\d\d:\d\d\S*$/;
const LEADING_TIME = /^(\d{4}-\d\d-\d\dT\d\d:\d\d\S*|\d+(?:\.\d+)?(?:ms|s|min|h))\s+/;

/** A line that cannot be read. */
export class BadLine extends Error {}

function timeOf(given: unknown): number {
  const text = typeof given === 'string' ? given : '';
  const time = typeof given === 'number' ? given : DATE.test(text) ? Date.parse(text) : parseDuration(text);
  if (time !== undefined && time >= 0 && time < 9e12) return time;
  throw new BadLine(
    `${JSON.stringify(given)} is no time. Give milliseconds, a duration such as "1.5s", or an ISO 8601 date.`,
  );
}

/** A name, a list, or XState's nested value, of which each leaf gives a path. */
function statesOf(given: unknown, depth = 0): string[] {
  if (typeof given === 'string') return [given];
  if (typeof given !== 'object' || given === null || depth > 100)
    throw new BadLine('"state" must be a name, a list of names, or the value of an XState snapshot.');
  if (Array.isArray(given)) return given.flatMap((each) => statesOf(each, depth + 1));
  return Object.entries(given).flatMap(([name, inner]) => {
    const leaves = statesOf(inner, depth + 1);
    return leaves.length > 0 ? leaves.map((leaf) => `${name}.${leaf}`) : name;
  });
}

function observation(
  type: string | undefined,
  object: string | undefined,
  values: string[],
  states: string[],
  payload?: string,
): Observation {
  const event = type === undefined || type === 'xstate.init' ? undefined : nameOfType(type);
  const data = values.length > 0 ? JSON.stringify(values) : payload;
  const isBare = event !== undefined && object === undefined && data === undefined && states.length === 0;
  const key = isBare ? ` ${event}` : JSON.stringify([event, object, data, states]);
  return { key, event, object, arguments: values, data, states };
}

const LINE_FIELDS = [
  'object',
  'arguments',
  'args',
  'data',
  'state',
  'states',
  'configuration',
  'time',
  'timestamp',
];

type Fields = Record<string, unknown>;

/** Other fields, such as ids, would only make each line another. */
function payloadOf(data: unknown, words: Set<string>): string | undefined {
  if (data === undefined || Array.isArray(data)) return undefined;
  if (typeof data !== 'object' || data === null) return JSON.stringify(data);
  const read = Object.entries(data).filter(([name]) => words.has(name));
  return read.length > 0 ? JSON.stringify(Object.fromEntries(read)) : undefined;
}

function jsonLine(text: string, words: Set<string>): Omit<Entry, 'line'> {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    throw new BadLine('This line is no whole JSON value. In JSON Lines, each entry stands on one line.');
  }
  if (Array.isArray(parsed)) throw new BadLine('This is a JSON list. Write each entry on a line of its own.');
  const fields = typeof parsed === 'string' ? { event: parsed } : (parsed as Fields);
  const named = fields.event ?? fields.type;
  const event = typeof named === 'object' ? ((named as Fields | null)?.type ?? null) : named;
  const { object } = fields;
  const state = fields.state ?? fields.states ?? fields.configuration;
  const time = fields.time ?? fields.timestamp ?? undefined;
  if (event === undefined && state === undefined)
    throw new BadLine('This line has neither "event" nor "state".');
  if (event !== undefined && typeof event !== 'string') throw new BadLine('"event" must be a name.');
  if (object !== undefined && typeof object !== 'string') throw new BadLine('"object" must be a name.');
  const values = [fields.arguments ?? fields.args ?? []].flat();
  if (values.some((value) => typeof value === 'object' && value !== null))
    throw new BadLine('"arguments" must be a list of numbers, booleans and strings.');
  const states = state === undefined || state === null ? [] : statesOf(state);
  // An XState event has its data beside its type.
  const beside = Object.entries(
    typeof named === 'object' ? named! : fields.event === undefined ? fields : {},
  );
  const own = beside.filter(
    ([name]) => name !== 'type' && (typeof named === 'object' || !LINE_FIELDS.includes(name)),
  );
  const payload = payloadOf(own.length > 0 ? Object.fromEntries(own) : fields.data, words);
  const says = observation(event, object, values.map(String), states, payload);
  return { says, time: time === undefined ? undefined : timeOf(time) };
}

function plainLine(text: string): Observation {
  const [, event = text, inside = ''] = (text.endsWith(')') && /^([^(]+)\((.*)\)$/.exec(text)) || [];
  const values = inside.trim() ? inside.split(',').map((value) => value.trim()) : [];
  return observation(event.trim(), undefined, values, []);
}

/** A line without its time, and that time. */
function splitTime(line: string, isJson: boolean): [rest: string, time?: string | number] {
  const stamp = (isJson ? TIME_FIELD : LEADING_TIME).exec(line);
  if (!stamp) return [line];
  const rest =
    line.slice(0, stamp.index) + (isJson ? '"time":0' : '') + line.slice(stamp.index + stamp[0].length);
  return [rest, stamp[1] ?? Number(stamp[2])];
}

/** Most logs repeat a few lines but for their times, so each is parsed once. */
function lineParser(words: Set<string>): (line: string) => Omit<Entry, 'line'> {
  const known = new Map<string, Observation>();
  return (line) => {
    const isJson = '{["'.includes(line[0]);
    const [rest, stamp] = splitTime(line, isJson);
    const says = known.get(rest);
    if (says) return { says, time: stamp === undefined ? undefined : timeOf(stamp) };
    const entry = isJson
      ? jsonLine(line, words)
      : { says: plainLine(rest), time: stamp === undefined ? undefined : timeOf(stamp) };
    if (known.size >= MAX_REMEMBERED_LINES || rest.length > MAX_REMEMBERED_LENGTH) return entry;
    // In JSON, what looks like the time may be a field of something inside.
    const isOwnStamp =
      stamp === undefined
        ? entry.time === undefined
        : !isJson || (entry.time !== 0 && jsonLine(rest, words).time === 0);
    // A copy, since a slice would keep the whole piece of the log alive.
    if (isOwnStamp) known.set(structuredClone(rest), entry.says);
    return entry;
  };
}

function* piecesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let from = 0; from < bytes.length; from += PIECE_BYTES) yield bytes.subarray(from, from + PIECE_BYTES);
}

/** The lines, some at a time. One that is too long comes early, and is the last. */
async function* linesOf(file: LogFile): AsyncGenerator<string[]> {
  let decoder: TextDecoder | undefined;
  let rest = '';
  for await (const bytes of 'bytes' in file ? piecesOf(file.bytes) : file.open()) {
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8');
    // A carriage return at the very end may be half of a line ending.
    const lines = (rest + decoder.decode(bytes, { stream: true })).split(/\r\n|\n|\r(?!$)/);
    rest = lines.pop()!;
    yield lines;
    if (rest.length > MAX_LINE_LENGTH) break;
  }
  yield [rest + (decoder?.decode() ?? '')];
}

/** Gives each entry to `visit`, until that returns false. It may throw a BadLine too. `words` are those of the model. */
export async function readLog(
  file: LogFile,
  words: Set<string>,
  visit: (entry: Entry) => boolean,
): Promise<Outcome<undefined>> {
  const parse = lineParser(words);
  let line = 0;
  try {
    reading: for await (const lines of linesOf(file)) {
      for (const raw of lines) {
        line++;
        if (raw.length > MAX_LINE_LENGTH) throw new BadLine('This line is longer than a million characters.');
        const text = raw.trim();
        if (text === '' || text[0] === '#') continue;
        if (text.includes('\ufffd') || text.includes('\0'))
          throw new BadLine('This line is not UTF-8. Save the log as UTF-8.');
        const { says, time } = parse(text);
        if (!visit({ line, says, time })) break reading;
      }
    }
  } catch (error) {
    if (!(error instanceof BadLine)) throw error;
    return refuse('invalid-log', error.message, { file: file.name, from: 0, to: 0, line, column: 1 });
  }
  return { ok: true, value: undefined, diagnostics: [] };
}

export interface LogSurvey {
  entries: number;
  /** With the different data that each comes with; of those, one more than MAX_DATA_CASES at most. */
  events: Map<string, Set<string>>;
  words: Set<string>;
  firstTime?: number;
}

export const MAX_DATA_CASES = 100;
const MAX_EVENT_NAMES = 2000;
/** Eleven days into a run, or a date in seconds. */
const DOUBTFUL_TIME = 1e9;

/** Reads the whole log for its faults and its names, which the lowering needs in advance. */
export async function surveyLog(file: LogFile, words: Set<string>): Promise<Outcome<LogSurvey>> {
  const survey: LogSurvey = { entries: 0, events: new Map(), words };
  let before = 0;
  const read = await readLog(file, words, ({ says: { event, data }, time }) => {
    survey.entries++;
    if (event !== undefined && !survey.events.has(event)) survey.events.set(event, new Set());
    const cases = data === undefined ? undefined : survey.events.get(event ?? '');
    if (cases && cases.size <= MAX_DATA_CASES) cases.add(data!);
    if (survey.events.size > MAX_EVENT_NAMES)
      throw new BadLine(
        `The log has more than ${MAX_EVENT_NAMES} different events. A line must hold an event's name, and no other text.`,
      );
    if (time === undefined) return true;
    survey.firstTime ??= time;
    if (survey.firstTime >= DOUBTFUL_TIME && survey.firstTime < DATES_BEGIN)
      throw new BadLine(
        `The time ${time} looks like seconds since 1970. Give milliseconds, or an ISO 8601 date.`,
      );
    if (time < before) throw new BadLine('This time is earlier than that of a line before it.');
    before = time;
    return true;
  });
  return read.ok ? { ...read, value: survey } : read;
}
