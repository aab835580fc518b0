/** Undefined where languages disagree (`010`), where a unit follows (`5s`), and where precision is lost. */
export function numberValue(text: string): number | undefined {
  const digits =
    /^(0x[\da-f]+|0b[01]+)u?l{0,2}$/i.exec(text)?.[1] ??
    /^(?!0\d)((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:u?l{0,2}|f)$/i.exec(text)?.[1];
  const value = Number(digits);
  return value <= Number.MAX_SAFE_INTEGER ? value : undefined;
}

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\\': '\\', "'": "'", '"': '"' };

/** The value of a quoted string, or undefined if it has an escape that we do not know. */
export function stringValue(quoted: string): string | undefined {
  let known = true;
  const value = quoted.slice(1, -1).replace(/\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)/g, (_, escape: string) => {
    if (escape.length > 1) return String.fromCharCode(parseInt(escape.slice(1), 16));
    known &&= escape in ESCAPES;
    return ESCAPES[escape];
  });
  return known ? value : undefined;
}
