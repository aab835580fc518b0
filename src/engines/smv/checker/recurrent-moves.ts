import { pick, singleton } from '../diagrams/assignments';
import { FALSE, not } from '../diagrams/diagrams';
import type { Bdd } from '../diagrams/kernel';
import type { Variable } from '../language/term';
import { Machine, type Move, type Space } from './machine';

/** The values of a wider variable would take too long to sort into components. */
const WIDEST = 8;

/** The pairs of values of one variable that lie in one strongly connected component of its own changes. */
function sameComponent({ diagrams, layout }: Space, levels: number[], changes: Bdd): Bdd {
  const written = diagrams.cube(levels);
  const table = diagrams.eventTable([{ relation: changes, written }]);
  const blank = layout.blank();
  let pairs = FALSE;
  for (let rest = diagrams.exists(changes, diagrams.prime(written, written)); rest !== FALSE;) {
    const seed = singleton(diagrams, levels, pick(diagrams, rest, blank));
    const component = diagrams.saturate(seed, diagrams.saturate(seed, rest, table, false), table, true);
    pairs = diagrams.or(pairs, diagrams.and(component, diagrams.prime(component, written)));
    rest = diagrams.and(rest, not(component));
  }
  return pairs;
}

/** For each narrow variable that the move writes, how it may change on a step that stays inside `bound`. */
function changesOf({ diagrams, layout }: Space, move: Move, bound: Bdd): Map<Variable, Bdd> | undefined {
  const staying = diagrams.and(bound, diagrams.prime(bound, move.written));
  const parts = move.parts.map((part) => diagrams.and(part, staying));
  if (parts.includes(FALSE)) return undefined;
  const supports = parts.map((part) => diagrams.support(part, layout.levelCount));
  const changes = new Map<Variable, Bdd>();
  for (const variable of new Set(move.levels.map((level) => layout.owners[level >> 1]))) {
    if (layout.bits(variable).length > WIDEST) continue;
    const others = (index: number): Bdd =>
      diagrams.cube(supports[index].filter((level) => layout.owners[level >> 1] !== variable));
    changes.set(
      variable,
      diagrams.scope(() => diagrams.all(parts.map((part, index) => diagrams.exists(part, others(index))))),
    );
  }
  return changes;
}

/**
 * A machine with the same cycles inside `bound`, but fewer steps. On a cycle every variable comes back to its value,
 * so a change that no move can undo lies on none; and without it, other changes may lose their way back. The search
 * for cycles would otherwise peel such progress off one step at a time, through sets that count those steps.
 */
export function recurrentMoves(machine: Machine, bound: Bdd, held: Bdd[]): Machine {
  const { space } = machine;
  const { diagrams, layout } = space;
  return diagrams.discarding(() => {
    const entries = machine.moves.map((move) => ({ move, changes: changesOf(space, move, bound) }));
    const writers = new Map<Variable, typeof entries>();
    for (const entry of entries) {
      for (const variable of entry.changes?.keys() ?? []) {
        if (!writers.get(variable)?.push(entry)) writers.set(variable, [entry]);
      }
    }
    const pending = new Set(writers.keys());
    for (const variable of pending) {
      pending.delete(variable);
      const live = writers.get(variable)!.filter(({ changes }) => changes);
      const all = diagrams.any(live.map(({ changes }) => changes!.get(variable)!));
      const undoable = sameComponent(space, layout.levels([variable]), all);
      for (const entry of live) {
        if (!diagrams.intersects(entry.changes!.get(variable)!, not(undoable))) continue;
        for (const other of entry.changes!.keys()) if (other !== variable) pending.add(other);
        entry.move = { ...entry.move, parts: entry.move.parts.map((part) => diagrams.and(part, undoable)) };
        entry.changes = changesOf(space, entry.move, bound);
      }
    }
    return new Machine(
      space,
      entries.flatMap(({ move, changes }) => (changes ? [move] : [])),
      held,
    );
  });
}
