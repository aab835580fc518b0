import type { Interaction, InteractionOperator, Lifeline, Message } from '../../model/interaction';
import type { Excerpt } from '../sketch/excerpt';
import { InteractionBuilder } from '../sketch/interaction';
import type { Sketch } from '../sketch/sketch';
import { lifelineNames } from '../xmi/interaction-labels';
import { shown } from './creole';
import type { Statements } from './statements';

const NAME = String.raw`"[^"]*"|[\p{L}\p{M}\p{N}_$@.]+`;
const PARTY = String.raw`(${NAME})(?:\s+as\s+(${NAME}))?`;
const KINDS = 'participant|actor|boundary|control|entity|database|collections|queue';
const DECLARATION = new RegExp(
  String.raw`^(?:(create)\s+(?:(${KINDS})\s+)?|(${KINDS})\s+)${PARTY}(?:\s*(?:<<|#|\[|\$|\s(?:order|as)\b).*)?$`,
  'iu',
);
const MESSAGE = new RegExp(
  String.raw`^(?:&\s*)?(?:\{\w+\}\s*)?(?:${PARTY}|[[\]?]|)(?:\{\w+\})?\s*` +
    String.raw`((?:[ox](?=[-<\\/]))?(?:<<?|\\\\?|//?)?(?:\(\d+\))?(?:-+(?:\[[^\]]*\]-*)?|\[[^\]]*\]-+)(?:>>?|\\\\?|//?)?(?:[ox](?=[\s\]?]))?)(?:\(\d+\))?` +
    String.raw`\s*(?:${PARTY}|[[\]?]|)(?:\{\w+\})?((?:\s*&\s*(?:${NAME}))*)\s*((?:(?:\+\+|--|\*\*|!!)\s*)*)(?:#\w+\s*)?(?:<<[^<>]*>>\s*)?(?:\[\[.*?\]\]\s*)?(?::(.*))?$`,
  'iu',
);
const FRAGMENT =
  /^(?:&\s*)?(alt|opt|loop|par2?|break|critical|group|partition|else|also|end)(?![\w-])(?:#\w+)?(?:\s+#\w+)?(.*)$/i;
const NAMED_GROUP =
  /^(neg|assert|strict|seq|consider|ignore|critical|alt|opt|loop|par|break)(?:\s*([[{].*))?$/i;
const DECORATION = /^(==.*==$|\.\.\.|…|\|\|\d*\|+$|(end ?)?box\b|destroy\s|\{\w+\}\s*<->|autonewpage\b)/i;

class SequenceReader {
  readonly builder: InteractionBuilder;
  /** For `return`: the ends of the message that began each activation. */
  private readonly calls: (Lifeline | undefined)[][] = [];
  private last: (Lifeline | undefined)[] = [];
  private created?: Lifeline;
  private activatesAlways = false;
  private inTitle = false;

  constructor(private readonly sketch: Sketch) {
    this.builder = new InteractionBuilder(sketch);
  }

  private lifeline(first: Excerpt, second?: Excerpt): Lifeline | undefined {
    if (!first.text) return undefined;
    const idFirst = !second?.text || (second.text.startsWith('"') && !first.text.startsWith('"'));
    const [id, title] = idFirst ? [first, second] : [second, first];
    const lifeline = this.builder.lifeline(id.text.replace(/^"(.*)"$/, '$1'), first.position);
    if (title?.text || (id.text.startsWith('"') && id.text.includes(lifeline.name))) {
      const { text } = shown(title?.text ? title : id).oneLine();
      Object.assign(lifeline, /^\w* ?: ?\w+$/.test(text) ? lifelineNames(text) : { name: text });
    }
    return lifeline;
  }

  read(line: Excerpt): void {
    const { builder } = this;
    const { text, position } = line;
    // A participant's title in brackets goes on over several lines.
    if (this.inTitle) return void (this.inTitle = text !== ']');
    if (/^(==.*==$|\.\.\.)/.test(text)) return;
    const declaration = line.match(DECLARATION);
    if (declaration) {
      const [, creates, createdKind, kind, first, second] = declaration;
      const lifeline = this.lifeline(first, second)!;
      if (/actor/i.test(kind.text + createdKind.text)) lifeline.actor = true;
      if (creates.text) this.created = lifeline;
      return void (this.inTitle = text.endsWith('['));
    }
    const message = line.match(MESSAGE);
    if (message && /[<>\\/]|^x|x$/i.test(message[3].text) && (message[1].text || message[4].text))
      return this.message(message);
    if (DECORATION.test(text)) return;
    const [, keyword, label] = line.match(FRAGMENT) ?? [];
    if (keyword) return this.fragment(line, keyword.text.toLowerCase(), shown(label));
    const [, over, name] = line.match(/^ref\b.*?\bover\s+([^:]*):(.*)$/i) ?? [];
    const [, reply] = line.match(/^(?:&\s*)?return\b(?:\s*#\w+)?(.*)$/i) ?? [];
    if (over) {
      const covered = over.text.split(',').map((one) => this.lifeline(over.as(one.trim()))?.id ?? []);
      builder.reference(shown(name).oneLine().text, covered.flat(), position);
    } else if (reply) {
      const call = this.calls.pop() ?? this.last;
      if (call.some(Boolean)) builder.message([...call].reverse(), 'reply', shown(reply), position);
      else this.sketch.unread(line, 'No message comes before it.');
    } else if (/^activate\s|^\S+\s*\+\+(\s*#\w+)?$/i.test(text)) this.calls.push(this.last);
    else if (/^deactivate\b|^\S+\s*--$/i.test(text)) this.calls.pop();
    else if (/^autoactivate\b/i.test(text)) this.activatesAlways = !/off$/i.test(text);
    else this.sketch.unread(line, 'Write a message as "A -> B : text".');
  }

  private message([
    line,
    left,
    leftAlias,
    { text: arrow },
    right,
    rightAlias,
    others,
    { text: marks },
    written,
  ]: Excerpt[]): void {
    const [pointsLeft, pointsRight] = [
      /^[ox]?[<\\/]|^x[^>\\/]*$/i.test(arrow),
      /[>\\/][ox]?$|^[^<\\/]*x$/i.test(arrow),
    ];
    const ends = [this.lifeline(left, leftAlias), this.lifeline(right, rightAlias)];
    if (pointsLeft && !pointsRight) ends.reverse();
    const isDotted = arrow.replace(/\[.*\]|[^-]/g, '').length > 1;
    const isLost = (pointsRight ? /x$/i : /^x/i).test(arrow);
    const creates = marks.includes('**') || (this.created !== undefined && this.created === ends[1]);
    const plain: Message['sort'] = isDotted
      ? 'reply'
      : /<<|>>|\\\\|\/\//.test(arrow)
        ? 'asynchronous'
        : 'synchronous';
    const sort = creates ? 'create' : marks.includes('!!') ? 'delete' : plain;
    const label = shown(written);
    if (/hidden/i.test(arrow)) return;
    this.builder.message(isLost && ends[0] ? [ends[0]] : ends, sort, label, line.position);
    for (const other of others.text.split('&').slice(1))
      this.builder.message([ends[0], this.lifeline(others.as(other.trim()))], sort, label, line.position);
    if (pointsLeft && pointsRight) this.builder.message([...ends].reverse(), 'reply', label, line.position);
    if (marks.includes('--') || (this.activatesAlways && isDotted)) this.calls.pop();
    if (marks.includes('++') || (this.activatesAlways && !isDotted)) this.calls.push(ends);
    [this.last, this.created] = [ends, undefined];
  }

  private fragment(line: Excerpt, keyword: string, label: Excerpt): void {
    const { builder } = this;
    const { current } = builder;
    if (keyword === 'group' || keyword === 'partition') {
      const [, operator, rest] = label.match(NAMED_GROUP) ?? [];
      return builder.begin(
        (operator?.text.toLowerCase() ?? 'seq') as InteractionOperator,
        rest ?? label,
        line.position,
      );
    }
    if (!/^(else|also|end)$/.test(keyword))
      return builder.begin(keyword.replace('2', '') as InteractionOperator, label, line.position);
    if (!current) return this.sketch.unread(line, 'No group is open here.');
    if (keyword === 'end') return builder.end();
    if (/^(loop|break|neg|assert|consider|ignore)$/.test(current.operator)) builder.alternativesInside();
    // An `else` in a group, an `opt` or a `critical` makes alternatives of its parts.
    else if (current.operator !== 'par' && current.operator !== 'strict') current.operator = 'alt';
    builder.operand(label, line.position);
  }
}

export function readPlantUmlSequence(sketch: Sketch, { lines }: Statements): Interaction | undefined {
  const reader = new SequenceReader(sketch);
  for (const line of lines) reader.read(line);
  const { current } = reader.builder;
  if (current)
    sketch.warn('not-closed', 'This group has no "end", so it goes on to the last line.', current.position);
  return reader.builder.finish();
}
