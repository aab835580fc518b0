import type { Trace, TraceStep } from '../../index';
import type { Chart } from './chart-list';

/** More charts than this, side by side, get too small to read. */
export const MOST_SIDE_BY_SIDE = 4;

function movesIn({ markMeanings }: TraceStep, { object, elements }: Chart): boolean {
  return markMeanings.some(
    (each) => each.object === object && 'element' in each && elements.has(each.element ?? ''),
  );
}

function isActiveIn({ objects }: TraceStep, { object, elements }: Chart): boolean {
  return objects.some(
    ({ name, active }) => name === object && active.some(({ element }) => elements.has(element)),
  );
}

export function chartsMovedBy(trace: Trace, charts: Chart[]): Chart[] {
  return charts.filter((chart) => trace.steps.some((step) => movesIn(step, chart)));
}

/**
 * The charts to show so that a step is seen, such as a called activity or a submachine. While there is room,
 * all that the trace moves stay on show, so that the picture keeps still.
 */
export function withCompanions(chosen: Chart[], moved: Chart[], step: TraceStep): Chart[] {
  const others = moved.filter((chart) => !chosen.some(({ key }) => key === chart.key));
  const room = MOST_SIDE_BY_SIDE - chosen.length;
  if (others.length <= room) return [...chosen, ...others];
  const moving = others.filter((chart) => movesIn(step, chart));
  const running = others.filter((chart) => !moving.includes(chart) && isActiveIn(step, chart));
  const wanted = [...moving, ...running.slice(0, Math.max(0, room - moving.length))];
  return [...chosen, ...others.filter((chart) => wanted.includes(chart))];
}
