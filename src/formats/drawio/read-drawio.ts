import { chartOf } from '../sketch/chart';
import { Refusal, sketchReader, type Sketchbook } from '../sketch/sketch';
import { cellsOf } from './cells';
import { pagesOf } from './pages';
import { readPage } from './read-page';
import { otherKindOf } from './roles';

/** Nearness is found by comparing all pairs, and no drawing made by hand comes close to this. */
const MOST_CELLS = 5000;

function addPages(book: Sketchbook): void {
  const pages = pagesOf(book.file);
  if (!pages.ok) throw new Refusal(pages.diagnostics[0]);
  for (const page of pages.value.filter(({ name }) => !/^\$(notes|config)/i.test(name))) {
    const { name, position } = page;
    const cells = cellsOf(page, book.source);
    if (cells.length > MOST_CELLS) {
      const message = `A page of ${book.file.name} has ${cells.length} shapes and lines, and the limit is ${MOST_CELLS}.`;
      throw new Refusal({ code: 'too-large', message, position });
    }
    const other = otherKindOf(cells);
    const heading = /^\S+-\d+$|^\S+ \d+ ?\S?$/.test(name) ? undefined : name;
    const first = book.sketch(position, heading);
    const charts = other ? [] : readPage(first, cells);
    for (const [index, { title = '', shapes, arrows }] of charts.entries()) {
      const sketch = index === 0 ? first : book.sketch(position, heading);
      sketch.title = title;
      if (index > 0) sketch.omissions.push(...first.omissions);
      book.keep(sketch, chartOf(sketch, [shapes], arrows));
    }
    if (charts.length === 0)
      book.passOver(`a draw.io ${other ?? 'page with no arrow between shapes'}`, position);
  }
}

export const readDrawioFiles = sketchReader('draw.io', addPages);
