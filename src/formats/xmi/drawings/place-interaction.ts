// A sequence diagram means what it shows. Where a file has the drawing, order and nesting come from it,
// because exporters get both wrong.
import type { Box, Point } from '../../../model/element';
import type {
  CombinedFragment,
  Fragment,
  Interaction,
  InteractionUse,
  Lifeline,
  Message,
} from '../../../model/interaction';
import type { Drawing } from './drawing';
import { area, encloses, smallest } from './geometry';

export interface DrawnMessage {
  message: Message;
  start: Point;
  end: Point;
}

export interface DrawnFrame {
  fragment: CombinedFragment | InteractionUse;
  box: Box;
  /** The top of each operand. */
  tops: number[];
}

export function framesIn(fragments: Fragment[]): DrawnFrame['fragment'][] {
  return fragments.flatMap((fragment) => {
    if (fragment.kind === 'ref') return [fragment];
    return fragment.kind === 'combined'
      ? [fragment, ...framesIn(fragment.operands.flatMap(({ fragments }) => fragments))]
      : [];
  });
}

export function placeInteraction(interaction: Interaction, { shapes, lines }: Drawing): void {
  const left = ({ id }: Lifeline): number => shapes.get(id)?.x ?? Number.MAX_SAFE_INTEGER;
  interaction.lifelines.sort((first, second) => left(first) - left(second));
  const messages = interaction.messages.flatMap((message): DrawnMessage[] => {
    const ends = lines.get(message.id)?.toSorted((first, second) => first.y - second.y);
    return ends ? [{ message, start: ends[0], end: ends.at(-1)! }] : [];
  });
  const fragments = framesIn(interaction.fragments);
  const frames = fragments.flatMap((fragment): DrawnFrame[] => {
    const box = shapes.get(fragment.id);
    const operands = fragment.kind === 'combined' ? fragment.operands : [];
    const tops =
      operands.length === 1 && box ? [box.y] : operands.flatMap(({ id }) => shapes.get(id)?.y ?? []);
    return box && tops.length === operands.length ? [{ fragment, box, tops }] : [];
  });
  if (messages.length === interaction.messages.length && frames.length === fragments.length) {
    interaction.fragments = arrange(messages, frames);
  }
}

/** Fills the frames' operands, and returns what lies outside all of them. */
export function arrange(messages: DrawnMessage[], frames: DrawnFrame[]): Fragment[] {
  const outside: Fragment[] = [];
  const holders = frames.filter(({ tops }) => tops.length > 0);
  const listAt = (y: number, holds: (box: Box) => boolean): Fragment[] => {
    const frame = smallest(
      holders.filter(({ box }) => holds(box)),
      ({ box }) => area(box),
    );
    if (frame?.fragment.kind !== 'combined') return outside;
    const index = smallest(frame.tops.keys(), (one) =>
      frame.tops[one] <= y ? y - frame.tops[one] : frame.tops[one] - y + frame.box.height,
    );
    return frame.fragment.operands[index ?? 0].fragments;
  };
  for (const { fragment } of frames) {
    if (fragment.kind === 'combined') for (const operand of fragment.operands) operand.fragments = [];
  }

  const placed: { y: number; list: Fragment[]; fragment: Fragment }[] = [];
  for (const { message, start, end } of messages) {
    const spans = (box: Box): boolean =>
      Math.max(start.x, end.x) >= box.x && Math.min(start.x, end.x) <= box.x + box.width;
    const list = listAt(start.y, (box) => start.y >= box.y && start.y <= box.y + box.height && spans(box));
    if (message.from) placed.push({ y: start.y, list, fragment: { kind: 'send', message: message.id } });
    if (message.to) placed.push({ y: end.y, list, fragment: { kind: 'receive', message: message.id } });
  }
  for (const { fragment, box } of frames)
    placed.push({ y: box.y, list: listAt(box.y, (outer) => encloses(outer, box)), fragment });
  for (const { list, fragment } of placed.sort((first, second) => first.y - second.y)) list.push(fragment);
  return outside;
}
