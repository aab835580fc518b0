import { checkModel } from '../checks/check-model';
import { propertyErrors } from '../checks/properties';
import type { Report, Result } from '../checks/report';
import { DEFAULT_TIMEOUT_SECONDS, type CheckOptions } from '../checks/request';
import { similarEvents } from '../checks/similar-events';
import type { Subject } from '../checks/subject';
import { roomFor, waysTo, type Asking } from '../checks/ways';
import { conform, type Conformance, type ConformOptions } from '../conformance/conform';
import type { LogFile } from '../conformance/log';
import type { EngineName } from '../engines/engine';
import type { EngineHost } from '../engines/host';
import { Portfolio } from '../engines/portfolio';
import type { ElementId } from '../model/element';
import type { Settings } from '../model/settings';
import type { PropertyProblem } from '../properties/problem';
import type { LoweringOptions } from '../semantics/lowered';
import { refuse, type Diagnostic, type Outcome } from '../source/diagnostic';
import type { Run } from '../system/system';
import { generateTests, testOfTrace, testsOfResults } from '../testgen/generate';
import type { TestSuite } from '../testgen/suite';
import { narrate } from '../trace/narrate';
import type { Trace } from '../trace/trace';
import { describe, type DiagramDescription } from './describe';
import { joinsOf } from './joins';
import { LoweringCache } from './lowering-cache';
import { runScript, type ScriptResult } from './script';
import { secondOpinion } from './second-opinion';
import { simulate, simulateNumbered, watch, type Simulation } from './simulator';
import type { Source } from './source';
import { summaryOf, validateProperty, type ModelSummary } from './summary';
import { translate, translateToScxml, type Language } from './translate';
import type { TranslatedModel } from './translated-model';

export interface Description {
  diagrams: DiagramDescription[];
  diagnostics: Diagnostic[];
}

/** The report on one property or, with none named, on the automatic checks. */
export interface PartReport {
  property?: string;
  report: Report;
}

function deadlineOf({ began = Date.now(), timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }: CheckOptions): number {
  return began + 1000 * timeoutSeconds;
}

function needsDiagram(job: string): Outcome<never> {
  return refuse('needs-diagram', `${job} needs a diagram. An SMV file can only be checked.`);
}

/** An opened model under one set of settings: all that the page, the command and the library can ask of it. */
export class Session {
  /** An `.smv` file has none. */
  readonly #subject?: Subject;
  readonly #host: EngineHost;

  constructor(
    readonly source: Source,
    readonly settings: Settings,
    host: EngineHost,
  ) {
    this.#host = host;
    if (source.kind === 'model') this.#subject = new LoweringCache(source.model, settings);
  }

  describe(): Description {
    const subject = this.#subject;
    if (!subject) return { diagrams: [], diagnostics: [] };
    const lowered = subject.lower();
    return { ...describe(subject.model), diagnostics: [...lowered.diagnostics, ...similarEvents(lowered)] };
  }

  summary(): ModelSummary | undefined {
    return this.#subject && summaryOf(this.#subject);
  }

  validateProperty(text: string): PropertyProblem[] {
    return this.#subject ? validateProperty(this.#subject, text) : [];
  }

  /** Yields all that is known so far, each time that it grows. There is always a report, and the last is whole. */
  async *check(options: CheckOptions = {}): AsyncGenerator<Report> {
    const { engine = 'auto', memoryMegabytes, signal } = options;
    signal?.throwIfAborted();
    const deadline = deadlineOf(options);
    const onProgress: CheckOptions['onProgress'] = (progress) => {
      options.onProgress?.(progress);
      signal?.throwIfAborted();
    };
    const limits = { memoryBytes: memoryMegabytes && memoryMegabytes * 2 ** 20, onProgress };
    if (this.#subject) {
      const portfolio = new Portfolio(this.#host, engine, { ...limits, signal });
      yield* checkModel(this.#subject, options, portfolio, deadline);
    } else if (this.source.kind === 'smv') {
      const { checkSmvFile } = await import('./smv-file');
      yield await checkSmvFile(this.source, options, this.#host, { ...limits, deadline });
    }
    signal?.throwIfAborted();
  }

  /** The last report of `check`. */
  async report(options: CheckOptions = {}): Promise<Report> {
    let last: Report | undefined;
    for await (last of this.check(options));
    return last!;
  }

  /** Like `report`, but it refuses a property that cannot be read, and a model that gets no result. */
  async verify(given: CheckOptions = {}): Promise<Outcome<Report>> {
    const options = { ...given, began: given.began ?? Date.now() };
    const errors = this.#subject
      ? propertyErrors(this.#subject, options.properties ?? [], deadlineOf(options))
      : [];
    if (errors.length > 0) return { ok: false, diagnostics: errors };
    const checked = await this.report(options);
    const report = {
      ...checked,
      diagnostics: [
        ...checked.diagnostics,
        ...(this.#subject ? joinsOf(this.#subject, deadlineOf(options)) : []),
      ],
    };
    const { results, diagnostics } = report;
    const isRefused = results.length === 0 && diagnostics.some(({ severity }) => severity === 'error');
    return isRefused ? { ok: false, diagnostics } : { ok: true, value: report, diagnostics };
  }

  /** Checks the model and then each property by itself, so that each has the whole time limit. */
  async *checkEach({ properties = [], ...options }: CheckOptions): AsyncGenerator<PartReport> {
    if (!options.propertiesOnly) yield { report: await this.report(options) };
    for (const property of properties) {
      const report = await this.report({ ...options, properties: [property], propertiesOnly: true });
      yield { property, report };
    }
  }

  /** Has another engine answer the question behind a result. */
  async confirm(result: Result, engine: EngineName, options: CheckOptions = {}): Promise<Outcome<Result>> {
    const isProperty = result.kind === 'property';
    const properties = this.#subject ? (isProperty ? [result.subject] : []) : options.properties;
    const report = await this.report({ ...options, engine, properties, propertiesOnly: isProperty });
    return secondOpinion(result, engine, report);
  }

  /** Sends the events one by one, and lets the model settle after each. */
  simulate(events: string[]): Outcome<ScriptResult> {
    if (!this.#subject) return needsDiagram('simulate');
    const value = runScript(this.#subject, events);
    return { ok: true, value, diagnostics: value.diagnostics };
  }

  /** Whether a log is a run of the model. */
  async conform(log: LogFile, options?: ConformOptions): Promise<Outcome<Conformance>> {
    return this.#subject ? conform(this.#subject, log, options) : needsDiagram('conform');
  }

  /** A few runs that together fire every transition that can fire. */
  async tests(options: CheckOptions = {}): Promise<Outcome<TestSuite>> {
    const subject = this.#subject;
    if (!subject) return needsDiagram('tests');
    const value = await generateTests(subject, this.#asking(options), (timeoutSeconds) =>
      this.report({ ...options, timeoutSeconds }),
    );
    return { ok: true, value, diagnostics: subject.lower().diagnostics };
  }

  testOf(trace: Trace, name: string): Outcome<TestSuite> {
    return this.#subject ? testOfTrace(this.#subject, trace, name) : needsDiagram('A test');
  }

  /** A test for the counterexample or the witness of each property. */
  async testsOfProperties(options: CheckOptions): Promise<Outcome<TestSuite>> {
    const checked = await this.verify({ ...options, propertiesOnly: true });
    if (!checked.ok) return checked;
    return this.#subject ? testsOfResults(this.#subject, checked.value) : needsDiagram('tests');
  }

  /** A shortest run that enters this state, or fires this transition. */
  async wayTo(object: string, element: ElementId, options: CheckOptions = {}): Promise<Outcome<Trace>> {
    if (!this.#subject) return needsDiagram('A way to a state');
    const asking = this.#asking(options);
    const { lowered, loweringOptions } = await roomFor(this.#subject, asking);
    const [way] = await waysTo(lowered, [{ object, element }], asking);
    if (way.kind !== 'found')
      return refuse('no-way', way.kind === 'never' ? 'No run gets there.' : way.reason);
    return { ok: true, value: narrate(lowered, loweringOptions, way.replay), diagnostics: [] };
  }

  #asking({ timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, signal }: CheckOptions): Asking {
    return {
      portfolio: new Portfolio(this.#host, 'auto', { signal }),
      deadline: Date.now() + 1000 * timeoutSeconds,
    };
  }

  /** Plays a run, and says what can happen next. A run that comes from a trace needs that trace's options. */
  play(run?: Run, loweringOptions?: LoweringOptions): Outcome<Simulation> {
    return this.#subject ? simulate(this.#subject, run, loweringOptions) : needsDiagram('simulate');
  }

  /** Plays what can be found again of a run that version 0.1 saved, and says how sure that is. */
  playNumbered(run: Run, loweringOptions?: LoweringOptions): Outcome<Simulation> {
    return this.#subject ? simulateNumbered(this.#subject, run, loweringOptions) : needsDiagram('simulate');
  }

  watch(trace: Trace, expression: string): Outcome<string[]> {
    return this.#subject ? watch(this.#subject, trace, expression) : needsDiagram('A watch');
  }

  async translate(language: Language, properties: string[] = []): Promise<Outcome<TranslatedModel>> {
    if (!this.#subject) return needsDiagram('translate');
    return language === 'scxml'
      ? translateToScxml(this.#subject)
      : translate(this.#subject, properties, language, this.#host);
  }

  /** The first trace in NuSMV's output that is a run of this model. */
  async importTrace(properties: string[], text: string, fileName: string): Promise<Outcome<Trace>> {
    const { importTrace } = await import('./import-trace');
    return importTrace(this.source.kind === 'smv' ? this.source : this.#subject!, properties, text, fileName);
  }
}
