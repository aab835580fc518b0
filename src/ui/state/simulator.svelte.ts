import { runUpTo, type Run, type Simulation, type Trace } from '../../index';
import type { SavedRun } from '../../project/saved-run';
import type { Diagnostic, Outcome } from '../../source/diagnostic';
import type { Opened } from '../workers/in-session';
import { askSession } from '../workers/workers';
import type { Playback } from './playback.svelte';

/** The parts of the workspace that a simulation reads and steers. */
interface Stage {
  readonly opened: Opened;
  readonly project: { simulation?: SavedRun };
  readonly playback: Playback;
  readonly charts: { following: boolean };
  chosen: string | undefined;
  change(changes: { simulation: SavedRun | undefined }): void;
}

const summariesOf = ({ steps }: Trace): string[] => steps.map(({ summary }) => summary);

function brokenOff(step: number, summary: string): Diagnostic {
  const message = `The model has changed, so the simulation ends before its step ${step}: ${summary}.`;
  return { severity: 'warning', code: 'simulation-broken-off', message };
}

/**
 * A run that the user steers, kept with the project. Going back is only a move of the player: the next choice
 * replaces what followed.
 */
export class Simulator {
  trace = $state.raw<Trace>();
  problems = $state.raw<Diagnostic[]>([]);
  #round = 0;
  readonly #stage: Stage;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  /** The run on show, as it is stored and shared. */
  get saved(): SavedRun | undefined {
    const { trace } = this;
    return trace?.run && { run: trace.run, basis: trace.loweringOptions, steps: summariesOf(trace) };
  }

  /** Goes on from where the project's simulation was left. With none, it shows the start of the model. */
  async start(): Promise<void> {
    if (!this.trace) await this.show(this.#stage.project.simulation);
  }

  /** Shows a run without making it the project's. */
  async show(saved: SavedRun | undefined): Promise<void> {
    const { opened } = this.#stage;
    this.#stage.charts.following = true;
    await this.#present(async () => {
      if (!saved) return this.#play(opened);
      const { run, basis, steps } = saved;
      if (!steps) return askSession(opened, (session) => session.playNumbered(run, basis));
      const exact = await this.#play(opened, run, basis);
      return exact.ok && `${summariesOf(exact.value.trace)}` === `${steps}`
        ? exact
        : this.#retrace(opened, steps, run);
    });
  }

  /** From the step that the player is on. */
  async branchOff(): Promise<void> {
    const { trace, step } = this.#stage.playback;
    this.#stage.charts.following = true;
    await this.#present(() =>
      this.#play(
        this.#stage.opened,
        trace?.run && runUpTo(trace.run, step),
        trace?.run && trace.loweringOptions,
      ),
    );
  }

  /** Takes a step that the user chose. */
  async follow(run: Run): Promise<void> {
    const shown = await this.#present(() => this.#play(this.#stage.opened, run, this.trace?.loweringOptions));
    if (shown) this.#stage.change({ simulation: this.saved });
  }

  async optionsAt(step: number): Promise<Pick<Simulation, 'next' | 'time'>> {
    const { run, loweringOptions } = this.trace ?? {};
    const played = await this.#play(this.#stage.opened, run && runUpTo(run, step), loweringOptions);
    if (!played.ok) return { next: [] };
    const otherStarts = step === 0 ? played.value.starts : [];
    const next = [
      ...played.value.next,
      ...otherStarts.filter((start) => `${start.run.startChoices}` !== `${run?.startChoices}`),
    ];
    return { next, time: played.value.time };
  }

  /** Lets time pass after a step, up to so many milliseconds since the start. */
  async waitUntil(step: number, time: number): Promise<void> {
    const run = this.trace?.run;
    if (run) await this.follow({ ...runUpTo(run, step), until: Math.round(time * 1000) / 1000 });
  }

  /** The project keeps the run. */
  stop(): void {
    this.#round++;
    this.trace = undefined;
    this.problems = [];
  }

  async #present(play: () => Promise<Outcome<Simulation>>): Promise<boolean> {
    if (this.#stage.opened.source.kind !== 'model') return false;
    const round = ++this.#round;
    const played = await play();
    if (round !== this.#round) return false;
    this.problems = played.diagnostics;
    if (!played.ok) return false;
    this.trace = played.value.trace;
    this.#stage.chosen = undefined;
    this.#stage.playback.goTo(this.trace.steps.length - 1);
    return true;
  }

  /** Takes the steps that read as the old ones did, for as long as there are any. */
  async #retrace(opened: Opened, steps: string[], old: Run): Promise<Outcome<Simulation>> {
    const choicesAt = (run: Run, step: number): string =>
      `${step === 0 ? run.startChoices : run.moves[step - 1]?.choices}`;
    let played = await this.#play(opened);
    for (const [step, summary] of steps.entries()) {
      const at = step > old.moves.length ? old.until : old.moves[step - 1]?.at;
      if (at !== undefined && played.ok && played.value.time && at > played.value.time.now) {
        const { trace, time } = played.value;
        played = await this.#play(opened, { ...trace.run!, until: Math.min(at, time.latest ?? at) });
      }
      if (!played.ok || (step > old.moves.length && at !== undefined)) break;
      const alike = (step === 0 ? played.value.starts : played.value.next).filter(
        (one) => one.summary === summary,
      );
      const option = alike.find(({ run }) => choicesAt(run, step) === choicesAt(old, step)) ?? alike.at(0);
      if (option) played = await this.#play(opened, option.run);
      else if (step > 0) return { ...played, diagnostics: [brokenOff(step, summary)] };
    }
    return played;
  }

  #play(opened: Opened, run?: Run, options?: Trace['loweringOptions']): Promise<Outcome<Simulation>> {
    return askSession(opened, (session) => session.play(run, options));
  }
}
