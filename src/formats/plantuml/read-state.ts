import type { StateMachine } from '../../model/state-machine';
import { chartOf, type Arrow, type Shape } from '../sketch/chart';
import type { Excerpt } from '../sketch/excerpt';
import { checkNesting, type Sketch } from '../sketch/sketch';
import { kindNamed } from '../sketch/stereotypes';
import { shown } from './creole';
import type { Statements } from './statements';

const ID = String.raw`[\p{L}\p{M}\p{N}_$](?:[\p{L}\p{M}\p{N}_$]|\.(?!\.))*`;
const NAME = String.raw`"[^"]*"|${ID}`;
/** Stereotypes, colours, links and tags. */
const DECORATION = String.raw`((?:\s*(?:<<[^<>]*>>|\[\[[^[\]]*\]\]|##?(?:\[\w+\])?(?:(?:line|text|back|header)(?:\.\w+)?:|[^\s:{<#])*(?![^\s:{<#])|\$\w+\b))*)`;
const END = String.raw`(\[\*\]|(?:${NAME})?\[H\*?\]|==+${ID}==+|${NAME})`;
const SHAFT = String.raw`[-.]+(?:\[[^\]]*\]|left|right|up|down|le?|ri?|u|do?){0,3}[-.]*(?:\[[^\]]*\][-.]*)?`;
const ARROW = new RegExp(
  String.raw`^${END}${DECORATION}\s*(?:[xo]?(<)|x)?(${SHAFT})(?:(>)(?:o\s)?|x\s)?\s*${END}${DECORATION}\s*(?::(.*))?$`,
  'iu',
);
const DECLARATION = new RegExp(
  String.raw`^(state|frame|package)\s+(${NAME})${DECORATION}(?:\s+as\s+(${NAME})${DECORATION})?\s*(?::(.*)|(\{|\sbegin)\s*(\})?)?$`,
  'iu',
);
const DESCRIPTION = new RegExp(String.raw`^(${NAME})\s*:(.*)$`, 'u');

/** A region of a composite state, or of the diagram. */
interface Scope {
  owner?: Shape;
  shapes: Shape[];
}

function unquoted({ text }: Excerpt): string {
  return text.replace(/^"(.*)"$/, '$1');
}

/** PlantUML puts a state where it is first declared or described, even further down, and else where an arrow first names it. */
class StateReader {
  readonly top: Shape[][] = [[]];
  private readonly named = new Map<string, { shape: Shape; owner?: Shape }[]>();
  private readonly symbols = new Map<Shape[], Map<string, Shape>>();
  private readonly open: { scope: Scope; line?: Excerpt }[] = [{ scope: { shapes: this.top[0] } }];
  private readonly links: { parts: Excerpt[]; scope: Scope }[] = [];

  constructor(
    private readonly sketch: Sketch,
    private readonly noteNames: Set<string>,
  ) {}

  private get scope(): Scope {
    return this.open.at(-1)!.scope;
  }

  private inside(owner: Shape): Scope {
    if (owner.regions.length === 0) owner.regions.push([]);
    return { owner, shapes: owner.regions[0] };
  }

  /** A name stands for one state in the whole diagram. `A.Idle` and `B.Idle` are two. */
  private state(written: Excerpt, scope: Scope): Shape {
    const { position } = written;
    const path = written.text.startsWith('"') ? [unquoted(written)] : written.text.split('.').filter(Boolean);
    checkNesting(path.length, position);
    let shape: Shape | undefined;
    for (const name of path) {
      const within: Scope = shape ? this.inside(shape) : scope;
      const namesakes = this.named.get(name) ?? [];
      const known =
        namesakes.find(({ owner }) => owner === within.owner) ?? (shape ? undefined : namesakes.at(0));
      const key: string = shape ? `${shape.key}.${name}` : name;
      shape = known?.shape ?? { key, kind: 'state', name, alias: name, position, lines: [], regions: [] };
      if (known) continue;
      within.shapes.push(shape);
      namesakes.push({ shape, owner: within.owner });
      this.named.set(name, namesakes);
    }
    return shape!;
  }

  /** `[*]` and `[H]` are one for each region. */
  private symbol(kind: Shape['kind'], { owner, shapes }: Scope, { position }: Excerpt): Shape {
    const symbols = this.symbols.get(shapes) ?? new Map<string, Shape>();
    this.symbols.set(shapes, symbols);
    if (!symbols.has(kind)) {
      symbols.set(kind, {
        key: `${owner?.key ?? ''}[${kind}]`,
        kind,
        name: '',
        position,
        lines: [],
        regions: [],
      });
      shapes.push(symbols.get(kind)!);
    }
    return symbols.get(kind)!;
  }

  private decorate(shape: Shape, decoration: string): void {
    for (const [, stereotype] of decoration.matchAll(/<<\s*([\w*]+)\s*>>/g)) {
      const kind = kindNamed(
        stereotype
          .replace(/^(inputPin|expansionInput)$/i, 'entryPoint')
          .replace(/^(outputPin|expansionOutput)$/i, 'exitPoint'),
      );
      // PlantUML draws these as ordinary states.
      if (/^(terminate|terminal|final)$/i.test(stereotype)) shape.validEnd = true;
      else if (kind && kind !== 'junction') shape.kind = kind;
    }
  }

  read(line: Excerpt): void {
    const { open, scope, sketch } = this;
    const declaration = line.match(DECLARATION);
    if (declaration) return this.declare(line, declaration);
    const parts = line.match(ARROW);
    if (parts) return void this.links.push({ parts, scope });
    const [, name, text] = line.match(DESCRIPTION) ?? [];
    if (name) {
      if (/^(on_?)?(entry|enter|exit)$/i.test(name.text) && !this.named.has(name.text) && scope.owner) {
        const message = `PlantUML draws a state called ${name.text} here. For what ${scope.owner.name} does, write "${scope.owner.alias} : ${/exit/i.test(name.text) ? 'exit' : 'entry'} / ...".`;
        sketch.warn('accidental-state', message, line.position);
      }
      this.state(name, scope).lines.push(shown(text));
    } else if (/^(--+|\|\|+)$/.test(line.text)) {
      const shapes: Shape[] = [];
      (scope.owner?.regions ?? this.top).push(shapes);
      open.at(-1)!.scope = { owner: scope.owner, shapes };
    } else if (!/^(\}|end ?state)$/i.test(line.text))
      sketch.unread(
        line,
        'Write "A --> B : label", "state A" or "A : description". A name with spaces needs: state "Two words" as id',
      );
    else if (open.length > 1) open.pop();
    else sketch.unread(line, 'No state is open here.');
  }

  private declare(
    line: Excerpt,
    [, keyword, first, early, second, late, text, opens, closes]: Excerpt[],
  ): void {
    const isOpen = opens.text !== '' && closes.text === '';
    if (keyword.text.toLowerCase() !== 'state') {
      if (isOpen) this.open.push({ scope: this.scope, line });
      return;
    }
    const idFirst = !second.text || (second.text.startsWith('"') && !first.text.startsWith('"'));
    const [id, title] = idFirst ? [first, second] : [second, first];
    const shape = this.state(id, this.scope);
    if (title.text || id.text.startsWith('"')) shape.name = shown(title.text ? title : id).oneLine().text;
    if (shape.position.from === id.position.from) shape.position = line.position;
    this.decorate(shape, early.text + late.text);
    if (text.text) shape.lines.push(shown(text));
    if (!isOpen) return;
    checkNesting(this.open.length, line.position);
    if (this.open.some(({ scope }) => scope.owner === shape)) this.open.push({ scope: this.scope, line });
    else this.open.push({ scope: this.inside(shape), line });
  }

  private end(written: Excerpt, decoration: Excerpt, scope: Scope, isSource: boolean): Shape {
    if (written.text === '[*]') return this.symbol(isSource ? 'initial' : 'final', scope, written);
    const [history, owner, deep] = written.match(/^(.*)\[H(\*?)\]$/i) ?? [];
    if (history) {
      const within = owner.text ? this.inside(this.state(owner, scope)) : scope;
      return this.symbol(deep.text ? 'deepHistory' : 'shallowHistory', within, written);
    }
    const [, bar] = written.match(/^=+([^=]+)=+$/) ?? [];
    const shape = this.state(bar ?? written, scope);
    this.decorate(shape, bar ? '<<fork>>' : decoration.text);
    return shape;
  }

  arrows(): Arrow[] {
    for (const { line } of this.open.slice(1))
      this.sketch.warn(
        'not-closed',
        'This state has no "}", so it goes on to the last line.',
        line!.position,
      );
    return this.links.flatMap(({ parts, scope }): Arrow[] => {
      const [line, left, leftStyle, back, shaft, forth, right, rightStyle, label] = parts;
      if (this.noteNames.has(left.text) || this.noteNames.has(right.text)) return [];
      if (back.text.length === forth.text.length) {
        this.sketch.unread(line, 'An arrow needs one head, as in "A --> B".');
        return [];
      }
      const ends = [
        this.end(left, leftStyle, scope, !back.text),
        this.end(right, rightStyle, scope, !!back.text),
      ];
      const [source, target] = back.text ? ends.reverse() : ends;
      return /hidden/i.test(shaft.text)
        ? []
        : [{ source, target, label: shown(label), position: line.position }];
    });
  }
}

export function readPlantUmlState(
  sketch: Sketch,
  { lines, noteNames }: Statements,
): StateMachine | undefined {
  const reader = new StateReader(sketch, noteNames);
  for (const line of lines) reader.read(line);
  return chartOf(sketch, reader.top, reader.arrows());
}
