import { pick, singleton } from '../bdd/assignments';
import { FALSE, not, TRUE } from '../bdd/manager';
import type { Bdd } from '../bdd/kernel';
import type { Variable } from '../language/term';
import { Machine, type Move, type Space } from './machine';

/** The values of a wider variable would take too long to sort into components. */
const WIDEST = 8;

/** The pairs of values of one variable that lie in one strongly connected component of its own changes. */
function sameComponent({ bdds, layout }: Space, levels: number[], changes: Bdd): Bdd {
  const written = bdds.cube(levels);
  const table = bdds.eventTable([{ relation: changes, written }]);
  const blank = layout.blank();
  let pairs = FALSE;
  for (let rest = bdds.exists(changes, bdds.prime(written, written)); rest !== FALSE;) {
    const seed = singleton(bdds, levels, pick(bdds, rest, blank));
    const component = bdds.saturate(seed, bdds.saturate(seed, rest, table, false), table, true);
    pairs = bdds.or(pairs, bdds.and(component, bdds.prime(component, written)));
    rest = bdds.and(rest, not(component));
  }
  return pairs;
}

/** The projection of `f` on each of the variables, by halves, so that a wide move is not gone through for each. */
function project(space: Space, f: Bdd, variables: Variable[], into: Map<Variable, Bdd>): void {
  const { bdds, layout } = space;
  const kept = new Set(variables);
  const others = bdds.support(f, layout.levelCount).filter((level) => !kept.has(layout.owners[level >> 1]));
  const rest = bdds.exists(f, bdds.cube(others));
  if (variables.length === 1) into.set(variables[0], bdds.and(into.get(variables[0]) ?? TRUE, rest));
  if (variables.length <= 1) return;
  project(space, rest, variables.slice(0, variables.length >> 1), into);
  project(space, rest, variables.slice(variables.length >> 1), into);
}

/** For each narrow variable that the move writes, how it may change on a step that stays inside `bound`. */
function changesOf(space: Space, move: Move, bound: Bdd): Map<Variable, Bdd> | undefined {
  const { bdds, layout } = space;
  const staying = bdds.and(bound, bdds.prime(bound, move.written));
  const parts = move.parts.map((part) => bdds.and(part, staying));
  if (parts.includes(FALSE)) return undefined;
  const written = new Set(move.levels.map((level) => layout.owners[level >> 1]));
  const narrow = [...written].filter((variable) => layout.bits(variable).length <= WIDEST);
  const changes = new Map<Variable, Bdd>();
  for (const part of parts) project(space, part, narrow, changes);
  return changes;
}

/**
 * A machine with the same cycles inside `bound`, but fewer steps. On a cycle every variable comes back to its value,
 * so a change that no move can undo lies on none; and without it, other changes may lose their way back. The search
 * for cycles would otherwise peel such progress off one step at a time, through sets that count those steps.
 */
export function recurrentMoves(machine: Machine, bound: Bdd, held: Bdd[]): Machine {
  const { space } = machine;
  const { bdds, layout } = space;
  return bdds.discarding(() => {
    const entries = machine.moves.map((move) => ({ move, changes: changesOf(space, move, bound) }));
    const writers = new Map<Variable, typeof entries>();
    for (const entry of entries) {
      for (const variable of entry.changes?.keys() ?? []) {
        if (!writers.get(variable)?.push(entry)) writers.set(variable, [entry]);
      }
    }
    for (let pending = new Set(writers.keys()); pending.size > 0;) {
      const limits = new Map<(typeof entries)[number], Bdd>();
      for (const variable of pending) {
        const live = writers.get(variable)!.filter(({ changes }) => changes);
        const all = bdds.any(live.map(({ changes }) => changes!.get(variable)!));
        const undoable = bdds.scope(() => sameComponent(space, layout.levels([variable]), all));
        for (const entry of live) {
          if (!bdds.intersects(entry.changes!.get(variable)!, not(undoable))) continue;
          limits.set(entry, bdds.and(limits.get(entry) ?? TRUE, undoable));
        }
      }
      pending = new Set([...limits.keys()].flatMap(({ changes }) => [...changes!.keys()]));
      for (const [entry, limit] of limits) {
        entry.move = { ...entry.move, parts: entry.move.parts.map((part) => bdds.and(part, limit)) };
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
