import type { Diagnostic } from '../../source/diagnostic';

export interface Notice {
  tone: 'error' | 'caution' | 'question' | 'done';
  title: string;
  text?: string;
  items?: string[];
  diagnostics?: Diagnostic[];
  /** Text for the user to copy. */
  code?: string;
  actions?: { label: string; run: () => void }[];
}

const PLAIN_MILLISECONDS = 4000;
const WITH_ACTION_MILLISECONDS = 15_000;

/** Messages above the page. A problem or a question stays until it is dismissed or replaced, and good news leaves by itself. */
export class Notices {
  shown = $state.raw<Notice[]>([]);

  show(notice: Notice): void {
    this.shown = [...this.shown.filter(({ tone }) => tone !== notice.tone), notice];
    if (notice.tone !== 'done') return;
    setTimeout(() => this.dismiss(notice), notice.actions ? WITH_ACTION_MILLISECONDS : PLAIN_MILLISECONDS);
  }

  dismiss(notice: Notice): void {
    this.shown = this.shown.filter((other) => other !== notice);
  }

  clear(): void {
    this.shown = [];
  }
}
