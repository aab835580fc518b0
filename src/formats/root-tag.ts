/** The name of an XML text's first element, with its prefix, found without parsing the rest. */
export function rootTagOf(text: string): string | undefined {
  if (!/^\s*</.test(text)) return undefined;
  for (const [, tag] of text.matchAll(/<!--[^]*?(?:-->|$)|<([^\s!?/<>][^\s/<>]*)/g)) if (tag) return tag;
  return undefined;
}
