import type { Excerpt } from '../sketch/excerpt';

export interface Block {
  /** In lower case, and empty if the fence names none. */
  language: string;
  body: Excerpt;
  /** Those of the sections that it stands in, innermost first. */
  headings: string[];
}

/** A fence may stand in a quotation or a list. `:::` is that of Azure DevOps and MyST. */
const FENCE = /^([\s>]*(?:(?:[-*+]|\d+[.)])\s+)?)(`{3,}(?!.*`)|~{3,}|:{3,}(?=\s*\{?mermaid))\s*[{.]*([\w-]*)/;
const HTML_BLOCK = /<(div|pre)\s+class=["']mermaid["'][^>]*>/;

function headingText(written: string): string {
  return written
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/<[^<>]*>|\{#[^{}]*\}|[*`]|\s#+$/g, '')
    .trim();
}

/** Code blocks, and the PlantUML that stands bare or in a comment beside its picture. */
export function blocksOf(source: Excerpt): Block[] {
  const blocks: Block[] = [];
  const sections: string[] = [];
  const enter = (level: number, written: string): void => {
    sections.length = level;
    sections[level - 1] = headingText(written);
  };
  let previous = '';
  let inComment = false;
  let open: { language: string; from: number; quoted: boolean; end: RegExp; inclusive?: boolean } | undefined;
  const close = (to: number): void => {
    const body = source.slice(open!.from, to);
    const { language, quoted } = open!;
    blocks.push({
      language,
      headings: sections.filter(Boolean).reverse(),
      body: quoted ? body.replace(/^[ \t]*(?:> ?)+/gm, '') : body,
    });
    open = undefined;
  };
  for (const { 0: line, index } of source.text.matchAll(/^.*$/gm)) {
    const next = index + line.length + 1;
    // An example of Markdown may show a diagram, and a fence that was never closed should not hide the next one.
    if (open && /^(mermaid|plantuml)$/.test(FENCE.exec(line)?.[3] ?? '')) close(index);
    if (open) {
      const end = open.end.exec(line);
      if (end) close(open.inclusive ? next : index + end.index);
      continue;
    }
    const [fence, html] = inComment ? [] : [FENCE.exec(line), HTML_BLOCK.exec(line)];
    if (fence) {
      const [, prefix, marks, language] = fence;
      const end = new RegExp(String.raw`^[\s>]*${marks}${marks[0]}*\s*$`);
      open = { language: language.toLowerCase(), from: next, quoted: prefix.includes('>'), end };
    } else if (html) {
      const from = index + html.index + html[0].length;
      open = { language: 'mermaid', from, quoted: false, end: new RegExp(`</${html[1]}>`) };
    } else if (/^\s*@startuml\b/.test(line)) {
      open = { language: 'plantuml', from: index, quoted: false, end: /^\s*@enduml\b/, inclusive: true };
    } else if (inComment || /^\s*<!--/.test(line))
      inComment = !/-->\s*$/.test(line) && !/<!--.*-->/.test(line);
    else if (/^ {0,3}#{1,6}\s/.test(line)) enter(/#+/.exec(line)![0].length, line.replace(/^\s*#+/, ''));
    else if (/^(={2,}|-{2,})\s*$/.test(line) && /^[^\s|][^:]*$/.test(previous))
      enter(line.startsWith('=') ? 1 : 2, previous);
    previous = open ? '' : line;
  }
  // As in CommonMark, a fence that is never closed runs to the end.
  if (open) close(source.text.length);
  return blocks;
}
