/**
 * Follows a log through every branch of a model at once. The set of branches after a line depends only on the set before
 * and on the line, so sets and their successors are remembered: most lines cost one look-up.
 */
import { evaluate } from '../system/interpreter';
import type { Move } from '../system/system';
import { isTimed } from '../system/time/timers';
import type { Observation } from './log';
import { Matcher } from './matching';
import { MAX_WAYS, TooManyWays, type Arc, type Node, type StateGraph } from './state-graph';
import {
  afterWaiting,
  atAnyTime,
  timingAfter,
  timingAtStart,
  timingKey,
  timingWithin,
  type Timing,
  type Window,
} from './timing';

/** The moves that led to a branch, last first. The start is the last. */
export interface Path {
  move: Move;
  before?: Path;
  /** On the step that a line speaks of. */
  line?: number;
}

export interface Branch {
  node: Node;
  timing?: Timing;
  /** What every way here has passed, and is not yet certain because other branches have not. */
  passed: bigint;
  path?: Path;
}

interface Frontier {
  branches: Branch[];
  /** By the key of a line without a time. */
  next?: Map<string, Frontier>;
}

export interface FollowerOptions {
  allowDrops: boolean;
  /** The run began at the log's time 0. */
  startsAtZero: boolean;
  keepsPaths: boolean;
}

/** States and sets are forgotten when there are this many, which keeps memory flat. */
const MAX_REMEMBERED = 20_000;
/** Where every line leads to a new state, as with a counter, remembering only costs. It is paused for this many lines. */
const PAUSE_LINES = 200_000;
const MAX_REMEMBERED_IN_PAUSE = 100;
const MAX_COMPARED = 200;

/** Branches, of which none stands for only a part of another. */
class Branches {
  readonly #byNode = new Map<Node, Branch[]>();
  #count = 0;

  get all(): Branch[] {
    const all: Branch[] = [];
    for (const branches of this.#byNode.values()) for (const branch of branches) all.push(branch);
    return all;
  }

  /** Gives the branch that has to be followed on, if this is news. */
  add(branch: Branch): Branch | undefined {
    const known = this.#byNode.get(branch.node) ?? [];
    // Time moves on, so the latest are the likeliest to cover it, and a long wait must not compare all with all.
    const wider = known
      .slice(-MAX_COMPARED)
      .findLast(({ timing }) => !timing || timing.zone.includes(branch.timing!.zone));
    if (wider) {
      const common = wider.passed & branch.passed;
      if (common === wider.passed) return undefined;
      wider.passed = common;
      return wider;
    }
    if (++this.#count > MAX_WAYS) throw new TooManyWays();
    known.push(branch);
    this.#byNode.set(branch.node, known);
    return branch;
  }
}

export class Follower {
  /** What every run that fits the log so far has passed. */
  certain = 0n;
  #frontier: Frontier;
  #isTiedToClock: boolean;
  readonly #frontiers = new Map<string, Frontier>();
  readonly #matchers = new Map<string, Matcher>();
  #links = 0;
  #forgottenAt = 0;
  #pausedUntil = 0;

  constructor(
    readonly graph: StateGraph,
    private readonly options: FollowerOptions,
  ) {
    const branches = graph.starts().map((arc) => ({
      node: arc.to,
      timing: isTimed(graph.system) ? timingAtStart(arc, options.startsAtZero) : undefined,
      passed: arc.passed,
      path: options.keepsPaths ? { move: arc.move } : undefined,
    }));
    this.#frontier = { branches };
    this.#isTiedToClock = options.startsAtZero;
  }

  get branches(): Branch[] {
    return this.#frontier.branches;
  }

  /** False when the line is impossible. Nothing has changed then. `window` is for a model with timers. */
  follow(says: Observation, line: number, window?: Window): boolean {
    if (this.#isTiedToClock && !window)
      this.#frontier = {
        branches: this.branches.map((branch) => ({
          ...branch,
          timing: branch.timing && atAnyTime(branch.timing),
        })),
      };
    this.#isTiedToClock = window !== undefined;
    const known = window ? undefined : this.#frontier.next?.get(says.key);
    if (known) {
      this.#frontier = known;
      return true;
    }
    const branches = this.after(says, window, line);
    if (branches.length === 0) return false;
    this.#settleAccounts(branches);
    const isPaused = line < this.#pausedUntil;
    if (window || isPaused || this.options.keepsPaths) this.#frontier = { branches };
    else this.#link(says.key, branches);
    if (isPaused && this.graph.size > MAX_REMEMBERED_IN_PAUSE + 4 * branches.length) this.#forgetStates();
    if (this.graph.size + this.#links + this.#matchers.size > MAX_REMEMBERED) this.#forgetAll(line);
    return true;
  }

  /** The branches that a line would leave. */
  after(says: Observation, window?: Window, line?: number): Branch[] {
    const matcher = this.matcherOf(says);
    const ready = this.ready(window);
    const received = says.event === undefined ? ready : this.#receiving(ready, matcher, line);
    if (says.states.length === 0) return received;
    return this.closure(received).filter(({ node }) =>
      matcher.conditions.every((active) => active && evaluate(this.graph.system, active, node.state)),
    );
  }

  matcherOf(says: Observation): Matcher {
    const matcher = this.#matchers.get(says.key) ?? new Matcher(this.graph.lowered, says);
    this.#matchers.set(says.key, matcher);
    return matcher;
  }

  /** Wherever the model may be when the next line comes. */
  ready(window?: Window): Branch[] {
    const reached = this.closure(this.branches, window?.latest ?? Infinity);
    if (!window) return reached;
    const inTime: Branch[] = [];
    for (const branch of reached) {
      const timing = timingWithin(branch.timing!, window);
      if (timing) inTime.push({ ...branch, timing });
    }
    return inTime;
  }

  /** What the model can do by itself. Time passes only if `until` says how far. */
  closure(from: Branch[], until?: number): Branch[] {
    const { graph } = this;
    const reached = new Branches();
    const waiting: Branch[] = [];
    const add = (branch: Branch): void => {
      const { node, timing } = branch;
      const later =
        timing && until !== undefined
          ? afterWaiting(graph.system, timing, graph.pace(node), until)
          : undefined;
      for (const each of later ? [{ ...branch, timing: later }, branch] : [branch]) {
        const news = reached.add(each);
        if (news) waiting.push(news);
      }
    };
    for (const branch of from) add({ ...branch });
    for (const branch of waiting) {
      for (const arc of graph.own(branch.node)) {
        const { command } = arc.move;
        const needsTime =
          graph.lowered.commands[command].cause === 'timer' &&
          graph.system.commands[command].timer === undefined;
        const next = needsTime && until === undefined ? undefined : this.step(branch, arc);
        if (next) add(next);
      }
    }
    return reached.all;
  }

  step({ timing: before, passed, path }: Branch, arc: Arc, line?: number): Branch | undefined {
    const timing = before && timingAfter(this.graph.system, before, arc);
    if (before && !timing) return undefined;
    return {
      node: arc.to,
      timing,
      passed: passed | arc.passed,
      path: path && { move: arc.move, before: path, line },
    };
  }

  /** The branches once the model has come to rest after the last line. */
  finish(): Branch[] {
    const resting = this.closure(this.branches).filter(({ node }) => this.graph.isAtRest(node));
    if (resting.length === 0) return this.branches;
    this.#settleAccounts(resting);
    return resting;
  }

  #receiving(ready: Branch[], matcher: Matcher, line?: number): Branch[] {
    const { graph, options } = this;
    const received = new Branches();
    for (const branch of ready) {
      let isReceived = false;
      for (const arcs of [
        graph.own(branch.node),
        ...matcher.events.map((event) => graph.fromOutside(branch.node, event)),
      ]) {
        for (const arc of arcs) {
          if (!arc.receipts.some((receipt) => matcher.matches(receipt))) continue;
          const next = options.allowDrops || !arc.isDrop ? this.step(branch, arc, line) : undefined;
          if (next) received.add(next);
          isReceived ||= next !== undefined;
        }
      }
      if (options.allowDrops && !isReceived && graph.isAtRest(branch.node)) received.add({ ...branch });
    }
    return received.all;
  }

  #settleAccounts(branches: Branch[]): void {
    this.certain |= branches.reduce((common, { passed }) => common & passed, -1n);
    for (const branch of branches) branch.passed &= ~this.certain;
  }

  #link(key: string, branches: Branch[]): void {
    const name = branches
      .map(
        ({ node, timing, passed }) =>
          `${node.id} ${passed ? passed.toString(32) : ''} ${timing ? timingKey(timing) : ''}`,
      )
      .sort()
      .join(';');
    const frontier = this.#frontiers.get(name) ?? { branches };
    this.#frontiers.set(name, frontier);
    (this.#frontier.next ??= new Map()).set(key, frontier);
    this.#frontier = frontier;
    this.#links += frontier.branches === branches ? branches.length : 1;
  }

  #forgetAll(line: number): void {
    const lines = line - this.#forgottenAt;
    if (Math.abs(this.graph.size - lines) < lines / 10) this.#pausedUntil = line + PAUSE_LINES;
    this.#forgottenAt = Math.max(line, this.#pausedUntil);
    this.#frontier = { branches: this.branches };
    this.#frontiers.clear();
    this.#matchers.clear();
    this.#links = 0;
    this.#forgetStates();
  }

  #forgetStates(): void {
    this.graph.forget(this.branches.map(({ node }) => node));
  }
}
