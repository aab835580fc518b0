// The types that the package publishes.
export type {
  Assumption,
  Description,
  EngineName,
  Language,
  Progress,
  Report,
  Result,
  Trace,
  Warning,
} from '../index';
export type { Diagnostic, Outcome } from '../source/diagnostic';
export type {
  CheckOptions,
  ModelFile,
  OpenedModel,
  OpenOptions,
  PartialSettings,
  Simulated,
} from './library';
