import type { Behaviour } from '../../model/model';
import type { Reader } from '../format';
import type { Excerpt } from '../sketch/excerpt';
import { sketchReader, type Sketch, type Sketchbook } from '../sketch/sketch';
import { blocksOf, includedBy, type Block } from './blocks';
import { kindOf } from './kind';
import { preprocess } from './preprocessor';
import { readPlantUmlActivity } from './read-activity';
import { readOldPlantUmlActivity } from './read-old-activity';
import { readPlantUmlSequence } from './read-sequence';
import { readPlantUmlState } from './read-state';
import { statementsOf, type Statements } from './statements';

const readers = new Map<string, (sketch: Sketch, statements: Statements) => Behaviour | undefined>([
  ['state', readPlantUmlState],
  ['sequence', readPlantUmlSequence],
  ['activity', readPlantUmlActivity],
  ['old activity', readOldPlantUmlActivity],
]);

function addBlock(book: Sketchbook, { type, name, opening, body }: Block, heading?: string): void {
  const { position } = opening;
  if (type !== 'uml') return book.passOver(`a PlantUML ${type} diagram`, position);
  const sketch = book.sketch(position, name || heading);
  const statements = statementsOf(sketch, preprocess(sketch, book, body));
  const kind = kindOf(statements.lines);
  const read = readers.get(kind ?? '');
  if (read) book.keep(sketch, read(sketch, statements));
  else if (kind) book.passOver(`a PlantUML ${kind} diagram`, position);
  else if (statements.lines.length === 0 && sketch.diagnostics.length === 0)
    book.passOver('an empty PlantUML diagram', position);
  else {
    for (const line of statements.lines)
      sketch.unread(line, 'It is no line of a state, sequence or activity diagram.');
    book.keep(sketch, undefined);
  }
}

/** In Markdown a block may leave out `@startuml`. */
export function addPlantUml(book: Sketchbook, source: Excerpt, heading?: string): void {
  const blocks = blocksOf(source);
  const whole = { type: 'uml', name: '', opening: source.trim(), body: source };
  for (const block of blocks.length > 0 ? blocks : [whole]) addBlock(book, block, heading);
}

/** A file that another includes is part of that one, and no diagram of its own. */
export const readPlantUmlFiles: Reader = (files, opened) => {
  const included = new Set(
    files.flatMap(({ name, text }) =>
      (text.match(/^[ \t]*!include.*/gm) ?? []).flatMap((line) => {
        const { address, part } = includedBy(line.trim()) ?? { address: '' };
        const file = part || /^\w+:\/\//.test(address) ? undefined : opened.find(address, name);
        return file && file.name !== name ? [file] : [];
      }),
    ),
  );
  const isPart = (book: Sketchbook): boolean =>
    included.has(book.file) && !files.every((file) => included.has(file));
  return sketchReader('PlantUML', (book) => (isPart(book) ? undefined : addPlantUml(book, book.source)))(
    files,
    opened,
  );
};
