import { counted } from '../../export/wording';
import type { InputFile } from '../../formats/input-file';
import type { Conformance } from '../../index';
import type { Outcome } from '../../source/diagnostic';
import type { Notice } from '../state/notices.svelte';
import type { Workspace } from '../state/workspace.svelte';
import { askSession } from '../workers/workers';

const MOST_PLAYED_LINES = 2000;
const FIRST_LINE_BYTES = 1000;

/** A `.txt` file is a log of this model if it begins with one of its events. */
export function isLogOf({ survey }: Workspace, { name, bytes }: InputFile): boolean {
  if (!/\.txt$/i.test(name)) return false;
  const lines = new TextDecoder().decode(bytes.subarray(0, FIRST_LINE_BYTES)).split('\n');
  const first = lines.map((line) => line.trim()).find((line) => line !== '' && !line.startsWith('#')) ?? '';
  const event = first.replace(/^\d\S*\s+|\(.*/g, '');
  return (
    first.startsWith('{"') ||
    (survey?.events ?? []).some(({ name }) => event === name || event.endsWith(`.${name}`))
  );
}

function sentencesOf({
  conforms,
  reason,
  expected,
  coverage: { covered, total },
  assumptions,
}: Conformance): string[] {
  return [
    reason ?? [],
    expected ? `What could have come: ${expected.join(', ') || 'nothing'}.` : [],
    `${conforms ? 'It covers' : 'The lines before it cover'} ${covered} of ${counted(total, 'transition')}.`,
    assumptions.map((text) => `Rests on: ${text}`),
  ].flat();
}

/** Plays a log up to its first impossible line. Where it cannot be played, the notice has the verdict. */
export async function playLog(
  workspace: Workspace,
  { name, bytes }: InputFile,
): Promise<Outcome<Notice | undefined>> {
  const { opened } = workspace;
  const outcome = await askSession(opened, (session) =>
    session.conform({ name, bytes }, { traceUpTo: MOST_PLAYED_LINES }),
  );
  if (!outcome.ok) return outcome;
  const { conforms, line, trace } = outcome.value;
  const title = conforms
    ? `${name} is a run of the model`
    : `Line ${line} of ${name} is ${conforms === false ? 'impossible' : 'undecided'}`;
  const sentences = sentencesOf(outcome.value);
  if (!trace || opened.source !== workspace.source) {
    const text = [...sentences, `Only a log of up to ${counted(MOST_PLAYED_LINES, 'line')} is played.`].join(
      ' ',
    );
    return { ...outcome, value: { tone: 'caution', title, text } };
  }
  workspace.showImported({ kind: 'Log', name, trace, remarks: { title, sentences } });
  if (conforms) workspace.playback.play();
  else workspace.playback.goTo(trace.steps.length - 1);
  return { ...outcome, value: undefined };
}
