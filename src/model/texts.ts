import type { Model } from './model';

/** The names and the code in a model. */
export function textsIn(model: Model): string[] {
  const texts: string[] = [];
  JSON.stringify(model, (key, value: unknown) => {
    if (typeof value === 'string' && (key === 'text' || key === 'name')) texts.push(value.trim());
    return key === 'position' ? undefined : value;
  });
  return texts;
}

/** The texts, and each word in them. */
export function wordsOf(texts: string[]): Set<string> {
  return new Set(texts.flatMap((text) => [text, ...(text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [])]));
}
