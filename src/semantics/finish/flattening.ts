// Whatever reads a System recurses into its `if`s and calls, and a browser gives a worker a small stack.
// So deep nests of either are made shallow here. Other statements stay as they are.
import { assign, forEachStatement, when } from '../../system/statement';
import type { Statement } from '../../system/system';
import { and, compare, FALSE, not, read, TRUE, type Term } from '../../system/term';
import type { SystemBuilder } from '../emit/builder';
import { newProcedure, type Call } from '../threads/workspace';

const [MAX_IF_DEPTH, MAX_CALL_DEPTH] = [64, 16];
/** The depth that is left of a nest of `if`s that was too deep. */
const KEPT_IF_DEPTH = 8;
/** A run of so many statements of one rank becomes a procedure. */
const BUNDLE_SIZE = 8;

function ifDepth(body: Statement[]): number {
  let deepest = 0;
  for (const statement of body)
    if (statement.kind === 'if')
      deepest = Math.max(deepest, 1 + ifDepth(statement.then), 1 + ifDepth(statement.otherwise));
  return deepest;
}

/** Adds procedures to a builder that has none yet, each after those that it calls. */
export class Flattening {
  private readonly callDepths: number[] = [];
  /** By procedure. A bundle of plain statements has rank 1, a bundle of those rank 2, and so on. */
  private readonly ranks = new Map<number, number>();

  constructor(private readonly builder: SystemBuilder) {}

  /** Adds a procedure, and gives its call. */
  procedure(name: string, given: Statement[]): Statement {
    const body = this.unnested(given);
    if (this.callDepth(body) < MAX_CALL_DEPTH) return this.add(name, body);
    // A chain of calls becomes a sequence. Its links share the bundles, so each stays short.
    const links = body.flatMap((statement) =>
      statement.kind === 'call' &&
      !this.rankOf(statement) &&
      this.callDepths[statement.procedure] >= MAX_CALL_DEPTH
        ? this.builder.procedures[statement.procedure].body
        : [statement],
    );
    return this.add(name, this.bundled(name, links));
  }

  unnested(body: Statement[]): Statement[] {
    if (ifDepth(body) <= MAX_IF_DEPTH) return body;
    const flat: Statement[] = [];
    this.unnest(body, TRUE, flat);
    return flat;
  }

  /** A flag for each side of an `if` says whether the run takes it, so its statements can stand at the top. */
  private unnest(body: Statement[], reached: Term, flat: Statement[]): void {
    let stretch: Statement[] = [];
    for (const statement of body) {
      if (statement.kind !== 'if' || ifDepth([statement]) <= KEPT_IF_DEPTH) {
        stretch.push(statement);
        continue;
      }
      flat.push(...when(reached, stretch));
      stretch = [];
      const { test, then, otherwise } = statement;
      const taken = this.flag(and(reached, compare('!=', test, FALSE)), flat);
      const passed = otherwise.length > 0 ? this.flag(and(reached, not(taken)), flat) : FALSE;
      this.unnest(then, taken, flat);
      this.unnest(otherwise, passed, flat);
    }
    flat.push(...when(reached, stretch));
  }

  private flag(value: Term, flat: Statement[]): Term {
    const flag = this.builder.branchFlag('', 'a branch');
    flat.push(assign(flag, value));
    return read(flag);
  }

  private add(name: string, body: Statement[]): Call {
    this.callDepths.push(this.callDepth(body));
    return newProcedure(this.builder, name, body);
  }

  private callDepth(body: Statement[]): number {
    let deepest = 0;
    forEachStatement(body, (statement) => {
      if (statement.kind === 'call') deepest = Math.max(deepest, 1 + this.callDepths[statement.procedure]);
    });
    return deepest;
  }

  private rankOf(statement: Statement): number {
    return statement.kind === 'call' ? (this.ranks.get(statement.procedure) ?? 0) : 0;
  }

  private bundled(name: string, body: Statement[]): Statement[] {
    const runs: Statement[][] = [];
    for (const statement of body) {
      const run = runs.at(-1);
      if (run && this.rankOf(run[0]) === this.rankOf(statement)) run.push(statement);
      else runs.push([statement]);
    }
    if (runs.every(({ length }) => length < BUNDLE_SIZE)) return body;
    const bundle = (run: Statement[]): Statement => {
      const call = this.add(`part of ${name}`, run);
      this.ranks.set(call.procedure, this.rankOf(run[0]) + 1);
      return call;
    };
    return this.bundled(
      name,
      runs.flatMap((run) => (run.length < BUNDLE_SIZE ? run : [bundle(run)])),
    );
  }
}
