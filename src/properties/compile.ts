import type { Lowered } from '../semantics/lowered';
import { withoutSliced } from '../system/slicing';
import { observeMarks } from '../system/observe';
import type { Formula, Question } from '../system/question';
import type { System } from '../system/system';
import { and, compare, equals, FALSE, isFalse, not, or, type Term } from '../system/term';
import type { Atom } from './atom';
import {
  atom,
  atomsOf,
  binary,
  isBranching,
  isCondition,
  isQuantifier,
  unary,
} from '../system/formula/formula';
import type { Property } from './resolve';
import { TimeMonitor } from './time-monitor';
import { hasTimeBound, timedRuleOf } from './timed-rule';

/**
 * What follows a cut is not known. The `optimistic` reading takes it to be whatever suits the property, so a
 * failure is certain; the `pessimistic` reading takes the worst, so "holds" is certain. The `usual` one is pessimistic
 * under an outermost E and optimistic elsewhere: either way, a run that decides the verdict owes nothing to a cut.
 */
export type CutReading = 'usual' | 'optimistic' | 'pessimistic';

function conjoin(kind: 'and' | 'or' | 'implies' | 'iff', left: Formula, right: Formula): Formula {
  if (left.kind !== 'atom' || right.kind !== 'atom') return binary(left, kind, right);
  if (kind === 'iff') return atom(compare('==', left.atom, right.atom));
  return atom((kind === 'and' ? and : or)(kind === 'implies' ? not(left.atom) : left.atom, right.atom));
}

/** Turns properties into questions about one System, which observes their events. */
export class PropertyCompiler {
  readonly system: System;
  /** A property with a time bound is compiled alone, since its monitor adds steps. */
  readonly monitor?: TimeMonitor<Atom>;
  private readonly pulses = new Map<string, number>();

  /** `fairness` holds conditions that a fair run meets again and again. */
  constructor(
    private readonly lowered: Lowered,
    properties: Property[],
    private readonly fairness: Property[],
  ) {
    const events = [...properties, ...fairness]
      .flatMap(atomsOf)
      .flatMap((part) => (part.kind === 'event' && part.marks.length > 0 ? [part] : []));
    const observers = [...new Map(events.map(({ text, marks }) => [marks.join(), { name: text, marks }]))];
    const { system, pulses } = observeMarks(
      withoutSliced(lowered.system),
      observers.map(([, observer]) => observer),
    );
    observers.forEach(([key], index) => this.pulses.set(key, pulses[index]));
    // A cut run must stay fair, or what happened before the cut would be overlooked.
    const justice = [
      ...system.justice.map((term) => or(term, lowered.cut)),
      ...fairness.map((condition) => this.condition(condition, 'optimistic')),
    ];
    const timed = properties.find(hasTimeBound);
    if (timed && properties.length > 1)
      throw new Error('A property with a time bound is compiled with others.');
    this.monitor =
      timed &&
      new TimeMonitor(system, timedRuleOf(timed)!.rule, (part) => this.condition(part, 'optimistic'));
    this.system = this.monitor?.system ?? { ...system, justice };
  }

  condition(property: Property, reading: CutReading): Term {
    const formula = this.formula(property, true, reading);
    if (formula.kind !== 'atom') throw new Error('A temporal formula stands where a condition should.');
    return formula.atom;
  }

  /** For a time bound, this asks whether the `timedRuleOf` the property is kept. */
  question(property: Property, reading: CutReading = 'usual'): Question {
    if (hasTimeBound(property)) {
      const fearsCuts = reading === (timedRuleOf(property)!.isInverted ? 'optimistic' : 'pessimistic');
      return {
        kind: 'invariant',
        condition: not(or(this.monitor!.broken, fearsCuts ? this.lowered.cut : FALSE)),
      };
    }
    if (isCondition(property)) return { kind: 'invariant', condition: this.condition(property, reading) };
    return { kind: isBranching(property) ? 'ctl' : 'ltl', formula: this.formula(property, true, reading) };
  }

  /** `G p` and `AG p` as the invariant `p`, which every engine answers, and with a short run. */
  simplestQuestion(property: Property, reading: CutReading = 'usual'): Question {
    const always = property.kind === 'A' ? property.operand : property;
    const isInvariant =
      always.kind === 'G' && !always.bound && isCondition(always.operand) && this.fairness.length === 0;
    return this.question(isInvariant ? always.operand : property, reading);
  }

  private literal(part: Atom, trueAtCut: boolean): Term {
    const { cut } = this.lowered;
    if (part.kind === 'state') return trueAtCut ? or(part.term, cut) : and(part.term, not(cut));
    const pulse = this.pulses.get(part.marks.join());
    const occurred = pulse === undefined ? FALSE : equals(pulse, 1);
    // An event of the step that was cut did occur.
    return trueAtCut ? or(occurred, cut) : occurred;
  }

  private formula(property: Property, positive: boolean, given: CutReading): Formula {
    const isExistential = (property.kind === 'E') === positive;
    const reading =
      given === 'usual' && isQuantifier(property) ? (isExistential ? 'pessimistic' : 'optimistic') : given;
    const same = (part: Property): Formula => this.formula(part, positive, reading);
    const opposite = (part: Property): Formula => this.formula(part, !positive, reading);
    switch (property.kind) {
      case 'atom':
        return atom(this.literal(property.atom, positive === (reading !== 'pessimistic')));
      case 'not': {
        const operand = opposite(property.operand);
        return operand.kind === 'atom' ? atom(not(operand.atom)) : unary('not', operand);
      }
      case 'X':
      case 'F':
      case 'G':
      case 'A':
      case 'E':
        return unary(property.kind, same(property.operand));
      case 'and':
      case 'or':
        return conjoin(property.kind, same(property.left), same(property.right));
      case 'implies':
        return conjoin('implies', opposite(property.left), same(property.right));
      case 'iff': {
        const { left, right } = property;
        if (isFalse(this.lowered.cut)) return conjoin('iff', same(left), same(right));
        return same(binary(binary(left, 'implies', right), 'and', binary(right, 'implies', left)));
      }
      case 'U':
      case 'W':
      case 'R':
        return binary(same(property.left), property.kind, same(property.right));
    }
  }
}
