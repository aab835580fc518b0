import { runUpTo, type NextStep, type Run, type Simulation, type Trace } from '../../index';
import type { Diagnostic } from '../../source/diagnostic';
import { askSession } from '../workers/workers';
import type { Opened } from '../workers/in-session';
import type { Playback } from './playback.svelte';

/** The parts of the workspace that a simulation reads and steers. */
interface Stage {
  readonly opened: Opened;
  readonly playback: Playback;
  readonly charts: { following: boolean };
  chosen: string | undefined;
}

/** A run that the user steers. Going back is only a move of the player: the next choice replaces what followed. */
export class Simulator {
  trace = $state.raw<Trace>();
  problems = $state.raw<Diagnostic[]>([]);
  #loweringOptions: Trace['loweringOptions'];
  #round = 0;
  readonly #stage: Stage;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  /** From the start of the model, or from the end of a run. */
  start(run?: Run, loweringOptions?: Trace['loweringOptions']): Promise<void> {
    this.#loweringOptions = loweringOptions;
    this.#stage.charts.following = true;
    return this.follow(run);
  }

  /** From the step that the player is on. */
  branchOff(): Promise<void> {
    const { trace, step } = this.#stage.playback;
    return this.start(trace?.run && runUpTo(trace.run, step), trace?.loweringOptions);
  }

  async follow(run?: Run): Promise<void> {
    const round = ++this.#round;
    const simulation = await this.#simulate(run);
    if (round !== this.#round || !simulation) return;
    this.trace = simulation.trace;
    this.#stage.chosen = undefined;
    this.#stage.playback.goTo(simulation.trace.steps.length - 1);
  }

  async optionsAt(step: number): Promise<NextStep[]> {
    const run = this.trace?.run;
    const simulation = await this.#simulate(run && runUpTo(run, step));
    const otherStarts = step === 0 ? (simulation?.starts ?? []) : [];
    return [
      ...(simulation?.next ?? []),
      ...otherStarts.filter((start) => `${start.run.startChoices}` !== `${run?.startChoices}`),
    ];
  }

  stop(): void {
    this.#round++;
    this.trace = undefined;
    this.problems = [];
  }

  async #simulate(run?: Run): Promise<Simulation | undefined> {
    const { opened } = this.#stage;
    if (opened.source.kind !== 'model') return undefined;
    const loweringOptions = this.#loweringOptions;
    const outcome = await askSession(opened, (session) => session.play(run, loweringOptions));
    this.problems = outcome.ok ? [] : outcome.diagnostics;
    return outcome.ok ? outcome.value : undefined;
  }
}
