import { decodeHTMLStrict } from 'entities/decode';
import type { Excerpt } from './excerpt';

const LINE_BREAK = /<\/?(?:br|div|p|li|tr|hr)(?:\s[^<>]*)?\/?>/gi;
/** Only known tags, since `<invalid value>` and `a <b || c> d` are text. */
const STYLE_TAG =
  /<\/?(?:[biusw]|em|strong|strike|del|sub|sup|small|big|code|tt|plain|font|span|a|h\d|[ou]l|center|t(?:able|body|d|h)|color|size|back|img|text)(?:[:=][^<>]*|\s+(?:[\w-]+=|#)[^<>]*|(?<=color|size|back) \w+)?\/?>/gi;

/** What a label shows once its HTML is drawn. */
export function withoutHtml(label: Excerpt): Excerpt {
  return label
    .replace(LINE_BREAK, '\n')
    .replace(STYLE_TAG, '')
    .replace(/&#?\w+;/g, ([entity]) => decodeHTMLStrict(entity));
}

/** Without the `**` around bold text, which Markdown and Creole share. */
export function withoutBold(label: Excerpt): Excerpt {
  return label.replace(/(?<!\w)\*\*(?=\S)([^*\n]+)\*\*/g, ([, inner]) => inner);
}

/** `\n` breaks the line, except in a quoted text, which belongs to code. */
export function withLineBreaks(label: Excerpt): Excerpt {
  return label.replace(/"[^"]*"|\\[nlrt]/g, ([part]) =>
    part.startsWith('"') ? part : part === '\\t' ? ' ' : '\n',
  );
}
