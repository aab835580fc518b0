import type { ElementId, Note, Omission } from '../../model/element';
import { emptyModel, type Behaviour, type StatedCheck } from '../../model/model';
import type { Vertex } from '../../model/state-machine';
import type { Attribute } from '../../model/structure';
import { refuse, type Diagnostic } from '../../source/diagnostic';
import { startOf, type Span } from '../../source/span';
import type { OpenedFiles, Reader, TextFile } from '../format';
import { limits } from '../limits';
import { unknownFormat } from '../unknown-format';
import { linkReferences, scopedChecks, straySends } from './addresses';
import { Excerpt } from './excerpt';

/** Past this many, the lines that cannot be read are counted and not listed. */
const MOST_UNREAD_LINES = 50;

export function quoted(text: string): string {
  const line = text.slice(0, 200).replace(/\s+/g, ' ').trim();
  return `"${line.length > 70 ? `${line.slice(0, 67)}...` : line}"`;
}

/** Ends the reading of all files, since one of them is damaged or past a limit. */
export class Refusal extends Error {
  constructor(readonly fault: Omit<Diagnostic, 'severity'>) {
    super(fault.message);
  }
}

export function checkNesting(depth: number, position: Span): void {
  if (depth <= limits.nesting) return;
  throw new Refusal({
    code: 'too-deep',
    message: `${position.file} nests more than ${limits.nesting} deep.`,
    position,
  });
}

/** One diagram while it is read: what the reader has found besides its elements. */
export class Sketch {
  /** From `@object`. */
  object?: Excerpt;
  title = '';
  semantics: 'sketch' | 'uml' = 'sketch';
  /** From `@state`: what the notation cannot say of a state. */
  readonly additions: { id: Excerpt; kind?: Vertex['kind']; line: Excerpt }[] = [];
  readonly variables = new Map<string, Attribute>();
  /** The names after `@end`. */
  readonly ends: Excerpt[] = [];
  readonly checks: StatedCheck[] = [];
  readonly notes: Note[] = [];
  readonly omissions: Omission[] = [];
  readonly diagnostics: Diagnostic[] = [];
  private readonly uses = new Map<string, number>();
  private unreadLines = 0;

  /** `untitled` is its name if it has no other. */
  constructor(
    readonly id: ElementId,
    readonly position: Span,
    private readonly untitled: string,
  ) {}

  get element(): Pick<Behaviour, 'id' | 'name' | 'position' | 'notes' | 'omissions'> {
    const { id, position, notes, omissions } = this;
    return { id, name: this.object?.text ?? (this.title || this.untitled), position, notes, omissions };
  }

  /** Ids come from names and not from places, so that they outlast an edit further up. */
  idFor(key: string): ElementId {
    const count = (this.uses.get(key) ?? 0) + 1;
    this.uses.set(key, count);
    return count === 1 ? `${this.id}/${key}` : `${this.id}/${count}/${key}`;
  }

  remark(code: string, message: string, position: Span | undefined): void {
    this.diagnostics.push({ severity: 'info', code, message, position });
  }

  warn(code: string, message: string, position: Span | undefined): void {
    this.diagnostics.push({ severity: 'warning', code, message, position });
  }

  /** Warns of something that is left out and may bear on behaviour. The verdicts list `assumption`. */
  omit(code: string, message: string, assumption: string, position: Span): void {
    this.warn(code, message, position);
    this.omissions.push({ text: assumption, position });
  }

  unread({ text, position }: Excerpt, cause: string): void {
    const count = ++this.unreadLines;
    if (count > MOST_UNREAD_LINES + 1) return;
    const place = `${position.line} of ${position.file}`;
    const [message, assumption] =
      count > MOST_UNREAD_LINES
        ? [
            'This line cannot be read either. Later ones are not listed.',
            `Further lines, from line ${place} on, cannot be read and are taken to change nothing.`,
          ]
        : [
            `${quoted(text)} cannot be read. ${cause}`,
            `Line ${place}, ${quoted(text)}, cannot be read and is taken to change nothing.`,
          ];
    this.diagnostics.push({ severity: 'error', code: 'unread-line', message, position });
    this.omissions.push({ text: assumption, position });
  }
}

/** The diagrams of one file. */
export class Sketchbook {
  readonly diagrams: { sketch: Sketch; behaviour?: Behaviour }[] = [];
  /** What is of a kind that is not read, as in "a Mermaid flowchart". */
  readonly others: { kind: string; position: Span }[] = [];
  readonly source: Excerpt;

  constructor(
    readonly file: TextFile,
    readonly opened: OpenedFiles,
  ) {
    this.source = Excerpt.of(file);
  }

  /** Begins a diagram. `heading` is what stands above it. */
  sketch(position: Span, heading?: string): Sketch {
    const { name } = this.file;
    const stem = name.replace(/^.*[\\/]/, '').replace(/(\.drawio)?\.\w+$/, '');
    return new Sketch(`${name}#${this.diagrams.length + 1}`, position, heading || stem);
  }

  /** A diagram with nothing in it has no behaviour, but may have faults to report. */
  keep(sketch: Sketch, behaviour: Behaviour | undefined): void {
    this.diagrams.push({ sketch, behaviour });
  }

  passOver(kind: string, position: Span): void {
    this.others.push({ kind, position });
  }

  /** Why the file gives nothing to check, if it has no diagram of a kind that is read. */
  get fault(): Diagnostic | undefined {
    if (this.diagrams.length > 0) return undefined;
    const kinds = new Intl.ListFormat('en-GB').format(new Set(this.others.map(({ kind }) => kind)));
    const cause = `has no state, sequence or activity diagram that can be checked${kinds && `, only ${kinds}`}`;
    const position = this.others.at(0)?.position ?? startOf(this.file.name);
    return { ...unknownFormat(this.file.name, cause), position };
  }

  get diagnostics(): Diagnostic[] {
    const passedOver = this.others.map(({ kind, position }): Diagnostic => {
      const message = `This is ${kind}, which is not checked.`;
      return { severity: 'info', code: 'other-diagram', message, position };
    });
    return [...this.diagrams.flatMap(({ sketch }) => sketch.diagnostics), ...passedOver];
  }
}

/** A name from `@object` is an address, so it goes before any title. */
function nameApart(diagrams: Sketchbook['diagrams']): void {
  const taken = new Set<string>();
  const copies = new Map<string, number>();
  const addressed = diagrams.filter(({ sketch }) => sketch.object);
  for (const { sketch, behaviour } of new Set([...addressed, ...diagrams])) {
    if (!behaviour) continue;
    const { name } = behaviour;
    while (taken.has(behaviour.name)) {
      copies.set(name, (copies.get(name) ?? 1) + 1);
      behaviour.name = `${name} ${copies.get(name)}`;
    }
    taken.add(behaviour.name);
    if (sketch.object && behaviour.name !== name) {
      const message = `An earlier diagram is ${name} already, so this one is "${behaviour.name}", and gets nothing that is sent to ${name}.`;
      sketch.warn('duplicate-object', message, sketch.object.position);
    }
  }
}

/** A reader for a notation whose files hold any number of diagrams. */
export function sketchReader(tool: string, fill: (book: Sketchbook) => void): Reader {
  return (files, opened) => {
    const books = files.map((file) => new Sketchbook(file, opened));
    try {
      books.forEach(fill);
    } catch (error) {
      if (error instanceof Refusal)
        return refuse(error.fault.code, error.fault.message, error.fault.position);
      throw error;
    }
    const read = books.filter(({ file, fault }) => {
      if (fault) opened.setAside(file, fault);
      return !fault;
    });
    const diagrams = read.flatMap((book) => book.diagrams);
    nameApart(diagrams);
    const behaviours = diagrams.flatMap(({ behaviour }) => behaviour ?? []);
    linkReferences(behaviours);
    const checks = scopedChecks(
      diagrams.map(({ sketch, behaviour }) => ({ behaviour, checks: sketch.checks })),
    );
    return {
      ok: true,
      value: { ...emptyModel(tool), behaviours, checks },
      diagnostics: [...read.flatMap((book) => book.diagnostics), ...straySends(behaviours)],
    };
  };
}
