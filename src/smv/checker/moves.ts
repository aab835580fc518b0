import { FALSE } from '../bdd/manager';
import type { Bdd } from '../bdd/kernel';
import type { Compiler } from '../encoding/compiler';
import type { Event } from '../encoding/events';
import { indicesOf } from '../encoding/supports';
import type { FlatModel } from '../language/flat-model';
import { flatten, READS_INPUT, READS_NEXT, type Term } from '../language/term';
import { cluster } from './clusters';
import type { Move } from './machine';

/** The events that are possible, as diagrams, which go into `held`. */
export function compileMoves(events: Event[], model: FlatModel, compiler: Compiler, held: Bdd[]): Move[] {
  const { bdds, layout } = compiler;
  const known = new Map<Term, Bdd[]>();
  const compile = (term: Term): Bdd =>
    term.flags & READS_INPUT ? compiler.stepCondition(term) : compiler.condition(term);

  /** "None of these holds" can be far larger than the sum of its parts, so it may stay in several. */
  function partsOf(term: Term, kept: Bdd[]): Bdd[] {
    if (!known.has(term)) {
      const denied = term.op === 'not' ? flatten('or', term.operands) : [];
      const parts =
        denied.length > 1
          ? cluster(
              bdds,
              denied.map((each) => compile(model.terms.not(each))),
              layout.levelCount,
            )
          : [compile(term)];
      known.set(term, parts);
      kept.push(...parts);
    }
    return known.get(term)!;
  }

  function moveOf(event: Event, kept: Bdd[]): Move[] {
    const variables = indicesOf(event.written).map((index) => model.variables[index]);
    const levels = layout.levels(variables);
    const written = bdds.cube(levels);
    const conjuncts = event.conjuncts.flatMap((term) =>
      partsOf(term, kept).map((f) => (term.flags & READS_NEXT ? bdds.holdUnwritten(f, written) : f)),
    );
    const valid = variables.map((variable) => compiler.validity(variable, 1));
    const parts = cluster(bdds, [...conjuncts, ...valid], layout.levelCount);
    held.push(written, ...parts);
    return parts.includes(FALSE) ? [] : [{ parts, levels, written }];
  }

  return bdds.withHeld((kept) => events.flatMap((event) => bdds.discarding(() => moveOf(event, kept))));
}
