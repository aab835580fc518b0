import type { Progress } from '../index';
import { plain } from './terminal';

const QUIET_MILLISECONDS = 1000;
const REDRAW_MILLISECONDS = 100;
const CLEAR_LINE = '\r\x1b[K';

/** One line on a terminal that says how far a long check is. A short check shows none. */
export class ProgressLine {
  readonly #began = Date.now();
  #next = this.#began + QUIET_MILLISECONDS;
  #isShown = false;

  constructor(
    private readonly write: (text: string) => void,
    private readonly columns: number,
  ) {}

  show(model: string, { activity, fraction, states }: Progress): void {
    const now = Date.now();
    if (now < this.#next) return;
    [this.#next, this.#isShown] = [now + REDRAW_MILLISECONDS, true];
    const amount = states
      ? `, ${states.toLocaleString('en')} states`
      : fraction
        ? `, ${Math.round(100 * fraction)}%`
        : '';
    const text = `${Math.round((now - this.#began) / 1000)} s  ${activity}${amount}  ${plain(model)}`;
    this.write(CLEAR_LINE + text.slice(0, this.columns - 1));
  }

  clear(): void {
    if (this.#isShown) this.write(CLEAR_LINE);
    this.#isShown = false;
  }
}
