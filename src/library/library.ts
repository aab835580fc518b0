import * as v from 'valibot';
import {
  emptyReport,
  ENGINE_CHOICES,
  openFiles,
  Session,
  type CheckOptions as SessionOptions,
  type Description,
  type EngineHost,
  type Language,
  type Report,
} from '../index';
import type { Settings } from '../model/settings';
import { parseSettings } from '../model/settings-file';
import { refuse, type Outcome } from '../source/diagnostic';

export interface ModelFile {
  name: string;
  bytes: Uint8Array;
}

/** As in a settings file: what is left out takes its default. */
export type PartialSettings = {
  [Key in keyof Settings]?: Settings[Key] extends unknown[] ? Settings[Key] : Partial<Settings[Key]>;
};

export interface OpenOptions {
  settings?: PartialSettings;
  /** Outside Node, for the `spin` engine: the address of a copy of the package's `dist` folder, ending in `/`. */
  assets?: string | URL;
}

export type CheckOptions = Omit<SessionOptions, 'propertiesOnly' | 'began' | 'onFailures'>;

export interface Simulated {
  /** The active atomic states at the start, and after each event. */
  configurations: string[][];
  /** False when a livelock or a bound ended the run early. */
  isComplete: boolean;
}

export interface OpenedModel {
  describe(): Description;
  /** Yields all that is known so far, each time that it grows. The last report is whole. */
  check(options?: CheckOptions): AsyncGenerator<Report>;
  simulate(events: string[]): Outcome<Simulated>;
  translate(language: Language, properties?: string[]): Promise<Outcome<string>>;
}

export interface Library {
  /** Gives what `counterplay check --json` prints. Refused input has no results, and an error among its diagnostics. */
  check(files: ModelFile[], options?: OpenOptions & CheckOptions): Promise<Report>;
  open(files: ModelFile[], options?: OpenOptions): Promise<Outcome<OpenedModel>>;
}

const positive = v.optional(v.pipe(v.number(), v.gtValue(0), v.finite()));
const texts = v.array(v.string());
// Callers may be plain JavaScript, and a misspelt option must not leave a property unchecked.
const ARGUMENTS = v.partial(
  v.object({
    files: v.pipe(v.array(v.object({ name: v.string(), bytes: v.instance(Uint8Array) })), v.nonEmpty()),
    options: v.strictObject({
      properties: v.optional(texts),
      engine: v.optional(v.picklist(ENGINE_CHOICES)),
      timeoutSeconds: positive,
      memoryMegabytes: positive,
      signal: v.optional(v.instance(AbortSignal)),
      onProgress: v.optional(v.function()),
    }),
    opening: v.strictObject({
      settings: v.optional(v.unknown()),
      assets: v.optional(v.union([v.string(), v.instance(URL)])),
    }),
    events: texts,
    properties: texts,
    language: v.picklist(['smv', 'promela', 'scxml']),
  }),
);

function misuse(given: Partial<Record<keyof typeof ARGUMENTS.entries, unknown>>): Outcome<never> | undefined {
  const [issue] = v.safeParse(ARGUMENTS, given).issues ?? [];
  if (!issue) return undefined;
  const problem = issue.expected === 'never' ? 'there is no such option' : issue.message;
  return refuse('usage', `${v.getDotPath(issue)?.replace(/^opening/, 'options')} is not valid: ${problem}.`);
}

/** A copy as JSON would give it, so that the caller shares nothing with the session's cache. */
function copyOf<T>(data: T): T {
  return JSON.parse(JSON.stringify(data));
}

function openedModel(session: Session): OpenedModel {
  return {
    describe: () => copyOf(session.describe()),
    async *check(options = {}): AsyncGenerator<Report> {
      const misused = misuse({ options });
      if (misused) yield emptyReport(misused.diagnostics);
      else for await (const report of session.check(options)) yield copyOf(report);
    },
    simulate(events): Outcome<Simulated> {
      const simulated = misuse({ events: events ?? null }) ?? session.simulate(events);
      if (!simulated.ok) return simulated;
      const { configurations, isComplete } = simulated.value;
      return copyOf({ ...simulated, value: { configurations, isComplete } });
    },
    async translate(language, properties = []): Promise<Outcome<string>> {
      const translated =
        misuse({ language: language ?? null, properties }) ?? (await session.translate(language, properties));
      return copyOf(translated.ok ? { ...translated, value: translated.value.text } : translated);
    },
  };
}

/** `hostFor` is all that differs between Node and a browser. */
export function libraryOn(hostFor: (assets?: string | URL) => EngineHost): Library {
  async function openSession(files: ModelFile[], options: OpenOptions): Promise<Outcome<Session>> {
    const { settings: given = {}, assets } = options;
    const settings =
      misuse({ files: files ?? null, opening: options }) ??
      parseSettings(JSON.stringify(given), 'options.settings');
    if (!settings.ok) return settings;
    const source = await openFiles(files);
    const { diagnostics } = source;
    if (!source.ok) return { ok: false, diagnostics };
    return { ok: true, value: new Session(source.value, settings.value, hostFor(assets)), diagnostics };
  }

  return {
    async open(files, options = {}): Promise<Outcome<OpenedModel>> {
      const opened = await openSession(files, options);
      return opened.ok ? { ...opened, value: openedModel(opened.value) } : opened;
    },
    async check(files, { settings, assets, ...options } = {}): Promise<Report> {
      const began = Date.now();
      const opened = misuse({ options }) ?? (await openSession(files, { settings, assets }));
      if (!opened.ok) return copyOf(emptyReport(opened.diagnostics));
      const checked = await opened.value.verify({ ...options, began });
      const diagnostics = [...opened.diagnostics, ...checked.diagnostics];
      return copyOf(checked.ok ? { ...checked.value, diagnostics } : emptyReport(diagnostics));
    },
  };
}
