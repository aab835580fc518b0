import type { CombinedFragment, Lifeline } from '../../model/interaction';
import { oneLine, parseCall } from './label';

/** `2.1: name(arguments) : result`. The number only repeats the order of the drawing. */
export function messageLabel(text: string): { name: string; arguments: string[] } {
  return parseCall(oneLine(text).replace(/^(\d+(\.\d+)*)? ?: ?/, ''));
}

/** `name : Class`. A lifeline with no name of its own goes by its class. */
export function lifelineNames(text: string, type?: string): Pick<Lifeline, 'name' | 'className'> {
  const [name, written] = oneLine(text).split(/ ?(?<!:):(?!:) ?/);
  const className = type || written || undefined;
  return { name: name || (className ?? ''), className };
}

/** `3`, `1..3`, `(0, *)` or `loop(3)`. */
export function loopBounds(text: string): CombinedFragment['iterations'] {
  const match = /^(?:loop)?\(?(\d+)(?:(?:,|\.\.)(\d+|\*|-1))?\)?$/.exec(text.replace(/\s/g, ''));
  if (!match) return undefined;
  const [, min, max = min] = match;
  return /^\d/.test(max) ? { min: Number(min), max: Number(max) } : { min: Number(min) };
}
