import type { Report, Trace } from '../../index';
import type { Diagram } from '../../diagram/diagram';
import type { Model } from '../../model/model';
import type { Watch } from '../../export/step-table';

/** What is open, and so can be exported. */
export interface Exportable {
  name: string;
  model?: Model;
  diagram?: Diagram;
  trace?: Trace;
  watches?: Watch[];
  report?: Report;
  /** Lays out all the model's diagrams, for the report. */
  diagrams?: () => Promise<Diagram[]>;
}

export interface Offer {
  label: string;
  file: string;
  type: string;
  /** Loads its code when it is first needed. `remark` is told what the file leaves out. */
  make: (remark: (text: string) => void) => Promise<BlobPart>;
}

function diagramOffers(name: string, diagram: Diagram): Offer[] {
  const stem = diagram.name || name;
  return [
    {
      label: 'Diagram as SVG',
      file: `${stem}.svg`,
      type: 'image/svg+xml',
      make: async () => (await import('../../export/svg')).svgFile(diagram),
    },
    {
      label: 'Diagram as PNG',
      file: `${stem}.png`,
      type: 'image/png',
      make: async () => (await import('./png')).pngFile(diagram),
    },
  ];
}

function scxmlOffer(name: string, model: Model, machine: Diagram): Offer {
  const make: Offer['make'] = async (remark) => {
    const written = (await import('../../formats/scxml/write-scxml')).writeScxml(model, machine.behaviour);
    if (!written.ok) throw new Error(written.diagnostics[0].message);
    for (const { message } of written.diagnostics) remark(message);
    return written.value;
  };
  return {
    label: 'State machine as SCXML',
    file: `${machine.name || name}.scxml`,
    type: 'application/scxml+xml',
    make,
  };
}

function runOffers(name: string, trace: Trace): Offer[] {
  const run = `${name} run`;
  const svg = async (): Promise<string> =>
    (await import('../../export/svg')).svgFile(
      (await import('../../export/run-picture')).runPicture(run, trace),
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

/** The exports that apply, in groups. */
export function offersFor({ name, model, diagram, trace, watches, report, diagrams }: Exportable): Offer[][] {
  const table = (shown: Trace): Offer => ({
    label: 'Table of steps as CSV',
    file: `${name} steps.csv`,
    type: 'text/csv',
    make: async () => (await import('../../export/csv')).csvFile(shown, watches),
  });
  const whole = (checked: Report): Offer => ({
    label: 'Report as HTML',
    file: `${name} report.html`,
    type: 'text/html',
    make: async () =>
      (await import('../../export/report')).reportFile({
        name,
        model,
        report: checked,
        diagrams: (await diagrams?.()) ?? [],
      }),
  });
  const groups = [
    report ? [whole(report)] : [],
    diagram ? diagramOffers(name, diagram) : [],
    model && diagram?.kind === 'stateMachine' ? [scxmlOffer(name, model, diagram)] : [],
    trace ? [...(model ? runOffers(name, trace) : []), table(trace)] : [],
  ];
  return groups.filter((group) => group.length > 0);
}
