// PlantUML's older notation for activities, which is a list of arrows: `(*) --> "First"`.
import type { Activity, ActivityNode } from '../../model/activity';
import { Excerpt } from '../sketch/excerpt';
import { checkNesting, type Sketch } from '../sketch/sketch';
import { shown } from './creole';
import { Flow } from './flow';
import type { Statements } from './statements';

const STYLE = String.raw`(?:\s*(?:<<[^<>]*>>|#\w+))*`;
const ARROW = new RegExp(
  String.raw`^(\(\*(?:top)?\)|==+[^=]+==+|"[^"]*"(?:\s+as\s+\S+)?|[\p{L}\p{N}_.]+)?${STYLE}\s*[-.]+(?:\[[^\]]*\]|left|right|up|down|le?|ri?|u|do?){0,2}[-.]*>\s*(?:\[([^\]]*)\])?\s*(.+)$`,
  'isu',
);
const CONDITION = /^if\s*(?:"([^"]*)"(?:\s+as\s+(\S+))?|(.+?))(?:\s+then)?$/is;
const TARGET = new RegExp(
  String.raw`^(?:"([^"]*)"(?:\s+as\s+(\S+))?|([^"<#]+))${STYLE}(?:\s+in\s+\S.*)?$`,
  's',
);

class OldActivityReader {
  readonly flow: Flow;
  private readonly named = new Map<string, ActivityNode>();
  private readonly decisions: ActivityNode[] = [];
  private readonly exits = new Map<ActivityNode, number>();
  private last?: ActivityNode;

  constructor(private readonly sketch: Sketch) {
    this.flow = new Flow(sketch);
  }

  private node(written: Excerpt, isSource: boolean): ActivityNode | undefined {
    const { position, text } = written;
    const [, question, questionAlias, bareQuestion] = written.match(CONDITION) ?? [];
    if (question) {
      const node = this.flow.node('decision', position, shown(question.text ? question : bareQuestion));
      checkNesting(this.decisions.push(node), position);
      this.named.set(questionAlias.text, node);
      return node;
    }
    const [whole, title, alias, bare] = written.match(TARGET) ?? [];
    if (!whole) return undefined;
    const label = (title.text ? title : bare).trim();
    const kind = text.startsWith('(*')
      ? isSource
        ? 'initial'
        : 'activityFinal'
      : text.startsWith('==')
        ? 'fork'
        : 'action';
    const key =
      kind === 'action'
        ? alias.text || label.text
        : kind === 'fork'
          ? text.replace(/[=\s]/g, '')
          : `(${kind})`;
    const node =
      this.named.get(key) ?? this.flow.node(kind, position, kind === 'action' ? shown(label) : undefined);
    this.named.set(key, node);
    return node;
  }

  read(line: Excerpt): void {
    const { flow, decisions } = this;
    const { text, position } = line;
    const [, lane] = line.match(/^partition\s+("[^"]*"|[^\s{]+)/i) ?? [];
    if (lane) return flow.enterLane(lane.text, shown(lane).text, position);
    if (/^(\}|end ?partition)$/i.test(text)) return;
    if (/^else$/i.test(text) && decisions.length > 0) return void (this.last = decisions.at(-1));
    if (/^end ?if$/i.test(text) && decisions.length > 0) return void decisions.pop();
    const none = line.slice(0, 0);
    const [, from, label, to] = line.match(ARROW) ?? (CONDITION.test(text) ? [line, none, none, line] : []);
    const source = from?.text ? this.node(from, true) : this.last;
    const target = to && source && this.node(to.trim(), false);
    if (!source || !target) return this.sketch.unread(line, 'Write an arrow as "First" --> "Second".');
    const isChoice = label.text && source.kind !== 'fork' && source.kind !== 'initial';
    flow.connect(
      [
        source.kind === 'decision' && isChoice
          ? flow.answered(source, shown(label))
          : { node: source, name: shown(label).oneLine().text },
      ],
      target,
    );
    this.exits.set(source, (this.exits.get(source) ?? 0) + 1);
    this.last = target;
  }

  finish(): Activity | undefined {
    // One bar serves as fork and as join.
    for (const node of this.flow.nodes)
      if (node.kind === 'fork' && (this.exits.get(node) ?? 0) < 2) node.kind = 'join';
    return this.flow.finish([]);
  }
}

export function readOldPlantUmlActivity(sketch: Sketch, { lines }: Statements): Activity | undefined {
  const reader = new OldActivityReader(sketch);
  for (let index = 0; index < lines.length; index++) {
    // A name in quotes may go on over several lines.
    const isOpen = ({ text }: Excerpt): boolean => text.split('"').length % 2 === 0;
    const more = isOpen(lines[index]) ? lines.slice(index + 1, index + 30).findIndex(isOpen) + 1 : 0;
    reader.read(Excerpt.join(lines.slice(index, index + more + 1), '\n'));
    index += more;
  }
  return reader.finish();
}
