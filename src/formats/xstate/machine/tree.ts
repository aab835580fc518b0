import type { Span } from '../../../source/span';
import { fieldsOf, isOpen, primitiveOf, stringOf, valueAt, type Value } from '../values/value';

/** States inside one another. */
export const MAX_DEPTH = 100;
export const MAX_STATES = 100_000;

export interface StateNode {
  config: Value;
  key: string;
  path: string[];
  /** XState's own id. */
  id: string;
  type: 'atomic' | 'compound' | 'parallel' | 'final' | 'history';
  parent?: StateNode;
  children: Map<string, StateNode>;
  span?: Span;
}

/** A string, or the word for a constant from a file that was not opened. */
export function wordOf(value: Value | undefined): string | undefined {
  if (value?.kind === 'unknown') return value.imported?.word || undefined;
  const primitive = primitiveOf(value);
  return typeof primitive === 'number' ? String(primitive) : stringOf(value);
}

function typeOf(config: Value): StateNode['type'] {
  const written = stringOf(valueAt(config, 'type'));
  if (written === 'parallel' || written === 'final' || written === 'history') return written;
  if (primitiveOf(valueAt(config, 'parallel')) === true) return 'parallel';
  if (fieldsOf(valueAt(config, 'states')).length > 0) return 'compound';
  return !written && primitiveOf(valueAt(config, 'history')) ? 'history' : 'atomic';
}

/** A machine's states, and the ways to refer to one. */
export class StateTree {
  readonly root: StateNode;
  /** In document order, the root first. */
  readonly nodes: StateNode[] = [];
  readonly byId = new Map<string, StateNode>();
  /** The state at which a limit was passed. */
  tooLargeAt?: StateNode;
  private readonly keyCounts = new Map<string, number>();

  constructor(config: Value, span: Span) {
    const key = wordOf(valueAt(config, 'id') ?? valueAt(config, 'key')) || '(machine)';
    this.root = this.add(config, key, span, key);
  }

  private add(
    config: Value,
    key: string,
    span: Span | undefined,
    machineId: string,
    parent?: StateNode,
  ): StateNode {
    const path = parent ? [...parent.path, key] : [];
    const id = wordOf(valueAt(config, 'id')) || [machineId, ...path].join('.');
    const node: StateNode = {
      config,
      key,
      path,
      id,
      type: typeOf(config),
      parent,
      children: new Map(),
      span,
    };
    this.nodes.push(node);
    this.byId.set(id, node);
    for (const child of fieldsOf(valueAt(config, 'states'))) {
      if (path.length >= MAX_DEPTH || this.nodes.length > MAX_STATES) this.tooLargeAt ??= node;
      if (this.tooLargeAt) break;
      this.keyCounts.set(child.key, (this.keyCounts.get(child.key) ?? 0) + 1);
      node.children.set(child.key, this.add(child.value, child.key, child.span, machineId, node));
    }
    return node;
  }

  hasKey(key: string): boolean {
    return this.keyCounts.has(key);
  }

  /** Its key, or its path where the key repeats. */
  uniqueName({ key, path }: StateNode): string {
    return this.keyCounts.get(key) === 1 ? key : path.join('.');
  }

  /** Some states are not written out, so a target that is not found may be among them. */
  isIncomplete(): boolean {
    return this.nodes.some(({ config }) => isOpen(config) || isOpen(valueAt(config, 'states')));
  }

  /** A path of keys below a state, or an `#id` with such a path after it. A backslash puts a dot into a key. */
  find(from: StateNode, written: string): StateNode | undefined {
    const descend = (start: StateNode | undefined, keys: string[]): StateNode | undefined =>
      keys.reduce((at, key) => (key === '' ? at : at?.children.get(key)), start) ??
      start?.children.get(keys.join('.'));
    const keys = written.split(/(?<!\\)\./).map((key) => key.replace(/\\(.)/g, '$1'));
    if (!written.startsWith('#')) return descend(from, keys);
    // XState 4, and a saved definition, have whole ids with dots in them.
    for (let length = 1; length <= keys.length; length++) {
      const found = descend(this.byId.get(keys.slice(0, length).join('.').slice(1)), keys.slice(length));
      if (found) return found;
    }
    return undefined;
  }

  /** The states that a state value such as `{ light: 'red' }` names. Undefined stands for one that is not there. */
  matching(from: StateNode, value: Value): (StateNode | undefined)[] {
    if (value.kind !== 'object') return [this.find(from, wordOf(value) ?? '\n')];
    return fieldsOf(value).flatMap(({ key, value: inner }) => {
      const child = from.children.get(key);
      return child ? [child, ...this.matching(child, inner)] : [undefined];
    });
  }
}
