import { valueText, type Atom } from '../properties/atom';
import { formulaText, isCondition, operandsOf } from '../system/formula/formula';
import type { Property } from '../properties/resolve';
import type { Lowered } from '../semantics/lowered';
import { evaluate } from '../system/interpreter';
import { listed } from './narrate';
import type { Replay } from './replay';
import type { Trace } from './trace';
import { NO, OPEN, truthAt, YES, type Truths } from './truth';

export interface Explanation {
  sentences: string[];
  decidingStep: number;
}

/** A clause that says that the formula is true, or that it is false. */
export function clause(part: Property, isTrue = true): string {
  if (part.kind === 'atom') return isTrue ? part.atom.phrase : part.atom.denial;
  if (part.kind === 'not') return clause(part.operand, !isTrue);
  const isFlat = operandsOf(part).every(
    (operand) => operand.kind === part.kind || operandsOf(operand).length < 2,
  );
  if ((part.kind === 'and' || part.kind === 'or') && isFlat && isCondition(part)) {
    const word = (part.kind === 'and') === isTrue ? 'and' : 'or';
    return `${clause(part.left, isTrue)} ${word} ${clause(part.right, isTrue)}`;
  }
  return `"${formulaText(part, ({ text }) => text)}" ${isTrue ? 'holds' : 'does not hold'}`;
}

/** Something seen at one step, or a whole sentence about what follows that step. */
type Finding = { step: number; fact: string } | { step: number; sentence: string };

const MAX_FINDINGS = 6;

function fromStep(step: number): string {
  return step === 0 ? 'From the start' : `From step ${step} on`;
}

/** Follows the truth of a formula down to the atoms, steps and loops that decide it. */
class Reasons {
  constructor(
    private readonly lowered: Lowered,
    private readonly replay: Replay,
    private readonly truths: Truths<Atom>,
  ) {}

  /** The steps from this one on, once round the loop. */
  private future(from: number): number[] {
    const { loopStart } = this.replay.run;
    const all = this.replay.steps.map((_, step) => step);
    return [...all.slice(from), ...(loopStart === undefined ? [] : all.slice(loopStart + 1, from))];
  }

  /** Where a CTL formula is left open, the run was made to end, or to loop, where it has this truth. */
  private first(part: Property, from: number, truth: number): number | undefined {
    const steps = this.future(from);
    const found = steps.find((step) => truthAt(this.truths, part, step) === truth);
    return found ?? steps.findLast((step) => truthAt(this.truths, part, step) === OPEN);
  }

  private fact(atom: Atom, step: number, truth: number): Finding {
    const { state } = this.replay.steps[step];
    const values = (atom.kind === 'state' ? atom.reads : []).map(
      ({ name, value, type }) => `${name} is ${valueText(evaluate(this.lowered.system, value, state), type)}`,
    );
    return { step, fact: listed([...new Set(values)]) || (truth === YES ? atom.phrase : atom.denial) };
  }

  /** One operand that has its wanted truth is enough. */
  private either(step: number, ...options: [Property, number][]): Finding[] {
    const having = (value?: number): [Property, number] | undefined =>
      options.find(([part, truth]) => truthAt(this.truths, part, step) === (value ?? truth));
    const [part, truth] = having() ?? having(OPEN) ?? options[0];
    return this.why(part, step, truth);
  }

  private never(part: Property, step: number, truth: number): Finding[] {
    const isTrue = part.kind === 'not' ? truth === NO : truth === YES;
    const inner = part.kind === 'not' ? part.operand : part;
    const claim = isTrue ? 'it never happens that' : 'it is always true that';
    return [{ step, sentence: `${fromStep(step)}, ${claim} ${clause(inner)}.` }];
  }

  private sooner(part: Property, step: number, truth: number): Finding[] {
    return this.why(part, this.first(part, step, truth) ?? step, truth);
  }

  /** Why `left U right` or `left W right` is false; with the truths swapped, why `left R right` is true. */
  private brokenWait(left: Property, right: Property, step: number, truth: number): Finding[] {
    const broken = this.future(step).find((later) => truthAt(this.truths, left, later) === truth);
    if (broken === undefined) return this.never(right, step, YES - truth);
    const since = step === 0 ? '' : ` since step ${step}`;
    const sentence = `By then it has not happened${since} that ${clause(right, truth === NO)}.`;
    return [...this.why(left, broken, truth), { step: broken, sentence }];
  }

  /** What holds on every run or on none, which no single run shows. */
  private everyRun(part: Property & { operand: Property }, step: number, truth: number): Finding[] {
    const path = part.operand;
    const where = step === 0 ? 'From the start' : `From step ${step}`;
    const isUnreachable = path.kind === (truth === NO ? 'F' : 'G');
    const claim = isUnreachable
      ? `no run leads to a point where ${clause(operandsOf(path)[0], truth === NO)}`
      : `${truth === NO ? 'no' : 'every'} run satisfies "${formulaText(path, ({ text }) => text)}"`;
    return [{ step, sentence: `${where}, ${claim}.` }];
  }

  why(part: Property, step: number, truth: number): Finding[] {
    const opposite = YES - truth;
    switch (part.kind) {
      case 'atom':
        return [this.fact(part.atom, step, truth)];
      case 'not':
        return this.why(part.operand, step, opposite);
      case 'and':
      case 'or':
      case 'implies': {
        const leftTruth = part.kind === 'implies' ? opposite : truth;
        if ((part.kind === 'and') === (truth === NO))
          return this.either(step, [part.left, leftTruth], [part.right, truth]);
        return [...this.why(part.left, step, leftTruth), ...this.why(part.right, step, truth)];
      }
      case 'iff':
        return [part.left, part.right].flatMap((side) => {
          const value = truthAt(this.truths, side, step);
          return value === OPEN ? [] : this.why(side, step, value);
        });
      case 'X':
        return this.why(part.operand, this.future(step)[1] ?? step, truth);
      case 'F':
      case 'G':
        return (part.kind === 'F') === (truth === YES)
          ? this.sooner(part.operand, step, truth)
          : this.never(part.operand, step, opposite);
      case 'U':
      case 'W':
      case 'R':
        if ((part.kind === 'R') === (truth === YES))
          return this.brokenWait(part.left, part.right, step, truth);
        return this.first(part.right, step, truth) === undefined
          ? this.never(part.left, step, opposite)
          : this.sooner(part.right, step, truth);
      case 'A':
      case 'E':
        return (part.kind === 'A') === (truth === NO)
          ? this.why(part.operand, step, truth)
          : this.everyRun(part, step, truth);
    }
  }
}

export function atStep(trace: Trace, step: number): string {
  return step === 0 ? 'At the start' : `At step ${step} (${trace.steps[step].summary})`;
}

export function loopSentence({ steps, loopStart }: Trace): string[] {
  if (loopStart === undefined) return [];
  const [first, last] = [loopStart + 1, steps.length - 1];
  if (steps.slice(first).every(({ cause }) => cause === 'idle')) {
    const still = steps.findLastIndex(({ cause }) => cause !== 'idle');
    return [
      `After ${still === 0 ? 'the start' : `step ${still}`} nothing more has to happen, and nothing does.`,
    ];
  }
  return [first === last ? `Step ${last} repeats for ever.` : `Steps ${first} to ${last} repeat for ever.`];
}

/** Why the property has this truth at the given step of the run. */
export function explainProperty(
  lowered: Lowered,
  property: Property,
  evidence: { replay: Replay; trace: Trace; truths: Truths<Atom> },
  truth: number,
): Explanation {
  const { replay, trace, truths } = evidence;
  const findings = new Reasons(lowered, replay, truths).why(property, 0, truth).slice(0, MAX_FINDINGS);
  const sentences: string[] = [];
  let facts: string[] = [];
  findings.forEach((finding, index) => {
    if ('sentence' in finding) return void sentences.push(finding.sentence);
    facts.push(finding.fact);
    const next = findings.at(index + 1);
    if (next && 'fact' in next && next.step === finding.step) return;
    sentences.push(`${atStep(trace, finding.step)}, ${listed([...new Set(facts)])}.`);
    facts = [];
  });
  return {
    sentences: [...sentences, ...loopSentence(trace)],
    decidingStep: Math.max(0, ...findings.map(({ step }) => step)),
  };
}
