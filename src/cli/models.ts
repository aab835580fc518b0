import { existsSync } from 'node:fs';
import { CONFIG_NAME, isConfig } from '../project/config';
import { refuse, type Outcome } from '../source/diagnostic';
import type { Invocation } from './arguments';
import { readConfigModels } from './config-models';
import { jsonTextOf, readInput, readModelFiles, readSettings, type Inputs } from './inputs';

async function configOf({ config, files }: Invocation): Promise<string | undefined> {
  if (files.length === 0) return config ?? CONFIG_NAME;
  const file = files.length === 1 ? readInput(files[0]) : undefined;
  return file?.ok && isConfig(file.value.name, await jsonTextOf(file.value)) ? files[0] : undefined;
}

async function configModels(config: string, invocation: Invocation): Promise<Outcome<Inputs[]>> {
  if (invocation.command !== 'check')
    return refuse('usage', `Only check reads a config. Give ${invocation.command} a model's files.`);
  if (invocation.files.length === 0 && !invocation.config && !existsSync(config))
    return refuse(
      'usage',
      `check needs a file, or a ${CONFIG_NAME} in this folder. See "counterplay --help".`,
    );
  if (invocation.settings !== undefined || invocation.properties.length > 0)
    return refuse(
      'usage',
      `--settings and --property are for one model. Put them in ${config}, or name the model's files.`,
    );
  return readConfigModels(config);
}

/** The models that an invocation speaks of. Its options go before what a config or a project file says. */
export async function readModels(invocation: Invocation): Promise<Outcome<Inputs[]>> {
  const { files, engine, timeoutSeconds, properties } = invocation;
  const settings = invocation.settings === undefined ? undefined : await readSettings(invocation.settings);
  if (settings?.ok === false) return settings;
  const began = Date.now();
  const config = await configOf(invocation);
  const read = await (config === undefined ? readModelFiles(files) : configModels(config, invocation));
  if (!read.ok) return read;
  const models = [read.value].flat();
  const readingMilliseconds = (Date.now() - began) / models.length;
  const value = models.map(({ project, ...rest }): Inputs => {
    const added = properties.filter((text) => !project.properties.some((own) => own.text === text));
    return {
      ...rest,
      readingMilliseconds,
      project: {
        ...project,
        properties: [...project.properties, ...added.map((text) => ({ name: '', text }))],
        settings: settings?.value ?? project.settings,
        engine: engine ?? project.engine,
        timeoutSeconds: timeoutSeconds ?? project.timeoutSeconds,
      },
    };
  });
  return { ok: true, value, diagnostics: [] };
}
