import { MAX_EVENTS } from '../bdd/kernel';
import type { FlatModel } from '../language/flat-model';
import { flatten, fold, READS_INPUT, READS_NEXT, subterms, type Term, type Variable } from '../language/term';
import { domainSize, valueAt } from './layout';
import { indicesOf, setOf, Supports, type VariableSet } from './supports';

/** One way to take a step. It changes only the written variables: the frame conditions that said so are gone. */
export interface Event {
  conjuncts: Term[];
  written: VariableSet;
}

/** Stands for "this term says more than that variables keep their values". */
const NOT_A_FRAME = -1n;
/** The most terms that are rebuilt in order to split a relation by the values of an input. */
const SUBSTITUTION_BUDGET = 20_000_000;
/** A variable may be an index when it has so many values, and the next values of so many others depend on it. */
const INDEX_VALUES = { fewest: 12, most: 128 };
const FEWEST_INDEXED = 12;
const INDICES_TRIED = 3;

/** The transition relation as a disjunction of events. A synchronous model is a single one. */
export function splitIntoEvents(model: FlatModel, supports: Supports): Event[] {
  const events = new Splitter(model, supports).events();
  const invariants = flatten('and', model.invariants);
  for (const { conjuncts, written } of events) {
    for (const invariant of invariants) {
      if (supports.of(invariant) & written) conjuncts.push(model.terms.next(invariant));
    }
  }
  return events;
}

function framedVariable({ op, operands: [a, b] }: Term): Variable | undefined {
  return op === 'equal' && 'variable' in a && 'variable' in b && a.variable === b.variable && a.op !== b.op
    ? a.variable
    : undefined;
}

class Splitter {
  private readonly frameSets = new Map<Term, VariableSet>();
  private readonly frameCounts = new Map<Term, number>();
  private readonly whole: Event;
  private room = MAX_EVENTS / 2;

  constructor(
    private readonly model: FlatModel,
    private readonly supports: Supports,
  ) {
    const written = setOf(model.variables.filter(({ role }) => role === 'state'));
    this.whole = this.dropFrames({ conjuncts: model.transitions, written });
  }

  events(): Event[] {
    return this.byControl().flatMap((event) => this.byIndex(event));
  }

  private byControl(): Event[] {
    const { selector } = this.model;
    if (selector)
      return valuesOf(selector).flatMap((value) => this.byDisjunction(this.given(selector, value)));
    const events = this.byDisjunction(this.whole);
    return (events.length === 1 && this.byInput()) || events;
  }

  /** The variables that the term keeps, if that is all it says. */
  private frames(root: Term): VariableSet {
    return fold(
      root,
      this.frameSets,
      (term, operands) => {
        if (term.op === 'and' && operands.length > 0) return operands.reduce((union, each) => union | each);
        const variable = framedVariable(term);
        return variable ? setOf([variable]) : NOT_A_FRAME;
      },
      (term) => (term.op === 'and' && term.flags & READS_NEXT ? term.operands : []),
    );
  }

  private dropFrames(event: Event): Event {
    let kept = 0n;
    const conjuncts: Term[] = [];
    for (const term of subterms(
      event.conjuncts,
      (each) => each.op === 'and' && this.frames(each) === NOT_A_FRAME,
    )) {
      const frames = this.frames(term);
      if (frames !== NOT_A_FRAME) kept |= frames;
      else if (term.op !== 'and') conjuncts.push(term);
    }
    return { conjuncts, written: event.written & ~kept };
  }

  /** About how many variables the term keeps, averaged over its alternatives. */
  private frameCount(root: Term): number {
    const parts = ({ op, flags, operands }: Term): readonly Term[] => {
      if (!(flags & READS_NEXT)) return [];
      return op === 'and' || op === 'or' ? operands : op === 'if' ? operands.slice(1) : [];
    };
    const count = (term: Term, counts: number[]): number => {
      if (counts.length === 0) return framedVariable(term) ? 1 : 0;
      return counts.reduce((sum, each) => sum + each) / (term.op === 'and' ? 1 : counts.length);
    };
    return fold(root, this.frameCounts, count, parts);
  }

  private alternatives(choice: Term): Term[] {
    const { terms } = this.model;
    const isChoice = (term: Term): boolean => term.op === 'or' && (term.flags & READS_NEXT) > 0;
    if (choice.op === 'or') return [...subterms([choice], isChoice)].filter((term) => !isChoice(term));
    const alternatives: Term[] = [];
    let [rest, noneBefore] = [choice, terms.true];
    for (; rest.op === 'if'; rest = rest.operands[2]) {
      alternatives.push(terms.and([noneBefore, rest.operands[0], rest.operands[1]]));
      noneBefore = terms.and([noneBefore, terms.not(rest.operands[0])]);
    }
    // The check for errors shows that a case never falls through.
    return rest.op === 'failure' ? alternatives : [...alternatives, terms.and([noneBefore, rest])];
  }

  /** The conjunct to split on. Where several are alike, splitting them all would multiply the events. */
  private dominantChoice({ conjuncts, written }: Event): Term | undefined {
    const choices = conjuncts.filter((term) => this.frameCount(term) > 0);
    if (choices.length === 0) return undefined;
    const best = choices.reduce((a, b) => (this.frameCount(b) > this.frameCount(a) ? b : a));
    const total = choices.reduce((sum, choice) => sum + this.frameCount(choice), 0);
    const count = this.frameCount(best);
    return count * 1.5 >= total && count * 4 >= indicesOf(written).length ? best : undefined;
  }

  private byDisjunction(start: Event): Event[] {
    const events: Event[] = [];
    for (const pending = [start]; pending.length > 0;) {
      const event = pending.pop()!;
      const choice = this.dominantChoice(event);
      const alternatives = choice && this.alternatives(choice);
      if (!alternatives || alternatives.length > this.room) {
        events.push(event);
        continue;
      }
      this.room -= alternatives.length;
      const rest = event.conjuncts.filter((term) => term !== choice);
      for (const alternative of alternatives.reverse()) {
        pending.push(this.dropFrames({ conjuncts: [...rest, alternative], written: event.written }));
      }
    }
    return events;
  }

  /** The step that is taken when a variable has its value number `code`. */
  private given(decider: Variable, code: number, event = this.whole): Event {
    const { terms } = this.model;
    const [variable, value] = [
      terms.variable(decider),
      terms.constant(valueAt(decider, BigInt(code)), decider.type),
    ];
    const known = new Map([[variable, value]]);
    const conjuncts = event.conjuncts.map((conjunct) =>
      fold(
        conjunct,
        known,
        (term, operands) => terms.rebuild(term, operands),
        (term) => (decider.role !== 'input' || term.flags & READS_INPUT ? term.operands : []),
      ),
    );
    return this.dropFrames({
      conjuncts: [terms.equal(variable, value), ...conjuncts],
      written: event.written,
    });
  }

  private likelyIndices({ conjuncts, written }: Event): Variable[] {
    if (conjuncts.length < FEWEST_INDEXED || indicesOf(written).length < FEWEST_INDEXED) return [];
    const most = Math.min(INDEX_VALUES.most, this.room);
    const updates = conjuncts.filter(({ flags }) => flags & READS_NEXT).map((term) => this.supports.of(term));
    return this.model.variables
      .filter(
        (each) =>
          each.role === 'state' && domainSize(each) >= INDEX_VALUES.fewest && domainSize(each) <= most,
      )
      .map((variable) => {
        const bit = setOf([variable]);
        return { variable, uses: updates.filter((support) => support & bit).length };
      })
      .filter(({ uses }) => uses >= FEWEST_INDEXED)
      .sort((a, b) => b.uses - a.uses)
      .slice(0, INDICES_TRIED)
      .map(({ variable }) => variable);
  }

  /** An assignment to `a[i]` may write any element, but for each value of `i` it is a small event. */
  private byIndex(event: Event): Event[] {
    for (const index of this.likelyIndices(event)) {
      const most = indicesOf(event.written).length / 3;
      const events: Event[] = [];
      const isSmall = (code: number): boolean => {
        events.push(this.given(index, code, event));
        return indicesOf(events[code].written).length <= most;
      };
      if (!valuesOf(index).every(isSmall)) continue;
      this.room -= events.length;
      return events;
    }
    return [event];
  }

  /** Finds an input that acts as a scheduler: under each of its values, most variables stay as they are. */
  private byInput(): Event[] | undefined {
    const { conjuncts, written } = this.whole;
    const readers = new Map<Variable, number>();
    const inputs = setOf(this.model.variables.filter(({ role }) => role === 'input'));
    for (const index of conjuncts.flatMap((term) => indicesOf(this.supports.of(term) & inputs))) {
      const input = this.model.variables[index];
      readers.set(input, (readers.get(input) ?? 0) + 1);
    }
    const [input] = [...readers].sort((a, b) => b[1] - a[1])[0] ?? [];
    if (!input || domainSize(input) < 3 || domainSize(input) > MAX_EVENTS / 4) return undefined;
    const size = subterms(conjuncts, (term) => (term.flags & READS_INPUT) > 0).size;
    if (size * domainSize(input) > SUBSTITUTION_BUDGET) return undefined;
    const total = indicesOf(written).length;
    const events: Event[] = [];
    let excess = 0;
    for (const code of valuesOf(input)) {
      const event = this.given(input, code);
      excess += indicesOf(event.written).length - total * 0.6;
      if (excess > total) return undefined;
      events.push(event);
    }
    return excess > 0 ? undefined : events.flatMap((event) => this.byDisjunction(event));
  }
}

function valuesOf(variable: Variable): number[] {
  return Array.from({ length: domainSize(variable) }, (_, code) => code);
}
