import type { Excerpt } from '../sketch/excerpt';

export interface Block {
  /** What follows `@start`, such as `uml` or `mindmap`. */
  type: string;
  /** The rest of that line. */
  name: string;
  opening: Excerpt;
  body: Excerpt;
}

/** Each `@startuml`, with the text up to its `@enduml`. */
export function blocksOf(source: Excerpt): Block[] {
  const marks = [...source.text.matchAll(/^[ \t]*[@\\](start|end)([a-z]+)(.*)/gim)];
  return marks.flatMap(({ 0: line, 1: word, 2: type, 3: rest, index }, order): Block[] => {
    if (word.toLowerCase() !== 'start') return [];
    const name = rest
      .trim()
      .replace(/^\(id=(.*)\)$|^"(.*)"$/, '$1$2')
      .replace(/^.*\/|\.(png|svg)$/g, '');
    const body = source.slice(index + line.length, marks.at(order + 1)?.index);
    return [
      { type: type.toLowerCase(), name, opening: source.slice(index, index + line.length).trim(), body },
    ];
  });
}

/** `path/file.puml!part` */
export function includedBy(line: string): { address: string; part: string } | undefined {
  const [, address, part = ''] =
    /^!\s*include(?:_once|_many|url|sub)?\s+"?([^"!]+)"?(?:!(.*))?$/.exec(line) ?? [];
  return address ? { address: address.trim(), part } : undefined;
}
