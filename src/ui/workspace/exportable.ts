import { headline } from '../../index';
import type { Exportable } from '../export/offers';
import type { LiveLink } from '../live/live-link.svelte';
import type { Workspace } from '../state/workspace.svelte';
import { askSession } from '../workers/workers';
import { activeOn, firedOn, markedOn } from './chart-marks';

/** What the page shows at this moment. */
export function exportableOf(workspace: Workspace, live: LiveLink): Exportable {
  const { project, model, charts, checks, playback, watches } = workspace;
  const { trace, step, last, current } = playback;
  const result = workspace.judged.get(workspace.chosen ?? '');
  const title = result ? `the trace of: ${headline(result)}` : 'a run of the model';
  return {
    name: project.name,
    model,
    figures: charts.shown.flatMap((chart) => {
      const picture = charts.drawn.get(chart.behaviour);
      const emphasis = {
        active: activeOn(workspace, chart, live),
        fired: firedOn(workspace, chart),
        faulty: Object.keys(markedOn(workspace, chart)),
      };
      return picture ? { title: chart.title, picture, emphasis } : [];
    }),
    caption: current && `Step ${step} of ${last}: ${current.summary}`,
    trace,
    decidingStep: workspace.result?.decidingStep,
    watches: async () => (model && trace ? watches.evaluate(workspace.opened, trace) : []),
    mainFile: project.files[0].name,
    tests: (run) =>
      askSession(workspace.opened, (session) =>
        run ? session.testOf(run, title) : session.tests({ timeoutSeconds: project.timeoutSeconds }),
      ),
    report: checks.report && { ...checks.report, results: [...workspace.judged.values()] },
    properties: project.properties,
    diagrams: () => Promise.all((model?.behaviours ?? []).map(({ id }) => charts.layOut(id))),
  };
}
