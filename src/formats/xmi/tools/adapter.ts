import type { Drawing } from '../drawings/drawing';
import type { XmiFile } from '../graph';
import type { XmiReading } from '../reading';

/** What is particular to one modelling tool. */
export interface Adapter {
  tool: string;
  /** `exporter` is the name that the file's header gives, or empty. */
  wrote(exporter: string, file: XmiFile): boolean;
  /** Rewrites the tool's own spellings as standard UML. */
  repair?(file: XmiFile, reading: XmiReading): void;
  drawings?(file: XmiFile): Drawing[];
}
