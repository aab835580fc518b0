import type { TextBlock, TextStyle } from './diagram';

export const FONTS: Record<TextStyle, { size: number; bold: boolean; lineHeight: number }> = {
  name: { size: 13, bold: true, lineHeight: 17 },
  body: { size: 13, bold: false, lineHeight: 17 },
  detail: { size: 11.5, bold: false, lineHeight: 15 },
  label: { size: 12, bold: false, lineHeight: 15 },
};

// Advances of the characters from space to tilde, in hundredths of an em. Each is the wider of Inter's and
// Arial's, so that text fits in the page and in an exported file alike.
const REGULAR = [
  29, 28, 41, 64, 64, 89, 67, 23, 37, 37, 50, 66, 28, 47, 28, 36, 63, 56, 61, 64, 65, 61, 63, 58, 62, 63, 28,
  28, 66, 66, 66, 56, 102, 68, 67, 73, 73, 67, 62, 78, 75, 28, 55, 67, 57, 89, 76, 78, 67, 78, 73, 67, 65, 75,
  68, 95, 67, 67, 63, 37, 36, 37, 47, 56, 50, 57, 63, 56, 63, 59, 37, 61, 60, 24, 24, 55, 24, 87, 59, 60, 61,
  61, 38, 53, 37, 59, 56, 82, 54, 56, 55, 37, 33, 37, 66,
];
const BOLD = [
  28, 34, 48, 65, 65, 89, 73, 24, 40, 40, 55, 68, 30, 47, 30, 38, 67, 56, 63, 66, 67, 64, 65, 59, 65, 65, 34,
  34, 68, 68, 68, 62, 100, 73, 73, 75, 73, 67, 62, 78, 75, 28, 57, 73, 62, 91, 75, 78, 67, 78, 73, 67, 66, 74,
  73, 101, 70, 71, 66, 40, 38, 40, 59, 56, 50, 58, 64, 58, 64, 60, 38, 63, 62, 28, 28, 57, 28, 90, 62, 62, 63,
  63, 40, 56, 38, 62, 58, 84, 57, 58, 57, 40, 36, 40, 68,
];

function advance(character: string, bold: boolean): number {
  const table = bold ? BOLD : REGULAR;
  const known = table[character.charCodeAt(0) - 32] ?? table[character.normalize('NFD').charCodeAt(0) - 32];
  if (known !== undefined) return known;
  if (/\p{Mn}|\p{Cf}/u.test(character)) return 0;
  if (/\p{Extended_Pictographic}/u.test(character)) return 130;
  if (character.charCodeAt(0) >= 0x900) return 102;
  return /\p{Lu}/u.test(character) ? 84 : 70;
}

export function textWidth(text: string, style: TextStyle): number {
  const { size, bold } = FONTS[style];
  let sum = 0;
  for (const character of text) sum += advance(character, bold);
  return Math.ceil((sum * size) / 100);
}

/** The longest beginning that fits, and at least one character. */
function fitting(text: string, style: TextStyle, width: number): string {
  const { size, bold } = FONTS[style];
  let [kept, sum] = ['', 0];
  for (const character of text) {
    sum += (advance(character, bold) * size) / 100;
    if (sum > width && kept) break;
    kept += character;
  }
  return kept;
}

/** Where to end a line, best first: before a guard or an effect, at a space, then inside an identifier. */
const BREAKS = [
  /(?<=\s)(?=[[/])|(?<=;\s)/g,
  /(?<=\s)/g,
  /(?<=[._,(:/=&|-])(?=\w)/g,
  /(?<=\p{Ll})(?=\p{Lu})/gu,
];

function firstLine(text: string, style: TextStyle, width: number): string {
  const room = fitting(text, style, width);
  if (room === text) return text;
  const ahead = text.slice(0, room.length + 2);
  for (const pattern of BREAKS) {
    const ends = [...ahead.matchAll(pattern)].map((match) => match.index);
    const end = ends.findLast((index) => text.slice(0, index).trimEnd().length <= room.length) ?? 0;
    if (end > room.length / 4) return text.slice(0, end);
  }
  return room;
}

export interface TextLimits {
  width: number;
  lines: number;
}

/** Wraps text, and shortens it when it needs more lines than it may have. The block stands at the origin. */
export function textBlock(
  text: string,
  style: TextStyle,
  limits: TextLimits,
  align: TextBlock['align'] = 'middle',
): TextBlock {
  const whole = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  const lines: string[] = [];
  let rest = whole;
  while (rest && lines.length < limits.lines - 1) {
    const line = firstLine(rest, style, limits.width);
    lines.push(line.trimEnd());
    rest = rest.slice(line.length).trimStart();
  }
  const cut = fitting(rest, style, limits.width) !== rest;
  if (cut) lines.push(`${fitting(rest, style, limits.width - textWidth('…', style)).trimEnd()}…`);
  else if (rest) lines.push(rest);
  const width = Math.max(0, ...lines.map((line) => textWidth(line, style)));
  const box = { x: 0, y: 0, width, height: lines.length * FONTS[style].lineHeight };
  return { lines, style, align, box, ...(cut && { full: whole }) };
}

export function textAt(block: TextBlock, x: number, y: number): TextBlock {
  return { ...block, box: { ...block.box, x, y } };
}

/** Where each line's baseline begins, or has its middle. */
export function baselines({
  lines,
  style,
  align,
  box,
  hanging = 0,
}: TextBlock): { text: string; x: number; y: number }[] {
  const { size, lineHeight } = FONTS[style];
  const x = box.x + box.width * { start: 0, middle: 0.5, end: 1 }[align];
  return lines.map((text, index) => ({
    text,
    x: x + (index > 0 ? hanging : 0),
    y: box.y + (index + 0.5) * lineHeight + size * 0.36,
  }));
}
