import type { Option, Simulation } from '../../check/simulator';
import type { Diagnostic } from '../../source/diagnostic';
import type { Run } from '../../system/system';
import { runUpTo } from '../../trace/replay';
import type { Trace } from '../../trace/trace';
import { modelWorker } from '../workers/workers';
import type { Model } from '../../model/model';
import type { Settings } from '../../model/settings';
import type { Playback } from './playback.svelte';

/** The parts of the workspace that a simulation reads and steers. */
interface Stage {
  readonly model: Model | undefined;
  readonly project: { settings: Settings };
  readonly playback: Playback;
  readonly charts: { following: boolean };
  chosen: string | undefined;
}

/** A run that the user steers. Going back is only a move of the player: the next choice replaces what followed. */
export class Simulator {
  trace = $state.raw<Trace>();
  problems = $state.raw<Diagnostic[]>([]);
  #basis: Trace['basis'];
  #round = 0;
  readonly #stage: Stage;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  /** From the start of the model, or from the end of a run. */
  start(run?: Run, basis?: Trace['basis']): Promise<void> {
    this.#basis = basis;
    this.#stage.charts.following = true;
    return this.follow(run);
  }

  /** From the step that the player is on. */
  branchOff(): Promise<void> {
    const { trace, step } = this.#stage.playback;
    return this.start(trace?.run && runUpTo(trace.run, step), trace?.basis);
  }

  async follow(run?: Run): Promise<void> {
    const round = ++this.#round;
    const simulation = await this.#simulate(run);
    if (round !== this.#round || !simulation) return;
    this.trace = simulation.trace;
    this.#stage.chosen = undefined;
    this.#stage.playback.goTo(simulation.trace.steps.length - 1);
  }

  async optionsAt(step: number): Promise<Option[]> {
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
    const { model, project } = this.#stage;
    if (!model) return undefined;
    const basis = this.#basis;
    const outcome = await modelWorker.call((api) => api.simulate(model, project.settings, run, basis));
    this.problems = outcome.ok ? [] : outcome.diagnostics;
    return outcome.ok ? outcome.value : undefined;
  }
}
