import { marksOf, type Mark } from '../../export/result-groups';
import type { ElementId } from '../../model/element';
import type { LiveLink } from '../live/live-link.svelte';
import type { Chart } from '../state/chart-list';
import type { Workspace } from '../state/workspace.svelte';

// What is set off on a chart, in the page and in its exports alike.

export function activeOn(workspace: Workspace, chart: Chart, live: LiveLink): ElementId[] | undefined {
  const { current } = workspace.playback;
  if (!current) return live.activeIn(workspace, chart.behaviour);
  return current.objects.find(({ name }) => name === chart.object)?.active.map(({ element }) => element);
}

export function firedOn({ playback }: Workspace, chart: Chart): ElementId[] | undefined {
  return playback.current?.markMeanings.flatMap((happening) =>
    happening.kind === 'fired' && happening.object === chart.object ? happening.element : [],
  );
}

export function markedOn({ checks }: Workspace, chart: Chart): Record<ElementId, Mark> {
  return marksOf(checks.automatic?.report?.results ?? [], chart.object);
}
