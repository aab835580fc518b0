import type { Excerpt } from '../sketch/excerpt';

const named = (keywords: string): RegExp => new RegExp(String.raw`^(${keywords})\s+[^\s<:.-]`, 'i');

/** The first kind that has a telling line. PlantUML has no keyword for the kind, and goes by the lines too. */
const SIGNS: [string, RegExp][] = [
  ['state', named('state')],
  ['state', /^\[\*\]\s*<?[-.]|^[^:]*[->]\s*\[\*\]/],
  ['old activity', /^\(\*(top)?\)\s*-|^[^:]*>\s*\(\*\)/],
  [
    'activity',
    /^(start|stop|fork|split|repeat|detach)$|^(#\S+?)?:.*;(\s*<<.*>>)?$|^(if|while|switch)\s*\(/is,
  ],
  ['timing', named('robust|concise|clock|binary|analog')],
  ['class', named('abstract|class|interface|enum|annotation|struct|protocol|namespace')],
  ['class', /^[^:]*(<\|[-.]|[-.]\|>|\*--|--\*)/],
  ['entity-relationship', /^(entity|table)\b[^:]*\{$/i],
  ['use case', /^usecase\s|^:[^:]+:(\W|$)|^\([^*]|^[^:]*[->]\s*\((?!\d+\))[^()]*\)/i],
  ['object', named('object|map|json')],
  ['C4', /^(Person|System|Container|Component|Deployment_Node|Rel)\w*\(/],
  [
    'component or deployment',
    named('component|node|cloud|artifact|folder|frame|package|rectangle|storage|agent|card|file'),
  ],
  ['component or deployment', /^\[[^\]]+\]\s*($|as\b|<<|<?[-.])/],
  ['wireframe', /^salt$/],
  ['network', /^nwdiag\b/],
  [
    'sequence',
    named('participant|actor|boundary|control|entity|database|collections|queue|activate|alt|loop|opt'),
  ],
  // Arrows with a direction are not a sequence diagram's, and with no [*] or "state" they are not a state diagram's.
  ['class', /^[^:]*-(up?|d(own)?|l(eft)?|r(ight)?)-+>/],
  ['sequence', /^[^:]*(-(\[.*\])?-*[>\\/]|[<\\/]-)/],
];

/** Such as `state` or `class`. A text with only styles and macros has none. */
export function kindOf(lines: Excerpt[]): string | undefined {
  return SIGNS.find(([, sign]) => lines.some(({ text }) => sign.test(text)))?.[0];
}
