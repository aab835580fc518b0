import type { Trace, TraceStep } from '../../index';

export const SPEEDS = [0.5, 1, 2, 4, 8];
const STEP_MILLISECONDS = 1100;

/** The one step that every view of a trace shows. */
export class Playback {
  playing = $state(false);
  speed = $state(1);
  /** It may lie beyond a trace that has not arrived yet, as when a link opens. */
  #wanted = $state(0);
  #timer?: ReturnType<typeof setTimeout>;
  readonly #traceOf: () => Trace | undefined;

  constructor(traceOf: () => Trace | undefined) {
    this.#traceOf = traceOf;
  }

  get trace(): Trace | undefined {
    return this.#traceOf();
  }

  get last(): number {
    return (this.trace?.steps.length ?? 1) - 1;
  }

  get step(): number {
    return Math.min(this.#wanted, this.last);
  }

  get current(): TraceStep | undefined {
    return this.trace?.steps[this.step];
  }

  get stepMilliseconds(): number {
    return STEP_MILLISECONDS / this.speed;
  }

  goTo(step: number): void {
    this.pause();
    this.#wanted = Math.max(step, 0);
  }

  play(): void {
    this.pause();
    this.playing = true;
    if (this.step < this.last) return this.#advance();
    this.#wanted = 0;
    this.#timer = setTimeout(() => this.#advance(), this.stepMilliseconds);
  }

  pause(): void {
    clearTimeout(this.#timer);
    this.playing = false;
  }

  #advance(): void {
    const loopStart = this.trace?.loopStart ?? this.last;
    // The last step of a lasso is the loop's first again, so the next round begins one step later.
    this.#wanted = Math.min(this.step < this.last ? this.step + 1 : loopStart + 1, this.last);
    if (this.step === this.last && loopStart + 1 >= this.last) this.pause();
    else this.#timer = setTimeout(() => this.#advance(), this.stepMilliseconds);
  }
}
