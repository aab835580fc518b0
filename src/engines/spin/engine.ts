import type { Question } from '../../system/question';
import type { Run, System } from '../../system/system';
import type { Answer, Engine, EngineLimits, EngineReport } from '../engine';
import { HOW_TO_ADD_SPIN } from './manifest';
import { replayTrail, type Search } from './pan';
import { generatePan } from './pan-source';
import { neverClaim } from './never-claim';
import { type PromelaModel, promelaModel } from './promela/print';
import { loadToolchain, type OpenFile, type Toolchain } from './toolchain';
import { readLasso, readPath } from './trail';
import { Verifier } from './verifier';

/** The compiler cannot be interrupted, and past this size it would take minutes. */
const MOST_STATEMENTS = 400_000;
/** A pan holds fewer than 256 claims. */
const CLAIMS_AT_ONCE = 100;
const CACHED_VERIFIERS = 8;
/** pan prints its counts with eight digits. */
const MOST_EXACT_STATES = 99_999_999;

const OUT_OF_TIME = 'SPIN reached the time limit.';

function unknown(reason: string): Answer {
  return { verdict: 'unknown', reason };
}

/** The answer to a question for which the search found no violation. */
function withoutViolation(search: Search): Answer {
  switch (search.ending) {
    case 'complete':
      return { verdict: 'holds' };
    case 'time':
      return unknown(OUT_OF_TIME);
    case 'memory':
      return unknown('SPIN reached the memory limit.');
    case 'depth':
      return unknown('SPIN reached the greatest search depth that the memory limit allows.');
    case 'found':
    case 'stack':
      return unknown("SPIN's verifier stopped before it had seen every state.");
    case 'error':
      return unknown(`SPIN's verifier stopped: ${search.message}.`);
  }
}

/** Most of the runs for a model's thousands of marks are never looked at. */
function failing(read: () => Run): Answer {
  let run: Run | undefined;
  return {
    verdict: 'fails',
    get run(): Run {
      return (run ??= read());
    },
  };
}

function isSafety({ kind }: Question): boolean {
  return kind === 'invariant' || kind === 'neverMarked';
}

function isLiveness({ kind }: Question): boolean {
  return kind === 'ltl' || kind === 'acyclic';
}

class Session {
  private readonly verifiers = new Map<string, Verifier>();

  constructor(private readonly toolchain: Toolchain) {}

  /** All the questions share one verifier and one search. */
  async safety(system: System, questions: Question[], limits: EngineLimits): Promise<EngineReport> {
    const verifier = await this.verifier(
      system,
      promelaModel(system, questions),
      '',
      questions.length,
      limits,
    );
    const { findings, last } = await verifier.verify({ wanted: questions.length }, limits);
    const answers = questions.map(() => withoutViolation(last));
    for (const { question, pan, trail } of findings) {
      answers[question! - 1] = failing(() => readPath(system, replayTrail(pan, trail)));
    }
    // One of pan's states precedes the start.
    const counted = last.ending === 'complete' && last.states < MOST_EXACT_STATES;
    return counted ? { answers, reachableStates: `${last.states - 1}` } : { answers };
  }

  /** The questions share one verifier, and each has a search of its own. */
  async liveness(system: System, questions: Question[], limits: EngineLimits): Promise<Answer[]> {
    const model = promelaModel(system, questions);
    limits.onProgress?.({ activity: 'Translating the formulas' });
    const automata = model.claims.map((claim, index) => {
      // A formula that SPIN cannot translate must leave time for the others.
      const share = (limits.deadline - Date.now()) / Math.min(4, questions.length - index + 1);
      return neverClaim(this.toolchain.spin, claim, Date.now() + share);
    });
    const answers: Answer[] = [];
    let verifier: Verifier | undefined;
    for (const [index, { name: claim }] of model.claims.entries()) {
      if (!automata[index])
        answers.push(unknown('SPIN could not translate the formula within the time limit.'));
      else if (Date.now() > limits.deadline) answers.push(unknown(OUT_OF_TIME));
      else {
        verifier ??= await this.verifier(system, model, automata.join(''), 0, limits);
        const { findings, last } = await verifier.verify({ claim, wanted: 1 }, limits);
        const found = findings.at(0);
        answers.push(
          found
            ? failing(() => readLasso(replayTrail(found.pan, found.trail, claim)))
            : withoutViolation(last),
        );
      }
    }
    return answers;
  }

  private async verifier(
    system: System,
    model: PromelaModel,
    claims: string,
    checks: number,
    limits: EngineLimits,
  ): Promise<Verifier> {
    const { statements } = model;
    if (statements > MOST_STATEMENTS) {
      throw new Error(`its Promela has more than ${MOST_STATEMENTS.toLocaleString('en')} statements`);
    }
    const text = model.print() + claims;
    const key = `${checks} ${text}`;
    let verifier = this.verifiers.get(key);
    if (!verifier) {
      limits.onProgress?.({ activity: 'Generating the verifier' });
      const files = await generatePan(this.toolchain, text, checks);
      // Four bytes hold any variable, and the rest has room for what the claims add.
      verifier = new Verifier(this.toolchain, files, statements, 4 * system.variables.length + 4096);
    }
    this.verifiers.delete(key);
    this.verifiers.set(key, verifier);
    if (this.verifiers.size > CACHED_VERIFIERS) this.verifiers.delete(this.verifiers.keys().next().value!);
    return verifier;
  }
}

async function answerAll(
  session: Session,
  system: System,
  questions: Question[],
  limits: EngineLimits,
): Promise<EngineReport> {
  const report: EngineReport = {
    answers: questions.map(() => unknown('SPIN checks LTL and invariants, but not CTL.')),
  };
  const indicesOf = (test: (question: Question) => boolean): number[] =>
    questions.flatMap((question, index) => (test(question) ? [index] : []));
  const ask = async (indices: number[], answer: (asked: Question[]) => Promise<Answer[]>): Promise<void> => {
    if (indices.length === 0) return;
    if (Date.now() > limits.deadline)
      return indices.forEach((index) => (report.answers[index] = unknown(OUT_OF_TIME)));
    const answers = await answer(indices.map((index) => questions[index])).catch((error: Error) =>
      indices.map(() => unknown(`SPIN could not check this model: ${error.message.split('\n')[0]}.`)),
    );
    indices.forEach((index, position) => (report.answers[index] = answers[position]));
  };
  await ask(indicesOf(isSafety), async (asked) => {
    const { answers, reachableStates } = await session.safety(system, asked, limits);
    if (reachableStates) report.reachableStates = reachableStates;
    return answers;
  });
  for (const rest = indicesOf(isLiveness); rest.length > 0;) {
    await ask(rest.splice(0, CLAIMS_AT_ONCE), (asked) => session.liveness(system, asked, limits));
  }
  return report;
}

/**
 * SPIN 6.5.2 and a C compiler, in WebAssembly. `folder` holds what `npm run build:spin` made; it is loaded on
 * first use. In Node, pass `openLocalFile`.
 */
export function createSpinEngine(folder: URL, open: OpenFile = (url) => fetch(url)): Engine {
  let loading: Promise<Session | undefined> | undefined;
  return {
    name: 'spin',
    supports: (question) => isSafety(question) || isLiveness(question),
    async answer(system, questions, limits) {
      const refuse = (reason: string): EngineReport => ({ answers: questions.map(() => unknown(reason)) });
      let shown = -1;
      loading ??= loadToolchain(folder, open, (fraction) => {
        if (Math.floor(100 * fraction) > shown)
          limits.onProgress?.({ activity: 'Loading the compiler', fraction });
        shown = Math.floor(100 * fraction);
      }).then((toolchain) => toolchain && new Session(toolchain));
      let session: Session | undefined;
      try {
        session = await loading;
      } catch (error) {
        loading = undefined;
        return refuse(
          `SPIN could not be loaded (${(error as Error).message}). Check the connection and try again.`,
        );
      }
      return session ? answerAll(session, system, questions, limits) : refuse(HOW_TO_ADD_SPIN);
    },
  };
}
