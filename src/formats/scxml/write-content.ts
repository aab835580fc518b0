// Guards, effects and variables as SCXML's executable content, in the ECMAScript data model.
import { languageNamed } from '../../code/language';
import { parseExpression, parseProgram } from '../../code/parse';
import type { Expression, Instruction } from '../../code/syntax';
import type { Action, NamedValue } from '../../model/action';
import type { Activity, ActivityNode } from '../../model/activity';
import type { Code, Element } from '../../model/element';
import type { Model } from '../../model/model';
import type { StateMachine } from '../../model/state-machine';
import type { Attribute, Class } from '../../model/structure';
import { markup, Names, type Markup } from './markup';

/** Records that something has no SCXML form, and what stands in its place. */
export type Lose = (element: Partial<Element>, message: string) => void;

/** An activity's branches are written out in full, so shared tails multiply. */
const MAX_ACTIVITY_NODES = 500;

export function isElse(code: Code | undefined): boolean {
  return /^\s*(else|otherwise|default)\s*$/i.test(code?.text ?? '');
}

function literalOrCode(name: string, value: string | Code | undefined): Markup['attributes'] {
  return typeof value === 'object' ? { [`${name}expr`]: value.text } : { [name]: value };
}

export function payloadMarkup(payload: NamedValue[]): Markup[] {
  return payload.map(({ name, value }) => markup(name ? 'param' : 'content', { name, expr: value.text }));
}

function chain(branches: { cond?: string; body: Markup[] }[]): Markup[] {
  const [first, ...rest] = branches;
  if (first?.cond === undefined) return first?.body ?? [];
  const last = rest.findIndex(({ cond }) => cond === undefined);
  const others = (last < 0 ? rest : rest.slice(0, last + 1)).flatMap(({ cond, body }) => [
    markup(cond ? 'elseif' : 'else', { cond }),
    ...body,
  ]);
  return [markup('if', { cond: first.cond }, [...first.body, ...others])];
}

export class ContentWriter {
  private readonly variables = new Map<string, Attribute>();
  private readonly eventNames = new Map<string, string>();
  readonly events = new Names();
  private readonly isChart: boolean;
  private activityNodes = 0;

  constructor(
    private readonly model: Model,
    machine: StateMachine,
    private readonly lose: Lose,
  ) {
    this.isChart = machine.semantics === 'scxml';
    const lineage = new Set<Class | undefined>([model.classes.find(({ id }) => id === machine.owner)]);
    for (const type of lineage)
      for (const parent of type?.superclasses ?? [])
        lineage.add(model.classes.find(({ id }) => id === parent));
    for (const attribute of [
      ...[...lineage].reverse().flatMap((type) => type?.attributes ?? []),
      ...machine.attributes,
    ]) {
      const isObject = attribute.port || model.classes.some(({ name }) => name === attribute.type);
      if (attribute.name && !isObject && !attribute.derived) this.variables.set(attribute.name, attribute);
    }
  }

  event(name: string): string {
    if (!this.eventNames.has(name))
      this.eventNames.set(name, this.isChart ? name.replace(/\s+/g, '_') : this.events.claim(name));
    return this.eventNames.get(name)!;
  }

  data(isWanted: (attribute: Attribute) => boolean): Markup[] {
    const data = [...this.variables.values()]
      .filter(isWanted)
      .map((attribute) => markup('data', { id: attribute.name, expr: this.initialValue(attribute) }));
    return data.length > 0 ? [markup('datamodel', {}, data)] : [];
  }

  private initialValue({ value, type = '', count }: Attribute): string | undefined {
    if (this.isChart) return value?.text;
    const literal = this.model.enumerations.find(({ name }) => name === type)?.literals.at(0);
    const number = /int|long|short|byte|bit|real|float|double|natural|\d\.\./i.test(type)
      ? (/^([1-9]\d*)\.\./.exec(type)?.[1] ?? '0')
      : undefined;
    const single = value
      ? this.value(value)
      : literal
        ? JSON.stringify(literal)
        : /^(e?bool|$)/i.test(type)
          ? 'false'
          : number;
    return typeof count === 'number' && count <= 256 && single && !single.startsWith('[')
      ? `[${Array(count).fill(single).join(', ')}]`
      : single;
  }

  value(code: Code): string {
    if (this.isChart) return code.text;
    const parsed = parseExpression(code.text, languageNamed(code.language));
    if (parsed.ok) return this.print(parsed.expression, code);
    this.lose(
      code,
      `"${code.text.trim()}" is no ECMAScript. It is written as it stands, for you to replace.`,
    );
    return code.text.trim();
  }

  private print(expression: Expression, code: Code, nested = false): string {
    const whole = (inner: Expression): string => this.print(inner, code);
    const part = (inner: Expression): string => this.print(inner, code, true);
    const grouped = (text: string): string => (nested ? `(${text})` : text);
    const isLiteral = (name: string): boolean =>
      this.model.enumerations.some(({ literals }) => literals.includes(name));
    switch (expression.kind) {
      case 'number':
      case 'boolean':
        return String(expression.value);
      case 'string':
        return JSON.stringify(expression.value);
      case 'name':
        if (this.variables.has(expression.name)) return expression.name;
        if (isLiteral(expression.name)) return JSON.stringify(expression.name);
        if (/^(null|NULL|nullptr|undefined|nil)$/.test(expression.name)) return 'undefined';
        if (/^(true|false)$/i.test(expression.name)) return expression.name.toLowerCase();
        this.lose(code, `"${expression.name}" is not among the chart's data. The host must define it.`);
        return expression.name;
      case 'member': {
        const { object, name } = expression;
        const prefix = object.kind === 'name' ? object.name : '';
        const isQualifier =
          /^(this|self)$/.test(prefix) || this.model.enumerations.some((type) => type.name === prefix);
        return isQualifier ? whole({ ...expression, kind: 'name' }) : `${part(object)}.${name}`;
      }
      case 'index':
        return `${part(expression.object)}[${whole(expression.index)}]`;
      case 'call':
        return `${part(expression.callee)}(${expression.arguments.map(whole).join(', ')})`;
      case 'unary':
        return grouped(
          `${expression.operator}${expression.operator.length > 1 ? ' ' : ''}${part(expression.operand)}`,
        );
      case 'binary': {
        const text = `${part(expression.left)} ${expression.operator} ${part(expression.right)}`;
        return expression.operator === '/' && languageNamed(code.language) !== 'ecmascript'
          ? `Math.trunc(${text})`
          : grouped(text);
      }
      case 'logical':
        return grouped(expression.operands.map(part).join(` ${expression.operator} `));
      case 'conditional':
        return grouped(
          `${part(expression.test)} ? ${part(expression.whenTrue)} : ${part(expression.whenFalse)}`,
        );
      case 'array':
        return `[${expression.items.map(whole).join(', ')}]`;
      case 'record':
        return `{${expression.fields.map(({ key, value }) => (key ? `${whole(key)}: ` : '...') + whole(value)).join(', ')}}`;
      default: {
        const text = code.text.slice(expression.from, expression.to);
        this.lose(
          code,
          `"${text}" may mean something else in ECMAScript. Only its plain reading is written.`,
        );
        return expression.kind === 'cast' ? this.print(expression.operand, code, nested) : grouped(text);
      }
    }
  }

  private logged(at: Partial<Element>, text: string): Markup[] {
    const label = text.replace(/\s+/g, ' ').trim();
    this.lose(at, `The action "${label}" has no SCXML form. It is written as a <log>.`);
    return [markup('log', { label })];
  }

  actions(actions: Action[]): Markup[] {
    return actions.flatMap((action): Markup[] => {
      switch (action.kind) {
        case 'code':
          if (this.isChart) return [{ ...markup('script'), text: action.code.text }];
          return this.instructions(
            parseProgram(action.code.text, languageNamed(action.code.language)).instructions,
            action.code,
          );
        case 'activity': {
          const activity = this.model.behaviours.find(({ id }) => id === action.activity);
          return activity?.kind === 'activity' ? this.activity(activity, []) : [];
        }
        case 'assign':
          return [markup('assign', { location: action.location.text, expr: action.value.text })];
        case 'raise':
          return [markup('raise', { event: this.event(action.event) })];
        case 'send': {
          const event = typeof action.event === 'string' ? this.event(action.event) : action.event;
          const routing = {
            ...literalOrCode('target', action.target),
            ...literalOrCode('type', action.type),
            ...literalOrCode('delay', action.delay),
          };
          return [
            markup(
              'send',
              { ...literalOrCode('event', event), ...routing, id: action.id, idlocation: action.idLocation },
              payloadMarkup(action.payload),
            ),
          ];
        }
        case 'cancel':
          return [markup('cancel', literalOrCode('sendid', action.sendId))];
        case 'if':
          return chain(
            action.branches.map(({ condition, actions: body }) => ({
              cond: condition?.text,
              body: this.actions(body),
            })),
          );
        case 'foreach':
          return [
            markup(
              'foreach',
              { array: action.array.text, item: action.item, index: action.index },
              this.actions(action.actions),
            ),
          ];
        case 'log':
          return [
            markup(
              'log',
              action.value ? { label: action.label, expr: action.value.text } : { label: action.text },
            ),
          ];
        case 'group':
          return this.logged(action, action.label);
        case 'foreign':
          return this.logged(action, action.text);
      }
    });
  }

  private send(signal: string, values: Expression[], target: Expression | undefined, code: Code): Markup[] {
    const parameters = this.model.signals.find(({ name }) => name === signal)?.parameters ?? [];
    const payload = values.map((value, index) =>
      markup('param', {
        name: parameters[index]?.name || `argument${index + 1}`,
        expr: this.print(value, code),
      }),
    );
    const receiver = target && code.text.slice(target.from, target.to);
    const toSelf = !target || (target.kind === 'name' && /^(this|self)$/.test(target.name));
    if (!toSelf)
      this.lose(code, `A chart has no references, so ${signal} goes to its parent and not to "${receiver}".`);
    return [markup('send', { event: this.event(signal), target: toSelf ? undefined : '#_parent' }, payload)];
  }

  private instructions(instructions: Instruction[], code: Code): Markup[] {
    const print = (expression: Expression): string => this.print(expression, code);
    const block = (body: Instruction[]): Markup[] => this.instructions(body, code);
    return instructions.flatMap((instruction): Markup[] => {
      if (instruction.kind === 'block') return block(instruction.body);
      const effect = instruction.kind === 'expression' ? instruction.expression : undefined;
      if (effect?.kind === 'assign' || effect?.kind === 'update') {
        const { target, operator, from, to } = effect;
        const right: Expression =
          effect.kind === 'assign' ? effect.value : { kind: 'number', value: 1, from, to };
        const value: Expression = operator
          ? { kind: 'binary', operator, left: target, right, from, to }
          : right;
        // A processor refuses to assign what is not declared.
        if (target.kind === 'name' && !this.variables.has(target.name))
          this.variables.set(target.name, { id: target.name, name: target.name, type: 'unknown' });
        return [markup('assign', { location: print(target), expr: print(value) })];
      }
      if (instruction.kind === 'send')
        return this.send(instruction.signal, instruction.arguments, instruction.target, code);
      if (instruction.kind === 'declare' && instruction.length === undefined) {
        const { name, type, value } = instruction;
        if (!this.variables.has(name)) this.variables.set(name, { id: name, name, type });
        return [markup('assign', { location: name, expr: value ? print(value) : '0' })];
      }
      if (instruction.kind === 'if') {
        const otherwise = instruction.whenFalse.length > 0 ? [{ body: block(instruction.whenFalse) }] : [];
        return chain([{ cond: print(instruction.test), body: block(instruction.whenTrue) }, ...otherwise]);
      }
      if (instruction.kind === 'expression') {
        const { expression } = instruction;
        const [head, values] =
          expression.kind === 'call' ? [expression.callee, expression.arguments] : [expression, []];
        if ((head.kind === 'name' || head.kind === 'member') && this.isSignal(head.name)) {
          return this.send(head.name, values, head.kind === 'member' ? head.object : undefined, code);
        }
      }
      return this.logged(code, code.text.slice(instruction.from, instruction.to));
    });
  }

  private isSignal(name: string): boolean {
    const { signals, classes } = this.model;
    const operations = classes
      .flatMap((type) => type.operations)
      .filter(({ stereotypes }) => stereotypes.includes('signal') || stereotypes.includes('send'));
    return [...signals, ...operations].some((signal) => signal.name === name);
  }

  private activity(activity: Activity, path: ActivityNode[]): Markup[] {
    for (const attribute of activity.attributes)
      if (!this.variables.has(attribute.name)) this.variables.set(attribute.name, attribute);
    const from = (node: ActivityNode | undefined, before: ActivityNode[]): Markup[] => {
      if (!node) return [];
      const exits = activity.edges
        .filter(({ source }) => source === node.id)
        .toSorted((a, b) => Number(isElse(a.guard)) - Number(isElse(b.guard)));
      const splits = exits.length > 1 && !exits.slice(0, -1).every(({ guard }) => guard);
      if (
        before.includes(node) ||
        splits ||
        node.kind === 'acceptEvent' ||
        ++this.activityNodes > MAX_ACTIVITY_NODES
      ) {
        return this.logged(node, `the rest of ${activity.name}`);
      }
      const trail = [...before, node];
      const callee = this.model.behaviours.find(({ id }) => id === node.callee);
      const own = [
        ...(callee?.kind === 'activity' ? this.activity(callee, trail) : []),
        ...this.actions(node.body),
      ];
      if (node.signal) own.push(...this.send(node.signal, [], undefined, { text: node.signal }));
      const branches = exits.map(({ guard, target }) => ({
        cond: guard && !isElse(guard) ? this.value(guard) : undefined,
        body: from(
          activity.nodes.find(({ id }) => id === target),
          trail,
        ),
      }));
      return [
        ...(own.length === 0 && node.kind === 'action' && node.name
          ? [markup('log', { label: node.name })]
          : own),
        ...chain(branches),
      ];
    };
    return from(
      activity.nodes.find(({ kind }) => kind === 'initial'),
      path,
    );
  }
}
