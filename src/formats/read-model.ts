import { refuse, type Diagnostic, type Outcome } from '../source/diagnostic';
import type { Model } from '../model/model';
import { startOf } from '../source/span';
import { isArchive, unpack } from './archive';
import type { InputFile } from './input-file';
import { limits, megabytes } from './limits';
import { readScxml } from './scxml/read-scxml';
import { decodeText } from './text';
import { buildGraph } from './xmi/graph';
import { isLayout, isXmi, readXmi } from './xmi/read-xmi';
import { parseXml, type XmlElement } from './xml';
import { readXState } from './xstate/read-xstate';

/** One file or archive member, parsed as far as is needed to tell its format. */
export type Document =
  { format: 'xmi' | 'scxml'; root: XmlElement } | { format: 'xstate'; name: string; text: string };

/** Reads files that belong together. Each one's format is told by its content. */
export function readModel(files: InputFile[]): Outcome<Model> {
  const documents = openDocuments(files);
  if (!documents.ok) return documents;
  const model = readDocuments(documents.value);
  const diagnostics = [...documents.diagnostics, ...model.diagnostics];
  if (!model.ok) return { ok: false, diagnostics };
  if (model.value.behaviours.length > 0) return { ...model, diagnostics };
  return {
    ok: false,
    diagnostics: [...noBehaviour(files, documents.value, model.value).diagnostics, ...diagnostics],
  };
}

function readDocuments(documents: Document[]): Outcome<Model> {
  const roots = (format: string): XmlElement[] =>
    documents.flatMap((one) => (one.format === format && 'root' in one ? [one.root] : []));
  const outcomes = [
    ...(roots('xmi').length > 0 ? [readXmi(buildGraph(roots('xmi')))] : []),
    ...(roots('scxml').length > 0 ? [readScxml(roots('scxml'))] : []),
    ...documents.flatMap((one) => (one.format === 'xstate' ? [readXState(one.text, one.name)] : [])),
  ];
  const diagnostics = outcomes.flatMap((outcome) => outcome.diagnostics);
  const models = outcomes.flatMap((outcome) => (outcome.ok ? [outcome.value] : []));
  if (models.length < outcomes.length) return { ok: false, diagnostics };
  return { ok: true, value: models.length === 1 ? models[0] : merged(models), diagnostics };
}

function merged(models: Model[]): Model {
  return {
    tool: [...new Set(models.map(({ tool }) => tool))].join(', '),
    behaviours: models.flatMap(({ behaviours }) => behaviours),
    classes: models.flatMap(({ classes }) => classes),
    enumerations: models.flatMap(({ enumerations }) => enumerations),
    signals: models.flatMap(({ signals }) => signals),
    instances: models.flatMap(({ instances }) => instances),
    scenario: models.find(({ scenario }) => scenario)?.scenario,
  };
}

export function openDocuments(files: InputFile[]): Outcome<Document[]> {
  if (files.length === 0) return refuse('no-file', 'No file was given. Choose a UML or SCXML file.');
  const documents: Document[] = [];
  const skipped: Diagnostic[] = [];
  for (const file of files) {
    if (file.bytes.length > limits.fileBytes) {
      const sizes = `${megabytes(file.bytes.length)}, and the limit is ${megabytes(limits.fileBytes)}`;
      return refuse('too-large', `${file.name} is ${sizes}. Export only the part to check.`);
    }
    const members: Outcome<InputFile[]> = isArchive(file)
      ? unpack(file)
      : { ok: true, value: [file], diagnostics: [] };
    if (!members.ok) return members;
    for (const member of members.value) {
      const opened = openDocument(member);
      if (opened.ok) documents.push(...opened.value);
      else if (!canDoWithout(member, opened.diagnostics[0])) return opened;
      else if (member === file || opened.diagnostics[0].code === 'malformed-xml')
        skipped.push(...opened.diagnostics);
    }
  }
  if (documents.length > 0)
    return {
      ok: true,
      value: documents,
      diagnostics: skipped.map((one) => ({ ...one, severity: 'warning' })),
    };
  if (skipped.length > 0) return { ok: false, diagnostics: skipped };
  return refuse('unknown-format', `${files[0].name} is a zip archive with no UML or SCXML file in it.`);
}

/** A stray file or a damaged layout takes nothing from the model's meaning. */
function canDoWithout({ name }: InputFile, { code }: Diagnostic): boolean {
  return code === 'unknown-format' || /\.(pgml|notation|di)$|\/BINARY-/.test(name);
}

function openDocument(file: InputFile): Outcome<Document[]> {
  const { name } = file;
  const start = startOf(name);
  const unknown = (cause: string, position = start): Outcome<never> =>
    refuse(
      'unknown-format',
      `${name} ${cause}. Counterplay reads UML as XMI, SCXML, and XState machines as JSON.`,
      position,
    );
  if (file.bytes.length === 0) return unknown('is empty');
  const text = decodeText(file);
  if (!text.ok) return unknown('is not text in a known encoding');
  const first = /\S/.exec(text.value)?.[0];
  if (first === '{')
    return { ok: true, value: [{ format: 'xstate', name, text: text.value }], diagnostics: [] };
  if (first !== '<') return unknown(first ? 'is neither XML nor JSON' : 'is empty');
  if (/^\s*<(!doctype )?html/i.test(text.value))
    return unknown('is a web page; download the raw file instead');

  const xml = parseXml(text.value, name);
  if (!xml.ok) return xml;
  const root = xml.value;
  // ArgoUML's own .uml file is a wrapper around the model and its diagrams.
  const parts = (root.name === 'uml' ? root.children : [root]).flatMap((part): Document[] => {
    if (/^a?scxml$/.test(part.name)) return [{ format: 'scxml', root: part }];
    return isXmi(part) || isLayout(part) ? [{ format: 'xmi', root: part }] : [];
  });
  if (parts.length === 0)
    return unknown(`is XML of another kind, which begins with <${root.name}>`, root.position);
  return { ok: true, value: parts, diagnostics: [] };
}

function noBehaviour(files: InputFile[], documents: Document[], { classes }: Model): Outcome<never> {
  const names = files.map(({ name }) => name).join(', ');
  const position = startOf(files[0].name);
  if (documents.every((one) => 'root' in one && isLayout(one.root))) {
    return refuse(
      'no-behaviour',
      `${names} holds only the layout of a diagram. Open it together with its .uml file.`,
      position,
    );
  }
  const found =
    classes.length > 0 ? `, only ${classes.length === 1 ? 'a class' : `${classes.length} classes`}` : '';
  const cause = `There is no state machine, activity or sequence diagram with anything in it in ${names}${found}`;
  return refuse('no-behaviour', `${cause}. Draw one, or export the package that holds it.`, position);
}
