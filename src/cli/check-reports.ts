import { relative, sep } from 'node:path';
import { version } from '../../package.json';
import type { Report } from '../index';
import type { Model } from '../model/model';
import { readsFrom } from '../project/reading';
import type { Outcome } from '../source/diagnostic';
import type { Invocation } from './arguments';
import type { Inputs } from './inputs';
import { junitXml } from './junit';
import type { Linked } from './links';
import { writeOutput } from './outputs';

/** A model with its report. */
export interface Checked extends Inputs {
  report: Omit<Report, 'results'> & { results: Linked[] };
}

function modelOf({ reading: { value } }: Checked): Model | undefined {
  return value.kind === 'model' ? value.model : undefined;
}

async function html(all: Checked[]): Promise<string> {
  const [{ reportFile }, { layoutBehaviour }] = await Promise.all([
    import('../export/report'),
    import('../diagram/layout'),
  ]);
  const inputs = [];
  for (const checked of all) {
    const model = modelOf(checked);
    const diagrams = await Promise.all(model?.behaviours.map(({ id }) => layoutBehaviour(model, id)) ?? []);
    inputs.push({
      name: checked.project.name,
      model,
      diagrams,
      report: checked.report,
      properties: checked.project.properties,
    });
  }
  return reportFile(...inputs);
}

async function sarif(all: Checked[], strict: boolean): Promise<string> {
  const { sarifFile } = await import('../export/sarif');
  const inputs = all.map((checked) => {
    const { project, paths, report, locate } = checked;
    const pathOf = (file: string): { path: string; hasLines: boolean } | undefined => {
      const index = project.files.findIndex(({ name }) => readsFrom(file, name));
      const isConfig = file === locate?.().file;
      if (index < 0 && !isConfig) return undefined;
      // A member of an archive or of a project file has lines, but the file on the disk does not have them.
      const hasLines = isConfig || (project.files[index].name === file && !checked.isPacked);
      return {
        path: relative('', isConfig ? file : (paths[index] ?? paths[0])).replaceAll(sep, '/'),
        hasLines,
      };
    };
    return { name: project.name, model: modelOf(checked), report, mainFile: project.files[0].name, pathOf };
  });
  return sarifFile(inputs, version, strict);
}

/** Writes the files that the options ask for. */
export async function writeReports(all: Checked[], invocation: Invocation): Promise<Outcome<undefined>> {
  const { strict } = invocation;
  const suites = all.map(({ project, paths, report, locate }) => ({
    name: locate ? project.name : paths.join(' '),
    results: report.results,
  }));
  const makers = {
    junit: () => junitXml(suites, strict),
    html: () => html(all),
    sarif: () => sarif(all, strict),
  };
  for (const kind of ['junit', 'html', 'sarif'] as const) {
    const path = invocation[kind];
    const written = path === undefined ? undefined : writeOutput(path, await makers[kind]());
    if (written?.ok === false) return written;
  }
  return { ok: true, value: undefined, diagnostics: [] };
}
