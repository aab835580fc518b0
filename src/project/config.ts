import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import * as v from 'valibot';
import { ENGINE_CHOICES } from '../index';
import { defaultSettings } from '../model/settings';
import { settingsSchema } from '../model/settings-file';
import { refuse, type Outcome } from '../source/diagnostic';
import { LineIndex, type Span } from '../source/span';
import { acceptanceSchema } from './expectations';
import { newProject, projectEntries, type Project } from './project';
import { isProjectFile } from './project-file';

export const CONFIG_NAME = 'counterplay.json';

function patterns(description: string): v.GenericSchema<string[]> {
  return v.pipe(
    v.array(v.pipe(v.string(), v.nonEmpty())),
    v.nonEmpty('it must name a file'),
    v.description(description),
  );
}

const modelSchema = v.pipe(
  v.strictObject({
    name: v.optional(v.string()),
    files: v.optional(patterns('Paths or globs, relative to this file. All that they match is one model.')),
    each: v.optional(patterns('In place of "files": each file that these match is a model of its own.')),
    settings: v.optional(settingsSchema, {}),
    properties: v.optional(
      v.array(
        v.strictObject({
          name: v.optional(v.string(), ''),
          formula: v.pipe(v.string(), v.nonEmpty()),
          expect: v.optional(v.picklist(['holds', 'fails']), 'holds'),
        }),
      ),
      [],
    ),
    accept: v.optional(v.pipe(v.array(acceptanceSchema), v.description('Findings that are intended.')), []),
    engine: v.optional(v.picklist(ENGINE_CHOICES)),
    timeout: v.optional(v.pipe(projectEntries.timeoutSeconds, v.description('Seconds for this model.'))),
  }),
  v.check(({ files, each }) => !files !== !each, 'a model needs either "files" or "each"'),
  v.check(
    ({ properties }) => new Set(properties.map(({ formula }) => formula)).size === properties.length,
    'it has the same formula twice',
  ),
);

export const configSchema = v.strictObject({
  $schema: v.optional(v.string()),
  version: v.literal(1, 'only version 1 is known; use a newer Counterplay'),
  models: v.pipe(v.array(modelSchema), v.nonEmpty('it must list a model')),
});

export type ConfigModel = v.InferOutput<typeof modelSchema>;
type Path = (string | number)[];

export interface Config {
  models: ConfigModel[];
  /** Where a value stands in the file or, if it is left out, what would hold it. */
  locate: (...path: Path) => Span;
}

/** Tells a config from the other kinds of JSON, even where it has a fault. */
export function isConfig(name: string, text: string): boolean {
  if (name === CONFIG_NAME) return !isProjectFile(text);
  const tree = /\.json$/i.test(name) && text.includes('"models"') && parseTree(text);
  return tree ? findNodeAtLocation(tree, ['models'])?.type === 'array' : false;
}

function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of children) {
    const key = type === 'object' ? child.children![0] : undefined;
    const repeated = key && seen.has(key.value) ? key : repeatedKey(child);
    if (repeated) return repeated;
    seen.add(key?.value);
  }
  return undefined;
}

function problemOf({ expected, received, message, type }: v.BaseIssue<unknown>): string {
  if (expected === 'never') return 'there is no such key';
  return type === 'strict_object' && received === 'undefined' ? 'it is missing' : message;
}

export function readConfig(text: string, file: string): Outcome<Config> {
  const lines = new LineIndex(file, text);
  const spanOf = ({ offset, length }: Pick<Node, 'offset' | 'length'>): Span =>
    lines.span(offset, offset + length);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (!tree || errors.length > 0) {
    const cause = printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    return refuse('invalid-config', `This is no JSON: ${cause}.`, spanOf(errors[0]));
  }
  const twice = repeatedKey(tree);
  if (twice) return refuse('invalid-config', `"${twice.value}" is given twice.`, spanOf(twice));
  const locate = (...path: Path): Span => {
    const node = findNodeAtLocation(tree, path);
    return node
      ? spanOf(node.parent?.type === 'property' ? node.parent : node)
      : locate(...path.slice(0, -1));
  };
  const parsed = v.safeParse(configSchema, getNodeValue(tree));
  if (parsed.success) return { ok: true, value: { models: parsed.output.models, locate }, diagnostics: [] };
  const diagnostics = parsed.issues.map((issue) => {
    const path = (issue.path ?? []).map(({ key }) => key as string | number);
    const message = `${path.length > 0 ? `At "${path.join('.')}"` : 'As a whole'}: ${problemOf(issue)}.`;
    return { severity: 'error' as const, code: 'invalid-config', message, position: locate(...path) };
  });
  return { ok: false, diagnostics };
}

/** What a config says of a model, as the parts of a project. */
export function projectPartsOf({
  name,
  settings,
  properties,
  accept,
  engine,
  timeout,
}: ConfigModel): Partial<Project> {
  return {
    settings,
    properties: properties.map(({ name, formula, expect }) => ({
      name,
      text: formula,
      ...(expect === 'fails' && { expect }),
    })),
    accept,
    ...(name && { name }),
    ...(engine && { engine }),
    ...(timeout && { timeoutSeconds: timeout }),
  };
}

/** Without the parts that are as `usual` has them. */
function differing(given: object, usual: object): object {
  const changed = Object.entries(given).filter(
    ([key, value]) => JSON.stringify(value) !== JSON.stringify(usual[key as keyof object]),
  );
  return Object.fromEntries(changed);
}

/** A config for one project, to be kept beside its files. */
export function writeConfig(project: Project): string {
  const { name, files, settings, properties, accept = [], engine, timeoutSeconds } = project;
  const usual = newProject(files);
  const model = {
    ...differing({ name }, usual),
    files: files.map((file) => file.name),
    settings: differing(settings, defaultSettings()),
    properties: properties.map(({ name, text, expect = 'holds' }) => ({
      name: name || undefined,
      formula: text,
      expect,
    })),
    accept,
    ...differing(
      { engine, timeout: timeoutSeconds },
      { engine: usual.engine, timeout: usual.timeoutSeconds },
    ),
  };
  return `${JSON.stringify({ version: 1, models: [model] }, null, 2)}\n`;
}
