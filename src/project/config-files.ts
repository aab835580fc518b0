import picomatch from 'picomatch/posix';
import { projectPartsOf, type ConfigModel } from './config';
import type { Project } from './project';

/** A model of a config, among files of which only the names are known. */
export interface ConfiguredModel {
  files: string[];
  parts: Partial<Project>;
}

/** Only the last part of a path counts, as a browser tells no more. */
function namesMatching(patterns: string[], names: string[], needsAll: boolean): string[] {
  const matching = (pattern: string): string[] => {
    const last = pattern.replace(/^!/, '').split('/').at(-1)!;
    return names.includes(last)
      ? [last]
      : names.filter((name) => last !== '' && picomatch.isMatch(name, last));
  };
  const excluded = patterns
    .filter((pattern) => pattern.startsWith('!') && !/\/\*+$/.test(pattern))
    .flatMap(matching);
  const found = patterns.filter((pattern) => !pattern.startsWith('!')).map(matching);
  if (needsAll && found.some(({ length }) => length === 0)) return [];
  return [...new Set(found.flat())].filter((name) => !excluded.includes(name));
}

/** The models of a config whose files are among these. One that names a file comes before one that only has a glob for it. */
export function configuredModels(models: ConfigModel[], names: string[]): ConfiguredModel[] {
  const isNamed = ({ files, each }: ConfigModel): boolean =>
    (files ?? each)!.some((path) => names.includes(path.split('/').at(-1)!));
  return [...models.filter(isNamed), ...models.filter((model) => !isNamed(model))].flatMap((model) => {
    const found = namesMatching((model.files ?? model.each)!, names, !model.each);
    const groups = model.each ? found.map((name) => [name]) : [found].filter(({ length }) => length > 0);
    return groups.map((files) => ({
      files,
      parts: projectPartsOf(model.each ? { ...model, name: undefined } : model),
    }));
  });
}
