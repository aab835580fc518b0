import type { Diagnostic, Outcome } from '../source/diagnostic';
import type { Model } from '../model/model';

/** A decoded file or archive member, within the limit on size. Its line endings are line feeds. */
export interface TextFile {
  name: string;
  text: string;
}

/** What a reader may ask of the files that were opened together. Nothing else is ever fetched. */
export interface OpenedFiles {
  /**
   * The file that `from` refers to as `address`, of whatever format. It then counts as read.
   * Of several with the same base name, the one whose path agrees best is taken.
   */
  find(address: string, from: string): TextFile | undefined;
  /** Says that a file holds nothing for this reader after all. It does not count as read, unless another refers to it. */
  setAside(file: TextFile, reason: Diagnostic): void;
}

/** Reads all the files of one format at once. The result is ignored if it has set them all aside. */
export type Reader = (files: TextFile[], opened: OpenedFiles) => Outcome<Model>;

export interface Format {
  id: string;
  /** For the list of what can be opened. */
  title: string;
  /** For an editor. */
  language: string;
  /** A cheap look at the name and text, which loads no parser. */
  sniff(file: TextFile): boolean;
  load(): Promise<Reader>;
}
