/** Apart from the reader of traces, whose XML parser would otherwise load with every worker. */
export function looksLikeNusmvTrace(text: string): boolean {
  return /<counter-example[\s>]|^[ \t]*-> State: \d+\.\d+ <-/m.test(text);
}
