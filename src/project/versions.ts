import type { Acceptance } from './expectations';
import type { InputFile } from '../formats/input-file';
import { filesAsTyped, sameBytes, type Project } from './project';

/** What happened to the project just after a version. */
export type Cause = 'files' | 'restore' | 'cut' | 'edit' | 'properties' | 'settings' | 'simulation';

/** A project as it was before a change that took something from it. */
export interface Version {
  at: number;
  cause: Cause;
  project: Project;
}

export const MAX_VERSIONS = 200;
/** For the files of all versions of a project. A file that did not change counts once. */
export const MAX_VERSION_BYTES = 200 * 2 ** 20;
/** Typing and steering change a project all the time, so they leave a version only this often. */
const STEADY_MILLISECONDS = 120_000;
const STEADY: Cause[] = ['edit', 'simulation'];
/** An edit that removes more bytes than this at once always leaves a version. */
const CUT_BYTES = 100;

function bytesRemoved(before: Uint8Array, after: Uint8Array): number {
  const shorter = Math.min(before.length, after.length);
  let kept = 0;
  while (kept < shorter && before[kept] === after[kept]) kept++;
  for (let back = 1; kept < shorter && before.at(-back) === after.at(-back); back++) kept++;
  return before.length - kept;
}

function textLoss(before: Project, after: Project): Cause | undefined {
  if (before.files === after.files && before.draft === after.draft) return undefined;
  const now = filesAsTyped(after);
  for (const { name, bytes } of filesAsTyped(before)) {
    const next = now.find((file) => file.name === name)?.bytes;
    if (!next) return 'files';
    if (!sameBytes(bytes, next)) return bytesRemoved(bytes, next) > CUT_BYTES ? 'cut' : 'edit';
  }
  return undefined;
}

/** What a change takes from a project, if anything. Adding a property or a step takes nothing. */
export function lossBetween(before: Project, after: Project): Cause | undefined {
  const stays = ({ name, text }: Project['properties'][number]): boolean =>
    after.properties.some((other) => other.text === text && (other.name === name || !name));
  const isKept = ({ kind, subject, reason }: Acceptance): boolean =>
    (after.accept ?? []).some(
      (other) => other.kind === kind && other.subject === subject && other.reason === reason,
    );
  if (!before.properties.every(stays) || !(before.accept ?? []).every(isKept)) return 'properties';
  if (JSON.stringify(before.settings) !== JSON.stringify(after.settings)) return 'settings';
  const [steps = [], later = []] = [before.simulation?.steps, after.simulation?.steps];
  return textLoss(before, after) ?? (steps.some((step, at) => step !== later[at]) ? 'simulation' : undefined);
}

export function isDue(cause: Cause, now: number, last: Version | undefined): boolean {
  return !STEADY.includes(cause) || last?.cause !== cause || now - last.at >= STEADY_MILLISECONDS;
}

function sizeOf(versions: Version[]): number {
  const contents = new Set(versions.flatMap(({ project }) => project.files.map(({ bytes }) => bytes)));
  return [...contents].reduce((sum, { length }) => sum + length, 0);
}

/** Oldest first. Past the limits, old small steps go before replaced files, and the first and last stay. */
export function withVersion(versions: Version[], version: Version): Version[] {
  const known = versions.flatMap(({ project }) => project.files);
  // The browser stores an array once, however many versions point at it.
  const shared = (file: InputFile): InputFile => ({
    ...file,
    bytes: known.findLast(({ bytes }) => sameBytes(bytes, file.bytes))?.bytes ?? file.bytes,
  });
  const project = { ...version.project, files: version.project.files.map(shared) };
  const all = [...versions, { ...version, project }];
  while (all.length > 2 && (all.length > MAX_VERSIONS || sizeOf(all) > MAX_VERSION_BYTES)) {
    const older = all.slice(1, Math.ceil(all.length / 2));
    all.splice(
      1 +
        Math.max(
          older.findIndex(({ cause }) => cause !== 'files'),
          0,
        ),
      1,
    );
  }
  return all;
}
