import { FALSE, TRUE } from '../bdd/manager';
import type { Bdd } from '../bdd/kernel';
import { cluster } from './clusters';
import { Machine, type Move } from './machine';
import type { StateSpace } from './state-space';
import type { Tableau } from './tableau';
import { Walk } from './walk';

function productMachine(
  { bdds, compiler, machine, model }: StateSpace,
  tableau: Tableau,
  held: Bdd[],
): Machine {
  const { layout } = compiler;
  const { terms } = model;
  const promised = layout.levels(tableau.promises);
  const observing = layout.levels([...tableau.observers.values()]);
  const constraints = cluster(
    bdds,
    tableau.transitions.map((term) => compiler.stepCondition(term)),
    layout.levelCount,
  );
  const observers = [...tableau.observers].map(([term, variable]) => ({
    level: layout.levels([variable])[0],
    reads: new Set(bdds.support(compiler.condition(term), layout.levelCount)),
    update: compiler.condition(terms.next(terms.equal(terms.variable(variable), term))),
  }));
  const extend = (move: Move): Move => {
    const affected = observers.filter(({ reads }) => move.levels.some((level) => reads.has(level)));
    const levels = [...move.levels, ...promised, ...affected.map(({ level }) => level)];
    const written = bdds.cube(levels);
    const added = [...constraints, ...affected.map(({ update }) => update)].map((f) =>
      bdds.holdUnwritten(f, written),
    );
    const parts = cluster(bdds, [...move.parts, ...added], layout.levelCount);
    held.push(written, ...parts);
    return { parts, levels, written };
  };
  const stateLevels = [...machine.space.stateLevels, ...promised, ...observing].sort((a, b) => a - b);
  const moves = machine.moves.map((move) => bdds.discarding(() => extend(move)));
  return new Machine({ ...machine.space, stateLevels }, moves, held);
}

/** If the model has a fair path that the tableau accepts, returns a way to make a lasso of one. */
export function findAccepted(space: StateSpace, tableau: Tableau, held: Bdd[]): (() => Walk) | undefined {
  const { bdds, compiler, model } = space;
  const { terms } = model;
  const product = productMachine(space, tableau, held);
  const observed = [...tableau.observers].map(([term, variable]) =>
    terms.equal(terms.variable(variable), term),
  );
  const initial = [...tableau.initial, ...observed].reduce(
    (set, term) => bdds.and(set, compiler.condition(term)),
    space.initial,
  );
  const reachable = product.closure(initial, 'forward', space.reachable);
  const fairness = space.fairness(product, held, tableau.justice, tableau.compassion);
  const core = fairness.narrowCore(reachable, TRUE);
  held.push(initial, reachable, core);
  if (core === FALSE) return undefined;
  return () => {
    const walk = new Walk(product, initial);
    fairness.loop(walk, reachable, core);
    return walk;
  };
}
