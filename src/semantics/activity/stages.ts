// Splits what a node does at the points where its token may have to wait.
import { parseExpression, wordsOf } from '../../code/parse';
import type { Expression, Instruction } from '../../code/syntax';
import { descendantsOf } from '../../code/walk';
import type { Action, Trigger } from '../../model/action';
import type { Activity, ActivityNode } from '../../model/activity';
import type { Code, ElementId } from '../../model/element';
import type { Statement } from '../../system/system';
import { compileActions } from '../data/actions';
import { unreadable } from '../data/assignment';
import { compileBlock } from '../data/block';
import { send } from '../data/model-calls';
import type { Scope } from '../data/scope';
import type { Owner } from '../emit/owner';

export interface ChannelUse {
  kind: 'channel';
  direction: 'send' | 'receive';
  channel: string;
  /** What is sent, or the places and constants that receive. */
  fields: Expression[];
  /** The text that the fields' offsets refer to. */
  code: Code;
}

export type Pause =
  ChannelUse | { kind: 'triggers'; triggers: Trigger[] } | { kind: 'call'; callee: ElementId };
export type Stage = Pause | { kind: 'work'; compile(scope: Scope): Statement[] };

export function tagOf(node: ActivityNode, activity: Activity, name: string): string | undefined {
  return (node.tags[`spin.${name}`] ?? activity.tags[`spin.${name}`])?.trim() || undefined;
}

export function channelOf(node: ActivityNode, activity: Activity): string | undefined {
  if (node.kind !== 'sendSignal' && node.kind !== 'acceptEvent') return undefined;
  if (!Object.keys(node.tags).some((tag) => tag.startsWith('spin.channel'))) return undefined;
  return tagOf(node, activity, 'channel') ?? node.signal ?? node.name;
}

function channelEnd(instance: Owner, node: ActivityNode, channel: string): ChannelUse {
  const direction = node.kind === 'sendSignal' ? 'send' : 'receive';
  const [input, output] = [node.tags['spin.channel_input'], node.tags['spin.channel_output']];
  const written = (direction === 'send' ? output || input : input || output) ?? '';
  const code = { text: `[${written}]`, position: node.position };
  const parsed = parseExpression(code.text);
  const fields = parsed.ok && parsed.expression.kind === 'array' ? parsed.expression.items : undefined;
  if (!fields) {
    instance.builder.readAs(
      'unreadable-message',
      node,
      `"${written}" cannot be read, so ${channel} carries no value here.`,
    );
  }
  return { kind: 'channel', direction, channel, fields: fields ?? [], code };
}

function hasChannelUse(instruction: Instruction): boolean {
  return descendantsOf([instruction]).some(({ kind }) => kind === 'channel');
}

function actionStages(instance: Owner, action: Action): Stage[] {
  if (action.kind === 'activity') return [{ kind: 'call', callee: action.activity }];
  const whole: Stage = { kind: 'work', compile: (scope) => compileActions([action], scope) };
  if (action.kind !== 'code') return [whole];
  const written = action.code.text.trim();
  const { effects } = instance.context.settings;
  const code = { ...action.code, text: Object.hasOwn(effects, written) ? effects[written] : written };
  const instructions = instance.context.program.effect(code.text, 'unstated').instructions;
  if (!instructions.some(hasChannelUse)) return [whole];
  return instructions.map((instruction): Stage => {
    if (instruction.kind === 'channel') {
      const { direction, channel } = instruction;
      return { kind: 'channel', direction, channel, fields: instruction.arguments, code };
    }
    const text = code.text.slice(instruction.from, instruction.to);
    // A token cannot wait half way through an `if`.
    const compile = (scope: Scope): Statement[] => [
      ...compileBlock(
        scope,
        code,
        (frame) =>
          hasChannelUse(instruction) ? unreadable(frame, text, wordsOf(text)) : frame.run([instruction]),
        written,
      ),
      scope.instance.freeGuards.forget(),
    ];
    return { kind: 'work', compile };
  });
}

/** A sketch's action has only a name. The settings can give it statements. */
function bodyOf({ context: { settings } }: Owner, node: ActivityNode): Action[] {
  if (node.body.length > 0 || !Object.hasOwn(settings.effects, node.name.trim())) return node.body;
  return [{ kind: 'code', code: { text: node.name, position: node.position } }];
}

/** An accept-event action with no trigger waits for the event of its name. */
export function triggersOf({ triggers, name }: ActivityNode): Trigger[] {
  return triggers?.length ? triggers : [{ kind: 'event', name: name || 'event' }];
}

export function stagesOf(instance: Owner, activity: Activity, node: ActivityNode): Stage[] {
  const body = bodyOf(instance, node).flatMap((action) => actionStages(instance, action));
  const channel = channelOf(node, activity);
  if (channel !== undefined) {
    const end = channelEnd(instance, node, channel);
    return end.direction === 'send' ? [...body, end] : [end, ...body];
  }
  if (node.kind === 'acceptEvent') return [{ kind: 'triggers', triggers: triggersOf(node) }, ...body];
  const signal = node.signal || node.name;
  if (node.kind === 'sendSignal' && signal) {
    const code = node.addressee ?? { text: signal, position: node.position };
    const parsed = node.addressee && parseExpression(code.text);
    const target = parsed?.ok ? parsed.expression : undefined;
    const compile = (scope: Scope): Statement[] =>
      compileBlock(scope, code, (frame) => send(frame, signal, [], target));
    return [...body, { kind: 'work', compile }];
  }
  return node.callee ? [{ kind: 'call', callee: node.callee }, ...body] : body;
}
