import { visit, printParseErrorCode } from 'jsonc-parser';
import { refuse, type Outcome } from '../../source/diagnostic';
import type { LineIndex, Span } from '../../source/span';
import { limits } from '../limits';

type Value = string | number | boolean | null | StarElement | Value[];

/** One object of a StarUML project. A reference is an object with only `$ref`. */
export class StarElement {
  readonly fields = new Map<string, Value>();
  private readonly places = new Map<string, [number, number]>();

  constructor(
    readonly source: LineIndex,
    private readonly offset: number,
  ) {}

  set(key: string, value: Value, place: [number, number]): void {
    this.fields.set(key, value);
    // The thousands of numbers in the views need no place.
    if (typeof value === 'string') this.places.set(key, place);
  }

  get type(): string {
    return this.text('_type').replace(/^UML/, '');
  }

  get position(): Span {
    return this.spanOf(this.places.has('name') ? 'name' : '_type');
  }

  /** Where a text stands, without its quotes. */
  spanOf(key: string): Span {
    return this.source.span(...(this.places.get(key) ?? [this.offset, this.offset + 1]));
  }

  text(key: string): string {
    const value = this.fields.get(key);
    return typeof value === 'object' || value === undefined ? '' : `${value}`;
  }

  all(key: string): StarElement[] {
    return [this.fields.get(key)].flat().filter((value) => value instanceof StarElement);
  }

  /** The id that a field refers to, or empty. */
  reference(key: string): string {
    return this.all(key).at(0)?.text('$ref') ?? '';
  }

  /** Itself and all that it owns. */
  withDescendants(found: StarElement[] = []): StarElement[] {
    found.push(this);
    for (const key of this.fields.keys())
      for (const child of this.all(key)) if (child.type) child.withDescendants(found);
    return found;
  }
}

export function parseProject(source: LineIndex): Outcome<StarElement> {
  const outermost: Value[] = [];
  const open: (StarElement | Value[])[] = [outermost];
  let key = '';
  let fault: Outcome<never> | undefined;
  const stop = (code: string, message: string, offset: number): never => {
    fault = refuse(code, message, source.span(offset));
    throw new Error(message);
  };
  const add = (value: Value, offset: number, length: number): void => {
    const holder = open.at(-1)!;
    if (Array.isArray(holder)) holder.push(value);
    else holder.set(key, value, [offset + 1, offset + length - 1]);
  };
  const begin = (value: StarElement | Value[], offset: number): void => {
    add(value, offset, 0);
    if (open.push(value) > limits.nesting)
      stop('too-deep', `${source.file} nests more than ${limits.nesting} deep.`, offset);
  };
  try {
    visit(source.text, {
      onObjectBegin: (offset) => begin(new StarElement(source, offset), offset),
      onArrayBegin: (offset) => begin([], offset),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty: (name) => void (key = name),
      onLiteralValue: add,
      onError(error, offset) {
        const cause = printParseErrorCode(error)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase();
        stop(
          'malformed-json',
          `${source.file} is not well-formed JSON: ${cause}. Save it again from StarUML.`,
          offset,
        );
      },
    });
  } catch (error) {
    if (fault) return fault;
    throw error;
  }
  return { ok: true, value: outermost[0] as StarElement, diagnostics: [] };
}
