const KINDS: [RegExp, string][] = [
  [/^stateDiagram(-v2)?$/, 'state diagram'],
  [/^sequenceDiagram$/, 'sequence diagram'],
  [/^(graph|flowchart(-\w+)?)$/, 'flowchart'],
  [/^classDiagram(-v2)?$/, 'class diagram'],
  [/^erDiagram$/, 'entity-relationship diagram'],
  [/^gantt$/, 'Gantt chart'],
  [/^gitGraph$/, 'Git graph'],
  [/^C4[A-Z]\w+$/, 'C4 diagram'],
  [/^(pie|quadrantChart|xychart(-beta)?|sankey(-beta)?|radar-beta)$/, 'chart of data'],
  [/^(journey|mindmap|timeline|kanban|zenuml|requirementDiagram|\w+-beta)$/, ''],
];

/** The first word after the front matter, the settings and the comments. */
export function keywordOf(text: string): string {
  const preamble = /\s+|---[^\S\n]*\n[^]*?\n\s*---|%%\{(?:[^%]|%(?!%)){0,9000}%%|%%.*/y;
  let start = 0;
  while (preamble.test(text)) start = preamble.lastIndex;
  return /^[\w-]*/.exec(text.slice(start, start + 40))![0];
}

/** What a Mermaid text draws, such as "flowchart". It is undefined if the text is not Mermaid. */
export function mermaidKindOf(text: string): string | undefined {
  const keyword = keywordOf(text);
  const kind = KINDS.find(([pattern]) => pattern.test(keyword))?.[1];
  return kind === '' ? `${keyword.replace(/-beta|Diagram/, '')} diagram` : kind;
}
