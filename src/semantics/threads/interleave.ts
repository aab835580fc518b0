// UML leaves the order among orthogonal regions open (2.5.1, 14.2.3.9.1), and PSSM lets their behaviours interleave.
// Where behaviours of different threads clash, the threads pause before each of them and a choice says which goes on.
// All this stays within one step, and threads that commute with the rest are left as they are.
import { assign, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, anyOf, constant, equals, FALSE, not, or, read } from '../../system/term';
import type { Concurrency, Fork, Thread } from './concurrency';
import { Resumables } from './resumable';
import { commute, useAnalysis, type Use, type Uses } from './uses';
import { callsFrom, newProcedure } from './workspace';

/** Each order is a path through one step, which the explicit search follows by itself. Six regions have 720. */
const MAX_ORDERS = 1000;

/** What can be put in another order: a behaviour, or the change of a region's state. */
interface Piece {
  statement: Statement;
  uses: Uses;
  isBehaviour: boolean;
}

interface Clashes {
  pieces: Set<Statement>;
  variables: Set<number>;
  /** Threads that clash, directly or through others, share a list. */
  groups: Map<Thread, Thread[]>;
}

/** The most stops on a path, and in how many orders they can be passed. */
interface Extent {
  stops: number;
  orders: number;
}

const NO_EXTENT: Extent = { stops: 0, orders: 1 };

function sideBySide(extents: Extent[]): Extent {
  let [stops, orders] = [0, 1];
  for (const extent of extents) {
    orders *= extent.orders;
    for (let own = 1; own <= extent.stops; own++) orders *= ++stops / own;
  }
  return { stops, orders: Math.round(orders) };
}

function inSequence(first: Extent, second: Extent): Extent {
  return { stops: first.stops + second.stops, orders: first.orders * second.orders };
}

function either(first: Extent, second: Extent): Extent {
  return { stops: Math.max(first.stops, second.stops), orders: Math.max(first.orders, second.orders) };
}

/** Rewrites each fork so that it runs in every order that can matter. All procedures must be complete. */
export function interleave(concurrency: Concurrency, isObserved?: (mark: number) => boolean): void {
  const interleaving = new Interleaving(concurrency, isObserved);
  const { procedures } = concurrency.workspace;
  const bodies = [...concurrency.forks].map(([procedure, fork]) => ({
    procedure: procedures[procedure],
    body: interleaving.scheduled(fork),
  }));
  for (const { procedure, body } of bodies) procedure.body = body;
}

class Interleaving {
  private readonly usesOf: (body: Statement[]) => Uses;
  private readonly pieces = new Map<Statement, Piece>();
  private readonly clashes = new Map<Fork, Clashes>();

  constructor(
    private readonly concurrency: Concurrency,
    isObserved?: (mark: number) => boolean,
  ) {
    this.usesOf = useAnalysis(concurrency.workspace, isObserved);
    for (const fork of concurrency.forks.values()) this.keepLeaversWhole(fork);
  }

  /** A thread that may leave the state around the regions must not do so while another is half way through. */
  private keepLeaversWhole(fork: Fork): void {
    const regions = new Set(fork.threads.map(({ region }) => region));
    const leaves = ({ body, region }: Thread): boolean =>
      [...this.usesOf(body)].some(
        ([variable, use]) => use !== 'read' && variable !== region && regions.has(variable),
      );
    if (!fork.threads.some(leaves)) return;
    for (const thread of fork.threads) thread.body = this.concurrency.atom('a whole region', thread.body);
  }

  /** Visits what can be reordered in a body, and the forks in it. */
  private walk(body: Statement[], onPiece: (piece: Piece) => void, onFork?: (fork: Fork) => void): void {
    const { atoms, forks, workspace } = this.concurrency;
    const seen = new Set<number>();
    const pending = body.toReversed();
    const visitNext = (statements: Statement[]): void =>
      statements.toReversed().forEach((statement) => pending.push(statement));
    const visit = (statement: Statement): void => {
      if (statement.kind === 'if') return visitNext([...statement.then, ...statement.otherwise]);
      if (statement.kind === 'assign' || (statement.kind === 'call' && atoms.has(statement.procedure))) {
        if (!this.pieces.has(statement)) {
          const isBehaviour = statement.kind === 'call';
          this.pieces.set(statement, { statement, uses: this.usesOf([statement]), isBehaviour });
        }
        return onPiece(this.pieces.get(statement)!);
      }
      if (statement.kind !== 'call' || seen.has(statement.procedure)) return;
      seen.add(statement.procedure);
      const fork = forks.get(statement.procedure);
      if (fork) onFork?.(fork);
      visitNext(
        fork?.threads.flatMap((thread) => thread.body) ?? workspace.procedures[statement.procedure].body,
      );
    };
    while (pending.length > 0) visit(pending.pop()!);
  }

  private clashesIn(fork: Fork): Clashes {
    const known = this.clashes.get(fork);
    if (known) return known;
    const users = new Map<number, { piece: Piece; thread: Thread; use: Use }[]>();
    for (const thread of fork.threads) {
      this.walk(thread.body, (piece) => {
        if (!piece.isBehaviour && thread.region === undefined) return;
        for (const [variable, use] of piece.uses) {
          if (!users.has(variable)) users.set(variable, []);
          users.get(variable)!.push({ piece, thread, use });
        }
      });
    }
    const groups = new Map(fork.threads.map((thread) => [thread, [thread]]));
    const found: Clashes = { pieces: new Set(), variables: new Set(), groups };
    for (const [variable, all] of users) {
      if (fork.ignores?.(variable)) continue;
      // One behaviour for each thread and use stands for its like, which keeps this linear in the pieces.
      const kinds = new Map<Thread, Map<Use, Piece[]>>();
      for (const { piece, thread, use } of all.filter((user) => user.piece.isBehaviour)) {
        const byUse = kinds.get(thread) ?? new Map<Use, Piece[]>();
        kinds.set(thread, byUse.set(use, byUse.get(use) ?? []));
        byUse.get(use)!.push(piece);
      }
      const clashing = new Set<Piece[]>();
      for (const { piece, thread, use } of all) {
        for (const [other, byUse] of kinds) {
          const rivals = other === thread ? [] : [...byUse].filter(([kind]) => !commute(use, kind));
          if (rivals.length === 0) continue;
          for (const [, pieces] of rivals) clashing.add(pieces);
          found.pieces.add(piece.statement);
          found.variables.add(variable);
          if (groups.get(thread) === groups.get(other)) continue;
          const merged = [...groups.get(thread)!, ...groups.get(other)!];
          for (const member of merged) groups.set(member, merged);
        }
      }
      for (const { statement } of [...clashing].flat()) found.pieces.add(statement);
    }
    this.clashes.set(fork, found);
    return found;
  }

  scheduled(fork: Fork): Statement[] {
    const { pieces, variables, groups } = this.clashesIn(fork);
    return [...new Set(groups.values())].flatMap((group) => {
      const threads = fork.threads.filter((thread) => group.includes(thread));
      const sequence = threads.flatMap(({ body }) => body);
      if (threads.length === 1) return sequence;
      const stops = new Set(pieces);
      this.walk(
        sequence,
        () => {},
        (inner) => this.clashesIn(inner).pieces.forEach((piece) => stops.add(piece)),
      );
      const extent = sideBySide(threads.map(({ body }) => this.extentOf(body, stops, new Map())));
      return extent.orders > MAX_ORDERS
        ? [...fork.inOneOrder([...variables].filter((variable) => variable >= 0)), ...sequence]
        : this.inEveryOrder(fork.owner, threads, stops, extent.stops);
    });
  }

  private extentOf(body: Statement[], stops: Set<Statement>, known: Map<number, Extent>): Extent {
    const { atoms, forks, alternatives, workspace } = this.concurrency;
    const ofBody = (statements: Statement[]): Extent => statements.map(ofOne).reduce(inSequence, NO_EXTENT);
    const ofOne = (statement: Statement): Extent => {
      if (stops.has(statement)) return { stops: 1, orders: 1 };
      if (statement.kind === 'if') return either(ofBody(statement.then), ofBody(statement.otherwise));
      if (statement.kind !== 'call' || atoms.has(statement.procedure)) return NO_EXTENT;
      const { procedure } = statement;
      if (!known.has(procedure)) {
        const threads = forks.get(procedure)?.threads.map((thread) => ofBody(thread.body));
        const combine = alternatives.has(procedure) ? either : inSequence;
        known.set(
          procedure,
          threads
            ? sideBySide(threads)
            : workspace.procedures[procedure].body.map(ofOne).reduce(combine, NO_EXTENT),
        );
      }
      return known.get(procedure)!;
    };
    callsFrom(workspace, body).forEach(ofOne);
    return ofBody(body);
  }

  /** The first call brings each thread to its first stop, and each further one passes one stop. */
  private inEveryOrder(owner: string, threads: Thread[], stops: Set<Statement>, rounds: number): Statement[] {
    const { workspace, forks, atoms } = this.concurrency;
    const resumables: Resumables = new Resumables(workspace, owner, 'scratch', {
      isStop: (statement) => stops.has(statement),
      inside: (procedure) =>
        atoms.has(procedure) ? [] : forks.get(procedure)?.threads.flatMap(({ body }) => body),
      replace: (procedure) => forks.get(procedure) && advance(forks.get(procedure)!.threads),
    });
    const { paused } = resumables;
    const scratch = (name: string, max: number): number =>
      workspace.variable(owner, name, { max, lifetime: 'scratch' });

    const advance = (all: Thread[]): Statement[] => {
      const pausing = all.filter(({ body }) => body.some((statement) => resumables.mayStop(statement)));
      const bodies = pausing.map(({ body }) => resumables.of('a region', body));
      const waiting = bodies.map(({ position }) => not(equals(position, 0)));
      const [turn, takesTurn] = [scratch('whose turn', bodies.length), scratch('takes the turn', 1)];
      const pick = bodies.flatMap((_, index) => {
        const take = [assign(turn, constant(index + 1))];
        const choice: Statement = { kind: 'choose', variable: takesTurn, min: 0, max: 1 };
        return when(
          and(equals(turn, 0), waiting[index]),
          when(anyOf(waiting.slice(index + 1)), [choice, ...when(equals(takesTurn, 0), take)], take),
        );
      });
      const starting = equals(turn, 0);
      return [
        assign(turn, FALSE),
        ...when(read(paused), pick),
        ...all.flatMap((thread) => {
          const index = pausing.indexOf(thread);
          if (index < 0) return when(starting, thread.body);
          return when(or(starting, equals(turn, index + 1)), [
            assign(paused, not(starting)),
            bodies[index].run,
          ]);
        }),
        assign(paused, anyOf(waiting)),
      ];
    };

    const round = newProcedure(workspace, 'the regions take turns', advance(threads));
    return [
      assign(paused, FALSE),
      round,
      ...Array.from({ length: rounds }, () => when(read(paused), [round])).flat(),
    ];
  }
}
