import { fits, foldUp, isConstant, type Enumeration, type Expression, type Sort } from './expressions';
import type { Names } from './names';

/** How tightly an expression's text binds. */
const BINDING = { choice: 0, or: 1, and: 2, comparison: 3, sum: 4, product: 5, atom: 6 } as const;
const LINE_WIDTH = 100;
/** A part with more names and numbers than this gets a DEFINE, if it is repeated or long. */
const MOST_LEAVES_IN_PLACE = 4;
const LONGEST_PART = 90;
/** Longer chains are grouped, as they can overflow NuSMV's stack. */
const LONGEST_CHAIN = 64;

const OPPOSITES = { '==': '!=', '<': '>=', '<=': '>' } as const;

interface Text {
  text: string;
  binding: number;
  /** For a chain of `&` or `|`, or a `case`: the pieces between which its line may be broken. */
  pieces?: string[];
}

/** An expression, as it is written in one sort. */
interface View {
  expression: Expression;
  sort: Sort;
  uses: number;
  shape?: Shape;
  /** The names and numbers in its text, once that is written. */
  leaves: number;
}

interface Shape {
  parts: View[];
  write: (parts: Text[]) => Text;
}

const atom = (text: string): Text => ({ text, binding: BINDING.atom });
const leaf = (text: Text): Shape => ({ parts: [], write: () => text });
const bound = ({ text, binding }: Text, least: number): string => (binding < least ? `(${text})` : text);
const joined = (pieces: string[], binding: number): Text => ({ text: pieces.join(' '), binding, pieces });

export function literal(value: number, sort: Sort): string {
  if (sort === 'boolean') return value ? 'TRUE' : 'FALSE';
  if (sort === 'integer') return value === -(2 ** 31) ? '(-2147483647 - 1)' : String(value);
  // Only an unreachable step gives a variable a value that it does not have.
  return sort.names[value - sort.min] ?? sort.names[0];
}

function caseText(cases: [test: string, value: string][]): Text {
  const lines = cases.map(
    ([test, value], index) => `${index === cases.length - 1 ? 'TRUE' : test} : ${value};`,
  );
  return joined(['case', ...lines, 'esac'], BINDING.atom);
}

function chain(kind: 'and' | 'or', parts: Text[]): Text {
  const sign = kind === 'and' ? '&' : '|';
  const linksOf = (part: Text): string[] =>
    part.binding === BINDING[kind] && part.pieces
      ? part.pieces.map((piece, index) => (index > 0 ? piece.slice(2) : piece))
      : [bound(part, BINDING.comparison)];
  const links = [...new Set(parts.flatMap(linksOf))];
  for (let span = LONGEST_CHAIN; span < links.length; span *= LONGEST_CHAIN)
    for (let first = 0; first < links.length; first += span) {
      links[first] = `(${links[first]}`;
      links[Math.min(first + span, links.length) - 1] += ')';
    }
  return joined(
    links.map((link, index) => (index > 0 ? `${sign} ${link}` : link)),
    BINDING[kind],
  );
}

/** Breaks a statement that is too long, with a piece on each line unless it `fills` them. */
export function wrapped(head: string, pieces: string[], tail: string, fills = pieces.length > 16): string[] {
  const whole = `${head}${pieces.join(' ')}${tail}`;
  if (whole.length <= LINE_WIDTH || pieces.length < 2) return [whole];
  const lines = [head.trimEnd()];
  pieces.forEach((piece, index) => {
    const fitsLine = fills && index > 0 && lines.at(-1)!.length + piece.length < LINE_WIDTH;
    lines.push(fitsLine ? `${lines.pop()} ${piece}` : `    ${piece}`);
  });
  lines.push(lines.pop() + tail);
  return lines;
}

/**
 * Writes expressions as well-typed SMV. All roots are announced first, so that it knows which parts are shared.
 * Those become DEFINEs, each of which comes out with the first root that needs it.
 */
export class ExpressionPrinter {
  /** By the expression's id. */
  private readonly views: View[][];
  private readonly texts = new Map<View, Text>();
  private definitions: string[] = [];

  constructor(
    private readonly names: Names,
    expressionCount: number,
  ) {
    this.views = new Array(expressionCount);
  }

  announce(root: Expression): void {
    const pending = [this.view(root, 'boolean')];
    for (let view; (view = pending.pop());)
      if (++view.uses === 1) for (const part of this.shapeOf(view).parts) pending.push(part);
  }

  /** An atom of a temporal formula. Any calculation in it gets a DEFINE, to keep the formula readable. */
  operand(condition: Expression): string {
    const view = this.view(condition, 'boolean');
    const written = this.textOf(view, false);
    return bound(
      /[?:+*/-]| mod /.test(written.text) ? this.define(view, written) : written,
      BINDING.comparison,
    );
  }

  /** The lines of `head condition tail`. */
  statement(head: string, condition: Expression, tail: string): string[] {
    const { text, pieces = [text] } = this.textOf(this.view(condition, 'boolean'), true);
    return wrapped(head, pieces, tail);
  }

  /** The DEFINEs that have become necessary since the last call. */
  takeDefinitions(): string[] {
    return this.definitions.splice(0);
  }

  private textOf(root: View, mayBeLong: boolean): Text {
    const write = (view: View, parts: Text[]): Text => {
      const shape = this.shapeOf(view);
      const written = shape.write(parts);
      const leaves = shape.parts.reduce((sum, part) => sum + part.leaves, 0) || 1;
      const isLong = written.text.length > LONGEST_PART && !(mayBeLong && view === root);
      const isBulky = leaves > MOST_LEAVES_IN_PLACE || written.text.startsWith('case ');
      if (isBulky && (isLong || view.uses > 1) && !isUpdate(view.expression))
        return this.define(view, written);
      view.leaves = leaves;
      return written;
    };
    return foldUp(root, (view) => this.shapeOf(view).parts, write, this.texts);
  }

  private define({ expression, sort }: View, { text, pieces = [text] }: Text): Text {
    const name = this.names.make(
      expression.hint ? `new ${expression.hint}` : sort === 'boolean' ? 'test' : 'value',
    );
    for (const line of wrapped(`  ${name} := `, pieces, ';')) this.definitions.push(line);
    return atom(name);
  }

  private view(expression: Expression, sort: Sort): View {
    const views = (this.views[expression.id] ??= []);
    let view = views.find((known) => known.sort === sort);
    if (!view) views.push((view = { expression, sort, uses: 0, leaves: 1, shape: undefined }));
    return view;
  }

  private shapeOf(view: View): Shape {
    return (view.shape ??= this.shape(view.expression, view.sort));
  }

  private shape(expression: Expression, sort: Sort): Shape {
    const { kind, operands } = expression;
    const isPlainConditional =
      kind === 'conditional' && (sort === 'boolean') === (expression.sort === 'boolean');
    if (kind !== 'constant' && !isPlainConditional && expression.sort !== sort)
      return this.conversion(expression, sort);
    switch (kind) {
      case 'constant':
        return leaf({
          text: literal(expression.min, sort),
          binding: expression.min < 0 ? BINDING.sum : BINDING.atom,
        });
      case 'state':
      case 'input':
        return leaf(atom(expression.declaration.name));
      case 'next':
        return leaf(atom(`next(${expression.declaration.name})`));
      case 'named':
        return leaf(atom(expression.name));
      case 'not':
        if (operands[0].kind === 'compare')
          return this.comparison(OPPOSITES[operands[0].operator], operands[0]);
        return {
          parts: [this.view(operands[0], sort)],
          write: ([part]) => atom(`!${bound(part, BINDING.atom)}`),
        };
      case 'and':
      case 'or':
        return {
          parts: operands.map((operand) => this.view(operand, sort)),
          write: (parts) => chain(kind, parts),
        };
      case 'compare':
        return this.comparison(expression.operator === '==' ? '=' : expression.operator, expression);
      case 'arithmetic': {
        const binding = '+-'.includes(expression.operator) ? BINDING.sum : BINDING.product;
        const sign = expression.operator === '%' ? 'mod' : expression.operator;
        return {
          parts: operands.map((operand) => this.view(operand, 'integer')),
          write: ([left, right]) => ({
            text: `${bound(left, binding)} ${sign} ${bound(right, binding + 1)}`,
            binding,
          }),
        };
      }
      case 'conditional':
        return {
          parts: operands.map((operand, index) => this.view(operand, index === 0 ? 'boolean' : sort)),
          write: ([test, then, otherwise]) => {
            const [first, second] = [test, then].map((part) => bound(part, BINDING.comparison));
            return joined(
              [`${first} ? ${second}`, `: ${bound(otherwise, BINDING.comparison)}`],
              BINDING.choice,
            );
          },
        };
    }
  }

  private comparison(sign: string, comparison: Expression): Shape {
    const sort = sign === '=' || sign === '!=' ? commonSort(comparison) : 'integer';
    return {
      parts: comparison.operands.map((operand) => this.view(operand, sort)),
      write: ([left, right]) => ({
        text: `${bound(left, BINDING.sum)} ${sign} ${bound(right, BINDING.sum)}`,
        binding: BINDING.comparison,
      }),
    };
  }

  /** Every other sort converts to and from the integers. */
  private conversion(expression: Expression, sort: Sort): Shape {
    const from = sort === 'integer' ? expression.sort! : 'integer';
    const source = this.view(expression, from);
    if (from === 'boolean') return { parts: [source], write: ([part]) => atom(`toint(${part.text})`) };
    if (sort === 'boolean')
      return {
        parts: [source],
        write: ([part]) => ({ text: `${bound(part, BINDING.sum)} != 0`, binding: BINDING.comparison }),
      };
    const { min, names } = (sort === 'integer' ? from : sort) as Enumeration;
    const values = names.map((_, index) => min + index);
    const possible = values.filter((value) => value >= expression.min && value <= expression.max);
    return {
      // It is written once for each value.
      parts: [source, source],
      write: ([part]) =>
        caseText(
          (possible.length > 0 ? possible : [min]).map((value) => [
            `${bound(part, BINDING.sum)} = ${literal(value, from)}`,
            literal(value, sort),
          ]),
        ),
    };
  }
}

function isUpdate({ kind, operands }: Expression): boolean {
  return kind === 'compare' && operands[0].kind === 'next';
}

/** The sort in which both sides of an equation can be written without loss. */
function commonSort(equation: Expression): Sort {
  const [left, right] = equation.operands;
  if (isUpdate(equation)) return left.sort!;
  const sort = left.sort ?? right.sort ?? 'integer';
  const suits = (side: Expression): boolean =>
    side.sort === sort ||
    (side.sort === undefined && fits(side, sort) && (sort !== 'boolean' || isConstant(side)));
  return suits(left) && suits(right) ? sort : 'integer';
}
