import { mermaidKindOf } from '../mermaid/header';
import { addMermaid } from '../mermaid/read-mermaid';
import { addPlantUml } from '../plantuml/read-plantuml';
import { sketchReader, type Sketchbook } from '../sketch/sketch';
import { blocksOf, type Block } from './blocks';

function readerOf({ language, body }: Block): typeof addMermaid | undefined {
  if (/^(mermaid|mmd)$/.test(language)) return addMermaid;
  if (/^(plantuml|puml|pu)(-\w+)?$|^uml$/.test(language) || /^\s*@startuml/.test(body.text))
    return addPlantUml;
  if (!/^(|te?xt)$/.test(language)) return undefined;
  return /^(state|sequence) diagram$/.test(mermaidKindOf(body.text) ?? '') ? addMermaid : undefined;
}

/** A diagram goes by the nearest heading that it shares with the fewest others. A lone one goes by its file. */
function addBlocks(book: Sketchbook): void {
  const blocks = blocksOf(book.source).filter(readerOf);
  const uses = new Map<string, number>();
  for (const heading of blocks.flatMap(({ headings }) => headings))
    uses.set(heading, (uses.get(heading) ?? 0) + 1);
  const byFile = blocks.length === 1 && !/(^|[\\/])(readme|index)\.\w+$/i.test(book.file.name);
  for (const block of blocks) {
    const heading = block.headings.toSorted((one, other) => uses.get(one)! - uses.get(other)!).at(0);
    readerOf(block)!(book, block.body, byFile ? undefined : heading);
  }
}

export const readMarkdownFiles = sketchReader('Markdown', addBlocks);
