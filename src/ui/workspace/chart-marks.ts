import { countdownText } from '../../index';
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
    happening.kind === 'fired' && happening.object === chart.object && chart.elements.has(happening.element)
      ? happening.element
      : [],
  );
}

export function markedOn({ checks }: Workspace, chart: Chart): Record<ElementId, Mark> {
  return marksOf(checks.automatic?.report?.results ?? [], chart.object);
}

/** For each state with running timers, how long they have left. */
export function timersOn({ playback: { current } }: Workspace, chart: Chart): [ElementId, string][] {
  const texts = new Map<ElementId, string[]>();
  for (const timer of current?.timers ?? []) {
    if (timer.object === chart.object && timer.element !== undefined)
      texts.set(timer.element, [...(texts.get(timer.element) ?? []), countdownText(timer, current!)]);
  }
  return [...texts].map(([state, left]) => [state, left.join(', ')]);
}
