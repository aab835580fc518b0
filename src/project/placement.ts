// Decides where dropped files belong: in a new project, or in one that the user already has.
import type { InputFile } from '../formats/input-file';
import type { Diagnostic, Outcome } from '../source/diagnostic';
import { identityOf, matchOf, stemOf, withoutCopySuffix, type Identity, type Match } from './identity';
import { sameFiles } from './project';
import { readsFrom, wasRead, type ReadFiles, type Reading } from './reading';

/** Files that make a model. */
export interface ModelFiles {
  files: InputFile[];
  reading: Reading;
  /** The names of the dropped files that were not read, and are not among `files`. */
  unread: string[];
  /** Why not. */
  reasons: Diagnostic[];
}

/** A project that the files may belong to. */
export interface Candidate {
  files: InputFile[];
  identity: Identity;
}

export type Placement<Target> =
  | { kind: 'refused'; diagnostics: Diagnostic[] }
  /** `similar` is a project of which the files may be a later version. */
  | { kind: 'new'; model: ModelFiles; similar?: { target: Target; match: Match } }
  /** `alone` is what the dropped files are by themselves, if that is a model. */
  | { kind: 'update'; target: Target; model: ModelFiles; alone?: ModelFiles };

/** A dropped file takes the place of its counterpart, or of the file with its name. Every other file stays. */
function merged(kept: InputFile[], dropped: InputFile[], replaces: Match['replaces']): InputFile[] {
  const files = [...kept];
  for (const file of dropped) {
    const names = [replaces.get(file.name), file.name, withoutCopySuffix(file.name)];
    const old = names
      .flatMap((name) => kept.find((one) => one.name === name && files.includes(one)) ?? [])
      .at(0);
    // The other files refer to it by its old name.
    const name = old && kept.length > 1 && withoutCopySuffix(file.name) === old.name ? old.name : file.name;
    files[old ? files.indexOf(old) : files.length] = { ...file, name };
  }
  return files.filter(
    (file) => !kept.includes(file) || files.filter(({ name }) => name === file.name).length < 2,
  );
}

/** Reads the dropped files into the kept ones. One that is not read is left out, and replaces nothing. */
export async function combine(
  read: ReadFiles,
  kept: InputFile[],
  dropped: InputFile[],
  replaces: Match['replaces'] = new Map(),
): Promise<Outcome<ModelFiles>> {
  const files = merged(kept, dropped, replaces);
  const reading = await read(files);
  if (!reading.ok) return reading;
  const skipped = files.filter((file) => !kept.includes(file) && !wasRead(reading, file.name));
  if (skipped.length === 0)
    return { ok: true, value: { files, reading, unread: [], reasons: [] }, diagnostics: [] };

  const reasons = reading.diagnostics.filter(({ position }) =>
    skipped.some(({ name }) => position && readsFrom(position.file, name)),
  );
  const rest = dropped.filter((file) => !skipped.some(({ bytes }) => bytes === file.bytes));
  if (rest.length === 0) return { ok: false, diagnostics: reasons };
  const without = await combine(read, kept, rest, replaces);
  if (!without.ok) return without;
  const unread = [...skipped.map(({ name }) => name), ...without.value.unread];
  return { ...without, value: { ...without.value, unread, reasons: [...reasons, ...without.value.reasons] } };
}

function missingFiles({ diagnostics }: Reading): number {
  return diagnostics.filter(({ code }) => code === 'missing-file').length;
}

/**
 * `open` is the project on show, which alone takes files that are no model by themselves. The others are asked
 * for only when it is not the one.
 */
export async function place<Target extends Candidate>(
  read: ReadFiles,
  dropped: InputFile[],
  open: (Target & { reading: Reading }) | undefined,
  others: () => Promise<Target[]>,
): Promise<Placement<Target>> {
  const alone = await combine(read, [], dropped);
  const update = (target: Target, model: Outcome<ModelFiles>): Placement<Target> =>
    model.ok
      ? { kind: 'update', target, model: model.value, alone: alone.ok ? alone.value : undefined }
      : { kind: 'refused', diagnostics: model.diagnostics };
  const completed = async (): Promise<Placement<Target> | undefined> => {
    if (!open || missingFiles(open.reading) === 0) return undefined;
    const whole = await combine(read, open.files, dropped);
    const adds = whole.ok && open.files.every((file) => whole.value.files.includes(file));
    return adds && missingFiles(whole.value.reading) < missingFiles(open.reading)
      ? update(open, whole)
      : undefined;
  };

  if (!alone.ok) {
    const stem = ({ name }: InputFile): string => stemOf(withoutCopySuffix(name));
    if (open?.files.some((file) => dropped.some((one) => stem(one) === stem(file))))
      return update(open, await combine(read, open.files, dropped));
    return (await completed()) ?? { kind: 'refused', diagnostics: alone.diagnostics };
  }

  const identity = identityOf(alone.value.reading);
  const matched = (target: Target): { target: Target; match: Match } => ({
    target,
    match: matchOf(target.identity, identity),
  });
  const matches = open ? [matched(open)] : [];
  if (matches.at(0)?.match.likeness !== 'same') {
    const joined = await completed();
    if (joined) return joined;
    matches.push(...(await others()).map(matched));
  }
  const alike = matches.filter(({ match }) => match.likeness === 'same');
  // Of several versions of one model, only the user knows which this one follows.
  const same =
    alike.length === 1 ? alike[0] : alike.find(({ target }) => sameFiles(target.files, alone.value.files));
  if (same) {
    const { target, match } = same;
    const replacesAll = target.files.length === 1 && match.replaces.size === 1;
    const model = replacesAll ? alone : await combine(read, target.files, dropped, match.replaces);
    if (model.ok) return update(target, model);
  }
  return {
    kind: 'new',
    model: alone.value,
    similar: alike.at(0) ?? matches.find(({ match }) => match.likeness === 'unsure'),
  };
}
