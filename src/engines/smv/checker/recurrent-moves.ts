import { pick, singleton } from '../diagrams/assignments';
import { FALSE, not, TRUE } from '../diagrams/diagrams';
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

/** The projection of `f` on each of the variables, by halves, so that a wide move is not gone through for each. */
function project(space: Space, f: Bdd, variables: Variable[], into: Map<Variable, Bdd>): void {
  const { diagrams, layout } = space;
  const kept = new Set(variables);
  const others = diagrams
    .support(f, layout.levelCount)
    .filter((level) => !kept.has(layout.owners[level >> 1]));
  const rest = diagrams.exists(f, diagrams.cube(others));
  if (variables.length === 1) into.set(variables[0], diagrams.and(into.get(variables[0]) ?? TRUE, rest));
  if (variables.length <= 1) return;
  project(space, rest, variables.slice(0, variables.length >> 1), into);
  project(space, rest, variables.slice(variables.length >> 1), into);
}

/** For each narrow variable that the move writes, how it may change on a step that stays inside `bound`. */
function changesOf(space: Space, move: Move, bound: Bdd): Map<Variable, Bdd> | undefined {
  const { diagrams, layout } = space;
  const staying = diagrams.and(bound, diagrams.prime(bound, move.written));
  const parts = move.parts.map((part) => diagrams.and(part, staying));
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
  const { diagrams, layout } = space;
  return diagrams.discarding(() => {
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
        const all = diagrams.any(live.map(({ changes }) => changes!.get(variable)!));
        const undoable = diagrams.scope(() => sameComponent(space, layout.levels([variable]), all));
        for (const entry of live) {
          if (!diagrams.intersects(entry.changes!.get(variable)!, not(undoable))) continue;
          limits.set(entry, diagrams.and(limits.get(entry) ?? TRUE, undoable));
        }
      }
      pending = new Set([...limits.keys()].flatMap(({ changes }) => [...changes!.keys()]));
      for (const [entry, limit] of limits) {
        entry.move = { ...entry.move, parts: entry.move.parts.map((part) => diagrams.and(part, limit)) };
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
