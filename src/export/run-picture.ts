import type { Shape } from '../diagram/diagram';
import { framePicture } from '../diagram/frame';
import { layoutSequence } from '../diagram/sequence/sequence';
import { textAt, textBlock } from '../diagram/text';
import { timeText, type Trace } from '../index';
import { runScript } from './run-script';
import type { Picture } from './svg';

const GAP = 12;

/** The whole sequence diagram of a run, with each step's number beside it. */
export function runPicture(name: string, trace: Trace, decidingStep?: number): Picture {
  const { shapes, links, stops } = layoutSequence(runScript(trace));
  const edge = shapes.reduce((least, { box }) => Math.min(least, box.x), 0) - GAP;
  const numbers = trace.steps.map(({ assumptions, summary, time }, step): Shape => {
    const isDeciding = step === decidingStep;
    const when = time === trace.steps[step - 1]?.time ? undefined : timeText(trace, step);
    const label = `${when ? `${when} · ` : ''}${isDeciding ? 'deciding step ' : ''}${step}${assumptions.length > 0 ? '?' : ''}`;
    const text = textBlock(label, isDeciding ? 'name' : 'detail', { width: Infinity, lines: 1 }, 'end');
    const placed = { ...textAt(text, edge - text.box.width, stops[step] + 2), full: summary };
    const rule = {
      from: { x: edge - 20, y: stops[step] },
      to: { x: edge + 4, y: stops[step] },
      dashed: false,
    };
    return {
      id: `step${step}`,
      kind: 'region',
      name: '',
      place: false,
      box: placed.box,
      texts: [placed],
      dividers: [rule],
    };
  });
  return { name, ...framePicture([...numbers, ...shapes], links) };
}
