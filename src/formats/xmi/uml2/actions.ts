// What an activity's actions do (UML 2.5.1, clause 16).
import type { ActivityNode } from '../../../model/activity';
import type { Code } from '../../../model/element';
import type { XmiNode } from '../graph';
import { codeActions, looksLikeCode, parseTrigger } from '../label';
import { describe, type XmiReading } from '../reading';
import { behaviourActions, valueOf } from './code';
import { lineageOf } from './structure';
import { triggersOf } from './triggers';

/** The edges that end at each node or pin. */
export type Inflows = Map<XmiNode | undefined, XmiNode[]>;

const INPUT_PINS = ['inputValue', 'input', 'argument', 'target', 'object', 'first', 'second', 'exception'];
const OUTPUT_PINS = ['outputValue', 'output', 'result'];

/** They change nothing, and give a value that is left unknown. */
const ONLY_READS = /^(Read\w+|TestIdentity|Unmarshall)Action$/;
/** Types that tools use for an action that has only a name or a text. */
const PLAIN =
  /^(Opaque|CallBehavior|CallOperation)?Action$|^(Structured)?(Activity)?Node$|^OwnedNode$|^Executable/;

export function inputPinsOf(node: XmiNode): XmiNode[] {
  const value = /^Add\w+ValueAction$/.test(node.type) ? ['value'] : [];
  return node.all(...INPUT_PINS, ...value, 'structuredNodeInput').filter(({ parent }) => parent === node);
}

export function outputPinsOf(node: XmiNode): XmiNode[] {
  return node.all(...OUTPUT_PINS, 'structuredNodeOutput').filter(({ parent }) => parent === node);
}

export class ActionReader {
  constructor(
    private readonly reading: XmiReading,
    private readonly inflows: Inflows,
  ) {}

  /** Fills in `read`, which has its kind already. */
  read(node: XmiNode, read: ActivityNode): void {
    if (read.kind === 'sendSignal') this.send(node, read);
    else if (read.kind === 'acceptEvent') this.accept(node, read);
    else if (node.type === 'RaiseExceptionAction') {
      const type = node.one('exception')?.one('type');
      read.raises = type ? lineageOf(type).map(({ name }) => name) : [];
    } else if (/^Add(StructuralFeature|Variable)ValueAction$/.test(node.type)) this.assignment(node, read);
    else if (node.type === 'ValueSpecificationAction' || ONLY_READS.test(node.type)) {
      read.result = this.resultOf(node);
      node.dismiss();
    } else if (PLAIN.test(node.type)) this.call(node, read);
    else this.leaveOut(node, read);
  }

  private leaveOut(node: XmiNode, read: ActivityNode): void {
    const text = `What ${describe(node)} does is not read, so it is taken to change nothing.`;
    this.reading.omit({ text, position: node.position, element: read.id });
    node.dismiss();
  }

  /** The action that alone feeds a pin, directly or through forks. */
  private producerOf(pin: XmiNode | undefined): XmiNode | undefined {
    const passed = new Set([pin]);
    for (const end of passed) {
      const edges = this.inflows.get(end) ?? [];
      const source = end && edges.length === 1 ? edges[0].one('source') : undefined;
      if (source?.type === 'ForkNode') passed.add(source);
      else return source && /Action$/.test(source.type) ? source : source?.parent;
    }
    return undefined;
  }

  private isSelf(pin: XmiNode | undefined): boolean {
    const isBare = !this.inflows.has(pin) && pin?.type !== 'ValuePin';
    return isBare || this.producerOf(pin)?.type === 'ReadSelfAction';
  }

  private resultOf(action: XmiNode | undefined): Code | undefined {
    if (!action) return undefined;
    const { position } = action;
    if (action.type === 'ValueSpecificationAction') return valueOf(action.one('value'));
    if (action.type === 'ReadSelfAction') return { text: 'this', position };
    const name = /^Read(StructuralFeature|Variable)Action$/.test(action.type)
      ? action.one('structuralFeature', 'variable')?.name
      : undefined;
    return name && this.isSelf(action.one('object')) ? { text: name, position } : undefined;
  }

  private valueAt(pin: XmiNode | undefined): Code | undefined {
    return pin?.type === 'ValuePin' ? valueOf(pin.one('value')) : this.resultOf(this.producerOf(pin));
  }

  /** Only a constant is sure to be the same when it is stored as when it was read. */
  private assignment(node: XmiNode, read: ActivityNode): void {
    const feature = node.one('structuralFeature', 'variable');
    const pin = node.one('value');
    const isFixed =
      pin?.type === 'ValuePin' || this.producerOf(pin)?.one('value')?.type.startsWith('Literal');
    const value = isFixed ? this.valueAt(pin) : undefined;
    const isSingle = (valueOf(feature?.one('upperValue'))?.text ?? '1') === '1';
    if (!feature || !value || !isSingle || !this.isSelf(node.one('object'))) return this.leaveOut(node, read);
    read.body = codeActions(`${feature.name} = ${value.text};`, node.position);
    node.dismiss();
  }

  private addresseeOf(node: XmiNode, read: ActivityNode): Code | undefined {
    const [port, pin] = [node.one('onPort'), node.one('target')];
    if (port) return { text: port.name, position: node.position };
    const addressee = this.valueAt(pin);
    if (!addressee && this.inflows.has(pin)) {
      const text = `The target of ${describe(node)} cannot be told, so it is taken to be whoever can receive it.`;
      this.reading.omit({ text, position: node.position, element: read.id });
    }
    return addressee;
  }

  private send(node: XmiNode, read: ActivityNode): void {
    read.signal = this.reading.follow(node, 'signal', "the action's name is used")[0]?.name || node.name;
    read.name ||= read.signal;
    read.addressee = this.addresseeOf(node, read);
  }

  private accept(node: XmiNode, read: ActivityNode): void {
    const triggers = triggersOf(this.reading, node, 'trigger');
    // Visual Paradigm gives every such action an AnyReceiveEvent, and authors put the event in the action's name.
    const meant = triggers.filter(({ kind }) => kind !== 'any' || !node.file.namesItsEvents);
    read.triggers = meant.length > 0 ? meant : [parseTrigger(node.name || 'event', node.position)];
  }

  private call(node: XmiNode, read: ActivityNode): void {
    const { reading } = this;
    const [operation] = reading.follow(node, 'operation', 'the call does nothing');
    const [called = operation?.one('method')] = reading.follow(node, 'behavior', 'the call does nothing');
    read.name ||= (operation ?? called)?.name ?? '';

    const isElsewhere = operation && (node.one('onPort') || !this.isSelf(node.one('target')));
    if (operation && (isElsewhere || reading.triggeringOperations.has(operation))) {
      const addressee = this.addresseeOf(node, read);
      const call = addressee ? `${addressee.text}.${operation.name}();` : `${operation.name}();`;
      read.body = codeActions(call, node.position);
    } else if (called?.type === 'Activity' && reading.behaviours.has(called)) {
      Object.assign(read, { kind: 'call', callee: called.id });
    } else if (called && reading.behaviours.has(called)) this.leaveOut(node, read);
    else {
      const withBody = [node, called, ...node.all('effect')].find((holder) =>
        holder?.values('body').some((body) => body.trim()),
      );
      read.body =
        withBody && !reading.behaviours.has(withBody)
          ? behaviourActions(reading, withBody)
          : codeActions([node.value('effect') ?? '', read.name].find(looksLikeCode) ?? '', node.position);
    }
  }
}
