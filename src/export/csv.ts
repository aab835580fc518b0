import type { Trace } from '../index';
import { columnName, remarksOf, stepColumns, withWatches, type Watch } from './step-table';

const WHOLE_NUMBER = /^-?\d+$/;
/** What a spreadsheet would run as a formula, or turn into a number, a date or a time. */
const NOT_TEXT = /^\s*[=+\-@＝＋－＠']|^[\t\r]|^\s*[\d.][\d\s.,:/eE%+-]*$/;

function cell(text: string, mayBeNumber = false): string {
  const guarded = NOT_TEXT.test(text) && !(mayBeNumber && WHOLE_NUMBER.test(text)) ? `'${text}` : text;
  // Where the list separator is a semicolon, a spreadsheet splits the line at one that is inside quotes too.
  const safe = guarded.replace(/([;\t\r\n]\s*)(?=[=+\-@])/g, "$1'");
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** The table of steps, as RFC 4180 has it. The byte-order mark tells a spreadsheet that it is UTF-8. */
export function csvFile(trace: Trace, watches: Watch[] = []): string {
  const columns = withWatches(stepColumns(trace), watches);
  const head = ['Step', ...columns.map(columnName), 'Remarks'].map((text) => cell(text));
  const rows = trace.steps.map((_, step) => [
    String(step),
    ...columns.map(({ kind, values }) => cell(values[step] ?? '', kind === 'attribute' || kind === 'watch')),
    cell(remarksOf(trace, step).join(' ')),
  ]);
  return `\ufeff${[head, ...rows].map((row) => `${row.join(',')}\r\n`).join('')}`;
}
