export interface InputFile {
  name: string;
  bytes: Uint8Array;
  /** A label of the Encoding Standard, once it is known. Empty for bytes that are no text. */
  encoding?: string;
}

export function fileOfText(name: string, text: string): Required<InputFile> {
  return { name, bytes: new TextEncoder().encode(text), encoding: 'utf-8' };
}
