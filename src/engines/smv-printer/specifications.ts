import type { Formula, Question } from '../../system/question';
import type { PropertyKind } from '../../smv/language/syntax';
import { Elimination } from './elimination';
import type { Encoding } from './encoding';
import type { Expression } from './expressions';

export interface Specification {
  kind: PropertyKind;
  /** What it says, for a comment. */
  note: string;
  formula: Formula<Expression>;
}

type SmvFormula = Formula<Expression>;

const atom = (condition: Expression): SmvFormula => ({ kind: 'atom', atom: condition });
const under = (operators: ('A' | 'E' | 'F' | 'G')[], operand: SmvFormula): SmvFormula =>
  operators.reduceRight((inner: SmvFormula, kind) => ({ kind, operand: inner }), operand);

function translate(encoding: Encoding, formula: Formula): SmvFormula {
  if (formula.kind === 'atom') return atom(encoding.condition(formula.atom));
  if ('operand' in formula) return { kind: formula.kind, operand: translate(encoding, formula.operand) };
  return {
    kind: formula.kind,
    left: translate(encoding, formula.left),
    right: translate(encoding, formula.right),
  };
}

function describeMarks({ system }: Encoding, marks: number[]): string {
  const shown = [...new Set(marks.map((mark) => system.marks[mark]))];
  return shown.slice(0, 3).join('; ') + (shown.length > 3 ? `; and ${shown.length - 3} more` : '');
}

/** Marks need no variables: a specification speaks of the condition under which the next step passes one. */
export function specificationOf(encoding: Encoding, question: Question): Specification {
  const { expressions } = encoding;
  switch (question.kind) {
    case 'invariant':
      return { kind: 'INVARSPEC', note: '', formula: atom(encoding.condition(question.condition)) };
    case 'neverMarked': {
      const atStart = encoding.passingAtStart(question.marks).condition;
      const passes = expressions.any([atStart, ...encoding.passing(question.marks).values()]);
      const when = atStart === expressions.true ? 'It happens at the start' : 'False if this can happen';
      const note = `${when}: ${describeMarks(encoding, question.marks) || 'nothing'}`;
      return { kind: 'INVARSPEC', note, formula: atom(expressions.not(passes)) };
    }
    case 'recoverable': {
      const canPass = encoding.passing(
        question.marks,
        (path) => new Elimination(expressions, path).condition,
      );
      const goal = expressions.any([encoding.condition(question.goal), ...canPass.values()]);
      return {
        kind: 'CTLSPEC',
        note: 'This always stays within reach',
        formula: under(['A', 'G', 'E', 'F'], atom(goal)),
      };
    }
    case 'acyclic': {
      const note = 'These steps cannot go on for ever by themselves';
      if (question.commands.length === 0) return { kind: 'INVARSPEC', note, formula: atom(expressions.true) };
      return {
        kind: 'LTLSPEC',
        note,
        formula: under(['G', 'F'], atom(expressions.not(encoding.taken(question.commands)))),
      };
    }
    case 'ltl':
    case 'ctl':
      return {
        kind: question.kind === 'ltl' ? 'LTLSPEC' : 'CTLSPEC',
        note: '',
        formula: translate(encoding, question.formula),
      };
  }
}

const CONNECTIVES = { and: '&', or: '|', implies: '->', iff: '<->', U: 'U', R: 'V' } as const;

/** SMV has no weak until, and its CTL has no release either. */
export function formulaText(formula: SmvFormula, atomText: (condition: Expression) => string): string {
  const operand = (part: SmvFormula): string => {
    const text = formulaText(part, atomText);
    return /^!?\w+$/.test(text) || (part.kind === 'atom' && text.startsWith('(')) ? text : `(${text})`;
  };
  switch (formula.kind) {
    case 'atom':
      return atomText(formula.atom);
    case 'not':
      return `!${operand(formula.operand)}`;
    case 'X':
    case 'F':
    case 'G':
      return `${formula.kind} ${operand(formula.operand)}`;
    case 'W':
      return `(${operand(formula.left)} U ${operand(formula.right)}) | (G ${operand(formula.left)})`;
    case 'A':
    case 'E': {
      const path = formula.operand;
      if (!('left' in path)) return formula.kind + formulaText(path, atomText);
      const [left, right] = [operand(path.left), operand(path.right)];
      if (path.kind === 'U') return `${formula.kind} [ ${left} U ${right} ]`;
      const dual = formula.kind === 'A' ? 'E' : 'A';
      return `!${dual} [ ${path.kind === 'R' ? `!${left} U !${right}` : `!${right} U (!${left} & !${right})`} ]`;
    }
    default:
      return `${operand(formula.left)} ${CONNECTIVES[formula.kind]} ${operand(formula.right)}`;
  }
}
