import { statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { readText } from '../formats/text';
import { projectPartsOf, readConfig, type Config } from '../project/config';
import { refuse, type Diagnostic, type Outcome } from '../source/diagnostic';
import { readInput, readModelFiles, type Inputs } from './inputs';

/** A name such as `[id].scxml` is a path where such a file exists. A pattern that begins with `!` takes files out. */
function pathsOf(config: Config, file: string, index: number): Outcome<string[]> {
  const key = config.models[index].files ? 'files' : 'each';
  const patterns = config.models[index][key]!;
  const cwd = dirname(file);
  const ignore = [
    '**/node_modules/**',
    ...patterns.flatMap((pattern) => (pattern.startsWith('!') ? pattern.slice(1) : [])),
  ];
  const paths = new Set<string>();
  for (const [position, pattern] of patterns.entries()) {
    if (pattern.startsWith('!')) continue;
    const isPath = statSync(resolve(cwd, pattern), { throwIfNoEntry: false })?.isFile();
    const found = (isPath ? [pattern] : globSync(pattern, { cwd, ignore, expandDirectories: false }).sort())
      .map((match) => relative('', resolve(cwd, match)))
      .filter((path) => resolve(path) !== resolve(file));
    if (found.length === 0)
      return refuse(
        'no-such-file',
        `No file matches "${join(cwd, pattern)}".`,
        config.locate('models', index, key, position),
      );
    for (const path of found) paths.add(path);
  }
  if (paths.size > 0) return { ok: true, value: [...paths], diagnostics: [] };
  return refuse('no-such-file', 'These patterns only take files out.', config.locate('models', index, key));
}

/** Opens every model of a config. A fault in any of them refuses all. */
export async function readConfigModels(file: string): Promise<Outcome<Inputs[]>> {
  const input = readInput(file);
  const text = input.ok ? await readText(input.value) : input;
  const config = text.ok ? readConfig(text.value, file) : text;
  if (!config.ok) return config;
  const models: Inputs[] = [];
  const errors: Diagnostic[] = [];
  for (const [index, model] of config.value.models.entries()) {
    const locate: Inputs['locate'] = (...path) => config.value.locate('models', index, ...path);
    const paths = pathsOf(config.value, file, index);
    if (!paths.ok) errors.push(...paths.diagnostics);
    for (const group of !paths.ok ? [] : model.each ? paths.value.map((path) => [path]) : [paths.value]) {
      const opened = await readModelFiles(group);
      const name = [model.name ?? [], model.name && !model.each ? [] : group.join(', ')].flat().join(': ');
      if (opened.ok && opened.value.isPacked)
        errors.push(
          ...refuse(
            'project-in-config',
            `${group[0]} is a project file, with its own properties. List a model's files here.`,
            locate(),
          ).diagnostics,
        );
      else if (opened.ok)
        models.push({
          ...opened.value,
          project: { ...opened.value.project, ...projectPartsOf(model), name },
          locate,
        });
      else
        errors.push(...opened.diagnostics.map((each) => ({ ...each, position: each.position ?? locate() })));
    }
  }
  return errors.length > 0
    ? { ok: false, diagnostics: errors }
    : { ok: true, value: models, diagnostics: [] };
}
