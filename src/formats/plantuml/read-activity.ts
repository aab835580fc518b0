// PlantUML's present notation for activities, which is a structured program.
import type { Activity, ActivityNode } from '../../model/activity';
import { Excerpt } from '../sketch/excerpt';
import { checkNesting, type Sketch } from '../sketch/sketch';
import { shown } from './creole';
import { Flow, type LooseEnd } from './flow';
import { ACTION, ACTION_END, type Statements } from './statements';

interface Block {
  kind: 'if' | 'switch' | 'while' | 'repeat' | 'fork';
  line: Excerpt;
  /** The latest decision, the fork, or where a `repeat` begins. */
  node: ActivityNode;
  question?: Excerpt;
  /** What goes on after the block: the branches that are finished, or the breaks. */
  exits: LooseEnd[];
  hasElse?: boolean;
  backward?: Excerpt;
}

type Rule = [RegExp, (parts: Excerpt[]) => void];

const GROUPING = /^((partition|package|rectangle|card|group)\b.*|[{}]|end ?group|floating|link\s+#\w+;?)$/i;

/** `(a) is (b) not (c)` gives a, b and c, each under the word before it. The first is under `''`. */
function clausesOf(written: Excerpt): Map<string, Excerpt> {
  const clauses = new Map<string, Excerpt>();
  const marks = [...written.text.matchAll(/\)\s*\b(then|is|equals?|not)\b\s*(?=\(|;?$)/gi)];
  const starts = [
    { word: '', from: 0 },
    ...marks.map(({ 0: mark, 1: word, index }) => ({ word, from: index + mark.length })),
  ];
  starts.forEach(({ word, from }, order) => {
    const inside = written
      .slice(from, order < marks.length ? marks[order].index + 1 : undefined)
      .match(/\((.*)\)/s);
    if (inside) clauses.set(word.toLowerCase().replace(/^equals?$/, 'is'), shown(inside[1]));
  });
  return clauses;
}

class ActivityReader {
  private readonly flow: Flow;
  private ends: LooseEnd[] = [];
  private readonly open: Block[] = [];
  /** Labels and connectors. */
  private readonly meetings = new Map<string, ActivityNode>();

  constructor(private readonly sketch: Sketch) {
    this.flow = new Flow(sketch);
  }

  private readonly rules: Rule[] = [
    [/^start$/i, ([line]) => this.start(line)],
    [/^(stop|end)$/i, ([line]) => this.stop(line)],
    [/^(kill|detach)$/i, () => this.detach()],
    [/^if\s*(\(.*)$/is, ([line, rest]) => this.decide('if', line, rest)],
    [/^(?:\((.*?)\)\s*)?else\s*if\s*(\(.*)$/is, ([line, answer, rest]) => this.elseIf(line, answer, rest)],
    [
      /^(?:\((.*?)\)\s*)?else\s*(?:\((.*)\))?$/is,
      ([line, before, after]) => this.otherwise(line, after.text ? after : before),
    ],
    [/^end\s*if$/i, ([line]) => this.endIf(line)],
    [/^switch\s*(\(.*)$/is, ([line, rest]) => this.decide('switch', line, rest)],
    [/^case\s*\((.*)\)$/is, ([line, answer]) => this.nextCase(line, answer)],
    [/^end\s*switch$/i, ([line]) => this.close('switch', line, ({ exits }) => this.ends.push(...exits))],
    [/^while\s*(\(.*)$/is, ([line, rest]) => this.decide('while', line, rest)],
    [/^(?:end\s*while|while\s*end)\s*(?:\((.*)\))?$/is, ([line, answer]) => this.endWhile(line, answer)],
    [/^repeat\s*while\b(.*)$/is, ([line, rest]) => this.endRepeat(line, rest)],
    [/^repeat$/i, ([line]) => this.begin('repeat', line, this.add('merge', line))],
    [/^break$/i, ([line]) => this.leaveLoop(line)],
    [/^(?:fork|split)$/i, ([line]) => this.begin('fork', line, this.add('fork', line))],
    [/^(?:fork|split)\s*again$/i, ([line]) => this.nextBranch(line)],
    [
      /^(?:end\s*(fork|split|merge)|(?:fork|split)\s*end)\s*(\{.*\})?$/i,
      ([line, word, rule]) => this.endFork(line, word, rule),
    ],
    [/^-+(?:\[[^\]]*\]-*)?>(.*)$/s, ([, label]) => this.labelArrow(shown(label))],
    [
      /^\|(?:#[^|]*\|)?([^|]+)\|(.*)$/,
      ([line, key, title]) =>
        this.flow.enterLane(key.text.trim(), shown(title.text ? title : key).oneLine().text, line.position),
    ],
    [
      /^(?:label\s+(\S+)|\((\S)\))$/i,
      ([line, label, connector]) => this.meet(line, label.text || connector.text),
    ],
    [/^goto\s+(\S+)$/i, ([line, label]) => this.jump(line, label.text)],
    [/^swimlane\s+(.+)$/i, ([line, name]) => this.flow.enterLane(name.text, name.text, line.position)],
    [GROUPING, () => undefined],
  ];

  read(line: Excerpt): void {
    const [head] = line.match(ACTION) ?? [];
    if (head) return this.action(line, head);
    const bare = line.replace(/^#[^\s:]+:\s*|^\[\[[^\]]*\]\]\s*|\s*(;|<<[^<>]*>>)$/g, '');
    for (const [pattern, apply] of this.rules) {
      const parts = bare.match(pattern);
      if (parts) return apply(parts);
    }
    this.sketch.unread(line, 'Write an action as ":text;".');
  }

  finish(): Activity | undefined {
    for (const { kind, line } of [...this.open].reverse()) {
      this.sketch.warn(
        'not-closed',
        `This ${kind} is never closed, so it goes on to the last line.`,
        line.position,
      );
      this.read(line.as(kind === 'repeat' ? 'repeat while' : `end ${kind}`));
    }
    return this.flow.finish(this.ends);
  }

  /** A diagram with no `start` begins at its first line. */
  private add(kind: ActivityNode['kind'], line: Excerpt, label?: Excerpt): ActivityNode {
    const { position } = line;
    if (this.flow.nodes.length === 0) this.ends = [{ node: this.flow.node('initial', position) }];
    // A bar with several edges in would wait for them all.
    if (kind === 'fork' && this.ends.length > 1) this.add('merge', line);
    const node = this.flow.node(kind, position, label);
    this.flow.connect(this.ends, node);
    this.ends = [{ node }];
    return node;
  }

  private action(line: Excerpt, head: Excerpt): void {
    const text = line.slice(head.text.length);
    const end = ACTION_END.exec(text.text) ?? /[|<>/\]}]$/.exec(text.text);
    const label = shown(text.slice(0, end?.index));
    if (!end) this.sketch.unread(line, 'An action ends with ";".');
    else if (/backward/i.test(head.text)) this.inLoop(line, (loop) => (loop.backward = label));
    else if (/^repeat/i.test(head.text)) this.begin('repeat', line, this.add('action', line, label));
    else this.add('action', line, label);
  }

  private start(line: Excerpt): void {
    this.detach();
    this.ends = [{ node: this.flow.node('initial', line.position) }];
  }

  /** One that nothing leads to only closes a diagram whose branches have all stopped. */
  private stop(line: Excerpt): void {
    if (this.ends.length > 0) this.add(/stop/i.test(line.text) ? 'activityFinal' : 'flowFinal', line);
    this.ends = [];
  }

  private detach(): void {
    this.flow.leave(this.ends.filter(({ node }) => ![...this.meetings.values()].includes(node)));
    this.ends = [];
  }

  private begin(kind: Block['kind'], line: Excerpt, node: ActivityNode, question?: Excerpt): void {
    checkNesting(this.open.push({ kind, line, node, question, exits: [] }), line.position);
  }

  private within(kind: Block['kind'], line: Excerpt, work: (block: Block) => void): void {
    const block = this.open.at(-1);
    if (block?.kind === kind) work(block);
    else
      this.sketch.unread(
        line,
        block
          ? `The ${block.kind} of line ${block.line.position.line} is still open.`
          : `No ${kind} is open here.`,
      );
  }

  private close(kind: Block['kind'], line: Excerpt, work: (block: Block) => void): void {
    this.within(kind, line, () => work(this.open.pop()!));
  }

  private inLoop(line: Excerpt, work: (loop: Block) => void): void {
    const loop = this.open.filter(({ kind }) => kind === 'while' || kind === 'repeat').at(-1);
    if (loop) work(loop);
    else this.sketch.unread(line, 'No loop is open here.');
  }

  private ask(
    line: Excerpt,
    rest: Excerpt,
  ): { node: ActivityNode; question: Excerpt; clauses: Map<string, Excerpt> } {
    const clauses = clausesOf(rest);
    const question = clauses.get('') ?? rest.slice(0, 0);
    const node = this.add('decision', line, question);
    this.ends = [this.flow.branch(node, question, clauses.get('is') ?? clauses.get('then'))];
    return { node, question, clauses };
  }

  private decide(kind: Block['kind'], line: Excerpt, rest: Excerpt): void {
    const { node, question } = this.ask(line, rest);
    if (kind === 'switch') this.ends = [];
    this.begin(kind, line, node, question);
  }

  private otherwise(line: Excerpt, answer: Excerpt): void {
    this.within('if', line, (block) => {
      block.exits.push(...this.ends);
      block.hasElse = true;
      this.ends = [this.flow.otherwise(block.node, shown(answer))];
    });
  }

  private elseIf(line: Excerpt, answer: Excerpt, rest: Excerpt): void {
    this.otherwise(line, answer);
    const block = this.open.at(-1);
    if (block?.kind === 'if') Object.assign(block, { node: this.ask(line, rest).node, hasElse: false });
  }

  private endIf(line: Excerpt): void {
    this.close('if', line, ({ node, exits, hasElse }) => {
      this.ends = [...exits, ...this.ends, ...(hasElse ? [] : [this.flow.otherwise(node, undefined)])];
    });
  }

  private nextCase(line: Excerpt, answer: Excerpt): void {
    this.within('switch', line, ({ node, question, exits }) => {
      exits.push(...this.ends);
      const label = shown(answer);
      const isRest = /^(else|default|otherwise)$/i.test(label.text);
      this.ends = [isRest ? this.flow.otherwise(node, undefined) : this.flow.branch(node, question!, label)];
    });
  }

  private loopBack({ node, backward }: Block): void {
    if (backward) this.add('action', backward, backward);
    this.flow.connect(this.ends, node);
  }

  private endWhile(line: Excerpt, answer: Excerpt): void {
    this.close('while', line, (block) => {
      this.loopBack(block);
      this.ends = [this.flow.otherwise(block.node, shown(answer)), ...block.exits];
    });
  }

  private endRepeat(line: Excerpt, rest: Excerpt): void {
    this.close('repeat', line, (block) => {
      const { node, clauses } = this.ask(line, rest.replace(/\s*-+>.*$/g, ''));
      this.loopBack(block);
      this.ends = [this.flow.otherwise(node, clauses.get('not')), ...block.exits];
    });
  }

  /** Outside a loop, PlantUML draws a break as the end of its line. */
  private leaveLoop(line: Excerpt): void {
    if (!this.open.some(({ kind }) => kind === 'while' || kind === 'repeat')) return this.detach();
    this.inLoop(line, ({ exits }) => exits.push(...this.ends.splice(0)));
  }

  /** A join waits for each edge, so the ways through one branch must meet before it. */
  private endBranch(line: Excerpt, { exits }: Block): void {
    if (this.ends.length > 1) this.add('merge', line);
    exits.push(...this.ends);
  }

  private nextBranch(line: Excerpt): void {
    this.within('fork', line, (block) => {
      this.endBranch(line, block);
      this.ends = [{ node: block.node }];
    });
  }

  private endFork(line: Excerpt, word: Excerpt, rule: Excerpt): void {
    this.close('fork', line, (block) => {
      this.endBranch(line, block);
      this.ends = block.exits;
      if (this.ends.length > 1) this.add(/merge/i.test(word.text) ? 'merge' : 'join', line);
      if (/^(\{\s*and\s*\})?$/i.test(rule.text)) return;
      const assumption = `The join on line ${line.position.line} is taken to wait for all its branches.`;
      this.sketch.omit('not-read', `The join condition ${rule.text} is not read.`, assumption, rule.position);
    });
  }

  private labelArrow(label: Excerpt): void {
    if (!label.text) return;
    this.ends = this.ends.map((end, index) => {
      const isAnswer = index === 0 && end.guard?.text === 'else' && end.node.kind === 'decision';
      return isAnswer ? this.flow.otherwise(end.node, label) : { ...end, name: label.oneLine().text };
    });
  }

  private meet(line: Excerpt, name: string): void {
    const node = this.meetings.get(name) ?? this.flow.node('merge', line.position, line.as(name));
    this.meetings.set(name, node);
    this.flow.connect(this.ends, node);
    this.ends = [{ node }];
  }

  private jump(line: Excerpt, name: string): void {
    this.meet(line, name);
    this.ends = [];
  }
}

/** A condition in brackets, or an arrow's label, may go on over several lines. */
function joined(lines: Excerpt[]): Excerpt[] {
  const MOST_LINES = 20;
  const statements: Excerpt[] = [];
  const isWhole = (text: string): boolean =>
    /^-/.test(text) ? /[;>]$/.test(text) : text.split('(').length <= text.split(')').length;
  for (let index = 0; index < lines.length; index++) {
    const mayGoOn = /^(-|(#\S+:)?(if|else|while|repeat\s*while|switch|case|end\s*while))/i.test(
      lines[index].text,
    );
    const next = mayGoOn ? lines.slice(index, index + MOST_LINES) : [];
    const stop = next.findIndex((line, count) => count > 0 && ACTION.test(line.text));
    const count = next.slice(0, stop < 0 ? undefined : stop).findIndex((_, last) =>
      isWhole(
        next
          .slice(0, last + 1)
          .map(({ text }) => text)
          .join(''),
      ),
    );
    statements.push(count > 0 ? Excerpt.join(next.slice(0, count + 1), '\n') : lines[index]);
    index += Math.max(count, 0);
  }
  return statements;
}

export function readPlantUmlActivity(sketch: Sketch, { lines }: Statements): Activity | undefined {
  const reader = new ActivityReader(sketch);
  for (const line of joined(lines)) reader.read(line);
  return reader.finish();
}
