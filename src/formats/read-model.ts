import type { CombinedFragment } from '../model/interaction';
import type { Model } from '../model/model';
import { refuse, type Diagnostic, type Outcome } from '../source/diagnostic';
import { startOf } from '../source/span';
import type { Format, Reader, TextFile } from './format';
import type { InputFile } from './input-file';
import { limits } from './limits';
import { membersOf, type Member } from './members';
import { FileShelf } from './opened-files';
import { formatOf, formats } from './registry';
import { decodeText, withEncoding } from './text';
import { unknownFormat } from './unknown-format';

/** What became of a given file. An archive counts as read if one of its members does. */
export interface FileUse {
  name: string;
  /** Absent if the file was not read. One that another includes has the format of that one. */
  format?: Pick<Format, 'id' | 'language'>;
}

/** An outcome, with what became of each given file, in order. A file with an error in it was read. */
export type Opening<T> = Outcome<T> & { files: FileUse[] };

export interface SniffedFile extends TextFile {
  given: string;
  format?: Format;
  /** Why no format takes it. */
  fault?: Diagnostic;
}

/** Reads files that belong together, and loads only the readers that they need. */
export async function readModel(files: InputFile[]): Promise<Opening<Model>> {
  const members = await membersOf(files);
  if (!members.ok) return { ...members, files: files.map(({ name }) => ({ name })) };
  const encoded = await Promise.all(members.value.map(withEncoding));
  const sniffed = encoded.map((member) => sniff(member, decodeText(member)));
  const needed = formats.filter((format) => sniffed.some((file) => file.format === format));
  return readSniffed(files, sniffed, await loadReaders(needed));
}

export async function loadReaders(needed: Format[]): Promise<Map<Format, Reader>> {
  return new Map(await Promise.all(needed.map(async (format) => [format, await format.load()] as const)));
}

export function sniff({ name, given }: Member, decoded: Outcome<string>): SniffedFile {
  const file = { name, given, text: decoded.ok ? decoded.value : '' };
  if (!decoded.ok) return { ...file, fault: unknownFormat(name, 'is not text in a known encoding') };
  if (!/\S/.test(file.text)) return { ...file, fault: unknownFormat(name, 'is empty') };
  const format = formatOf(file);
  return format
    ? { ...file, format }
    : { ...file, fault: unknownFormat(name, 'is in no format that is known') };
}

export function readSniffed(
  given: InputFile[],
  sniffed: SniffedFile[],
  readers: Map<Format, Reader>,
): Opening<Model> {
  const shelf = new FileShelf(sniffed);
  const outcomes = [...readers].flatMap(([format, read]) => {
    const own = sniffed.filter((file) => file.format === format);
    if (own.length === 0) return [];
    const outcome = read(own, shelf);
    return own.every((file) => shelf.reasons.has(file)) ? [] : [outcome];
  });

  const reasonOf = (file: SniffedFile): Diagnostic | undefined => file.fault ?? shelf.reasons.get(file);
  const readAs = (file: SniffedFile | undefined, depth = 0): Format | undefined => {
    if (!file || depth > sniffed.length) return undefined;
    if (!reasonOf(file)) return file.format;
    const referrer = sniffed.find(({ name }) => name === shelf.referrers.get(file));
    return readAs(referrer, depth + 1);
  };
  const files = given.map(({ name }): FileUse => {
    const format = sniffed.map((file) => file.given === name && readAs(file)).find(Boolean);
    return format ? { name, format: { id: format.id, language: format.language } } : { name };
  });
  // An archive is expected to hold other things too.
  const unread = sniffed
    .flatMap((file) => {
      const reason = readAs(file) ? undefined : reasonOf(file);
      return reason && (file.given === file.name || reason.code !== 'unknown-format') ? [reason] : [];
    })
    .map(withKnownFormats);

  if (outcomes.length > 0) {
    const warnings = unread.map((reason): Diagnostic => ({ ...reason, severity: 'warning' }));
    return { ...merged(given, outcomes, warnings), files };
  }
  if (unread.length > 0) return { ok: false, diagnostics: unread, files };
  return { ...refuse('unknown-format', `${given[0].name} is a zip archive with no model in it.`), files };
}

function withKnownFormats(reason: Diagnostic): Diagnostic {
  if (reason.code !== 'unknown-format') return reason;
  const titles = new Intl.ListFormat('en-GB').format(new Set(formats.map(({ title }) => title)));
  return { ...reason, message: `${reason.message} Counterplay reads ${titles}.` };
}

function merged(given: InputFile[], outcomes: Outcome<Model>[], warnings: Diagnostic[]): Outcome<Model> {
  const diagnostics = [...warnings, ...outcomes.flatMap((outcome) => outcome.diagnostics)];
  const models = outcomes.flatMap((outcome) => (outcome.ok ? [outcome.value] : []));
  if (models.length < outcomes.length) return { ok: false, diagnostics };
  const model = models.length === 1 ? models[0] : union(models);
  const tooDeep = tooDeepFragment(model);
  if (tooDeep) {
    const message = `Fragments nest more than ${limits.fragmentNesting} deep, which is the limit. What follows a break counts as inside it.`;
    return refuse('too-deep', message, tooDeep.position);
  }
  if (model.behaviours.length > 0) return { ok: true, value: model, diagnostics };
  return { ok: false, diagnostics: [...noBehaviour(given, model).diagnostics, ...diagnostics] };
}

function tooDeepFragment({ behaviours }: Model): CombinedFragment | undefined {
  const lists = behaviours.flatMap((one) =>
    one.kind === 'interaction' ? [{ fragments: one.fragments, outer: 0 }] : [],
  );
  for (const { fragments, outer } of lists) {
    let depth = outer + 1;
    for (const fragment of fragments.filter((one) => one.kind === 'combined')) {
      if (depth > limits.fragmentNesting) return fragment;
      for (const operand of fragment.operands) lists.push({ fragments: operand.fragments, outer: depth });
      // What follows a break is its other branch.
      if (fragment.operator === 'break') depth++;
    }
  }
  return undefined;
}

function union(models: Model[]): Model {
  return {
    tool: [...new Set(models.map(({ tool }) => tool))].join(', '),
    behaviours: models.flatMap(({ behaviours }) => behaviours),
    classes: models.flatMap(({ classes }) => classes),
    enumerations: models.flatMap(({ enumerations }) => enumerations),
    signals: models.flatMap(({ signals }) => signals),
    instances: models.flatMap(({ instances }) => instances),
    scenario: models.find(({ scenario }) => scenario)?.scenario,
    checks: models.flatMap(({ checks }) => checks ?? []),
  };
}

function noBehaviour(given: InputFile[], { classes }: Model): Outcome<never> {
  const names = given.map(({ name }) => name).join(', ');
  const found =
    classes.length > 0 ? `, only ${classes.length === 1 ? 'a class' : `${classes.length} classes`}` : '';
  const cause = `There is no state machine, activity or sequence diagram with anything in it in ${names}${found}`;
  return refuse(
    'no-behaviour',
    `${cause}. Draw one, or export the package that holds it.`,
    startOf(given[0].name),
  );
}
