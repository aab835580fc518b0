import type { InputFile } from '../formats/input-file';
import type { FileUse, Opening } from '../formats/read-model';
import type { Source } from '../index';
import type { Diagnostic } from '../source/diagnostic';

/** What some files were read as. */
export interface Reading {
  value: Source;
  diagnostics: Diagnostic[];
  files: FileUse[];
}

export type ReadFiles = (files: InputFile[]) => Promise<Opening<Source>>;

export function wasRead({ files }: Pick<Reading, 'files'>, name: string): boolean {
  return files.some((file) => file.name === name && file.format !== undefined);
}

/** Whether a position's file is the given one, or a member of that archive. */
export function readsFrom(positionFile: string, file: string): boolean {
  return positionFile === file || positionFile.startsWith(`${file}/`);
}
