import type { Report, TestSuite, Trace } from '../../index';
import type { Diagram } from '../../diagram/diagram';
import type { Model } from '../../model/model';
import type { Figure, Sheet } from '../../export/sheet';
import { NOTATIONS, sketchOf } from '../../export/sketch';
import type { Outcome } from '../../source/diagnostic';
import type { Watch } from '../../export/step-table';

/** What is open, and so can be exported. */
export interface Exportable {
  name: string;
  model?: Model;
  /** The diagrams on show. */
  figures: (Figure & { picture: Diagram })[];
  /** Says which step they show. */
  caption?: string;
  trace?: Trace;
  decidingStep?: number;
  /** Evaluates them along the trace. */
  watches: () => Promise<(Watch & { problem?: string })[]>;
  /** The name of the model's first file. */
  mainFile: string;
  /** With a trace, a test of it; otherwise tests that cover the model. */
  tests: (trace?: Trace) => Promise<Outcome<TestSuite>>;
  report?: Report;
  properties: { name: string; text: string }[];
  /** Lays out all the model's diagrams, for the report. */
  diagrams: () => Promise<Diagram[]>;
}

export interface Offer {
  label: string;
  file: string;
  type: string;
  /** Loads its code when it is first needed. `remark` is told what the file leaves out. */
  make: (remark: (text: string) => void) => Promise<BlobPart>;
}

const MOST_REMARKS = 10;

function diagramOffers({ name, figures, caption }: Exportable): Offer[] {
  const stem = (figures.length === 1 && figures[0].picture.name) || name;
  const sheet = async (): Promise<Sheet> =>
    (await import('../../export/sheet')).sheetOf(stem, figures, caption);
  return [
    {
      label: 'Diagram as SVG',
      file: `${stem}.svg`,
      type: 'image/svg+xml',
      make: async () => (await sheet()).svg,
    },
    {
      label: 'Diagram as PNG',
      file: `${stem}.png`,
      type: 'image/png',
      make: async () => (await import('./png')).pngFile(await sheet()),
    },
  ];
}

function scxmlOffer(name: string, model: Model, machine: Diagram, isAlone: boolean): Offer {
  const make: Offer['make'] = async (remark) => {
    const written = (await import('../../formats/scxml/write-scxml')).writeScxml(model, machine.behaviour);
    if (!written.ok) throw new Error(written.diagnostics[0].message);
    for (const { message } of written.diagnostics) remark(message);
    return written.value;
  };
  return {
    label: `${(!isAlone && machine.name) || 'State machine'} as SCXML`,
    file: `${machine.name || name}.scxml`,
    type: 'application/scxml+xml',
    make,
  };
}

function sketchOffers(name: string, model: Model, machine: Diagram, isAlone: boolean): Offer[] {
  return (['Mermaid', 'PlantUML'] as const).map((notation) => ({
    label: `${(!isAlone && machine.name) || 'State machine'} as ${notation}`,
    file: `${machine.name || name}.${NOTATIONS[notation].extension}`,
    type: 'text/plain',
    async make(remark) {
      const { text, losses } = await sketchOf(model, machine.behaviour, notation);
      for (const loss of losses) remark(loss);
      return text;
    },
  }));
}

function runOffers({ name, decidingStep }: Exportable, trace: Trace): Offer[] {
  const run = `${name} run`;
  const svg = async (): Promise<string> =>
    (await import('../../export/svg')).svgFile(
      (await import('../../export/run-picture')).runPicture(run, trace, decidingStep),
    );
  return [
    { label: 'Run as SVG', file: `${run}.svg`, type: 'image/svg+xml', make: svg },
    {
      label: 'Run as PlantUML',
      file: `${run}.puml`,
      type: 'text/plain',
      make: async () => (await import('../../export/plantuml')).plantUmlFile(run, trace),
    },
    {
      label: 'Run as XMI for Papyrus',
      file: `${run}.zip`,
      type: 'application/zip',
      make: async () => (await import('../../export/papyrus')).papyrusZip(run, trace),
    },
  ];
}

function tableOffer({ name, watches }: Exportable, trace: Trace): Offer {
  const make: Offer['make'] = async (remark) => {
    const all = await watches();
    for (const { name, problem } of all) if (problem) remark(`The watch ${name} is left out: ${problem}`);
    const columns = all.filter(({ problem }) => !problem);
    return (await import('../../export/csv')).csvFile(trace, columns);
  };
  return { label: 'Table of steps as CSV', file: `${name} steps.csv`, type: 'text/csv', make };
}

function reportOffer({ name, model, properties, diagrams }: Exportable, report: Report): Offer {
  const make: Offer['make'] = async () =>
    (await import('../../export/report')).reportFile({
      name,
      model,
      report,
      properties,
      diagrams: await diagrams(),
    });
  return { label: 'Report as HTML', file: `${name} report.html`, type: 'text/html', make };
}

function testsOffer({ name, model, mainFile, tests }: Exportable, trace?: Trace): Offer {
  const make: Offer['make'] = async (remark) => {
    const [{ vitestFile, xstateIdOf }, suite] = await Promise.all([
      import('../../export/vitest-file'),
      tests(trace),
    ]);
    if (!suite.ok) throw new Error(suite.diagnostics[0].message);
    for (const { transition, reason } of suite.value.uncovered.slice(0, MOST_REMARKS))
      remark(`${transition} is not covered. ${reason}`);
    const id = xstateIdOf(model);
    if (id !== undefined) return vitestFile(suite.value, { kind: 'machine', path: `./${mainFile}`, id });
    remark(`It needs ${name}.adapter.ts beside it, which you write. The file says what that exports.`);
    return vitestFile(suite.value, { kind: 'adapter', path: `./${name}.adapter` });
  };
  const label = trace ? 'Run as a Vitest test' : 'Covering tests for Vitest';
  return { label, file: `${name}${trace ? ' run' : ''}.test.ts`, type: 'text/plain', make };
}

/** The exports that apply, in groups. */
export function offersFor(shown: Exportable): Offer[][] {
  const { name, model, figures, trace, report } = shown;
  const machines = [...new Set(figures.map(({ picture }) => picture))].filter(
    ({ kind }) => kind === 'stateMachine',
  );
  const groups = [
    [...(report ? [reportOffer(shown, report)] : []), ...(model ? [testsOffer(shown)] : [])],
    figures.length > 0 ? diagramOffers(shown) : [],
    ...machines.map((machine) =>
      model
        ? [
            ...sketchOffers(name, model, machine, machines.length === 1),
            scxmlOffer(name, model, machine, machines.length === 1),
          ]
        : [],
    ),
    trace
      ? [...(model ? [...runOffers(shown, trace), testsOffer(shown, trace)] : []), tableOffer(shown, trace)]
      : [],
  ];
  return groups.filter((group) => group.length > 0);
}
