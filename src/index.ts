// The way into the checking core for the page, the workers, the command and the library.
// The page's main thread takes only types and small pure helpers from here, and the bundler drops the rest.

export { Session, type Description, type PartReport } from './session/session';
export { openFiles } from './session/open';
export type { Source } from './session/source';
export type { DiagramDescription } from './session/describe';
export type { ModelSummary } from './session/summary';
export type { ScriptResult } from './session/script';
export type { NextStep, Simulation } from './session/simulator';
export type { Language } from './session/translate';
export { linesOfStep, type TranslatedModel } from './session/translated-model';

export { confirming, isConfirmable } from './checks/assumptions';
export { foldAssumptions } from './checks/fold-assumptions';
export * from './checks/request';
export * from './checks/report';
export * from './checks/wording';

export type { Conformance, ConformOptions } from './conformance/conform';
export type { LogFile } from './conformance/log';
export type * from './testgen/suite';

export type { EngineName, Progress } from './engines/engine';
export * from './engines/host';
export { browserHost, hostsNusmv } from './engines/hosts/browser';
export { looksLikeNusmvTrace } from './engines/nusmv/sniff-trace';

export * from './properties/pattern-conditions';
export * from './properties/pattern-formulas';
export * from './properties/patterns';
export type { PropertyProblem } from './properties/problem';
export type { Word } from './properties/vocabulary';

export { SETTINGS_CODES } from './semantics/settings-problems';
export { ENVIRONMENT, MAX_OWN_QUEUE } from './semantics/lowered';
export type { Assumption, Bound, LoweringOptions, MarkMeaning } from './semantics/lowered';
export type { Run } from './system/system';
export { runUpTo } from './trace/replay';
export type * from './trace/trace';
export { parseDuration } from './code/duration';
export { parseDelay } from './semantics/objects/delay';
export { durationText } from './system/time/duration-text';
export { TIMED_PATTERNS, hasDuration } from './properties/patterns';
export { countdownText, timeText } from './trace/times';
