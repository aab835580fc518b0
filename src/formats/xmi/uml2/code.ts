// Values, guards and behaviours as unparsed text.
import type { Action } from '../../../model/action';
import type { Code } from '../../../model/element';
import type { XmiNode } from '../graph';
import { codeActions, oneLine } from '../label';
import { describe, type XmiReading } from '../reading';

const toolName =
  /^((new ?)?(transition|trigger|guard|constraint|effect|entry|exit|do|do ?activity|(opaque|function) ?(behaviou?r|expression)|activity|(signal|call|time|change)? ?event|(control|object) ?flow|literal ?\w+|interaction ?constraint|specification|unnamed|anon|tr?)[ _]?\d*|transition_.*|.*_to_.*|.*_guard)$/i;

/** The node's name, unless the tool made it up. */
export function authorsName(node: XmiNode | undefined): string {
  return !node || toolName.test(node.name) ? '' : node.name;
}

/** The languages that guards and effects are read in, then other formal ones and unstated ones, and then prose. */
function rankOf({ language = '' }: Code): number {
  if (/^(ansi[ -]?)?c(\+\+|pp|#)?\s*\d*$|^java(script)?\b|^(ecmascript|js|promela|r?alf)\b/i.test(language))
    return 0;
  return /natural|english|informal|prose|text|analysis|pseudo/i.test(language) ? 2 : 1;
}

/** Several bodies state one behaviour in several languages (UML 2.5.1, 13.2.3.3). */
function bodyOf(node: XmiNode): Code | undefined {
  const bodies = node.values('body').map((body, index) => ({
    text: body.trim(),
    language: node.values('language')[index]?.trim() || undefined,
    position: node.spanOf('body', index),
  }));
  const isStatement = ({ text }: Code): number => Number(/[=<>;(]/.test(text));
  return bodies
    .filter(({ text }) => text)
    .sort((first, second) => rankOf(first) - rankOf(second) || isStatement(second) - isStatement(first))
    .at(0);
}

const literalDefaults: Record<string, string | undefined> = {
  LiteralBoolean: 'false',
  LiteralInteger: '0',
  LiteralUnlimitedNatural: '0',
  LiteralReal: '0',
  LiteralNull: 'null',
};

/** A ValueSpecification. */
export function valueOf(node: XmiNode | undefined): Code | undefined {
  if (!node) return undefined;
  const wrapped = node.children.find(({ role }) => role === 'expr');
  if (wrapped) return valueOf(wrapped);
  const text =
    node.type === 'InstanceValue'
      ? node.one('instance')?.name
      : node.value('value')?.trim() || expressionText(node);
  const literal =
    text || (Object.hasOwn(literalDefaults, node.type) ? literalDefaults[node.type] : undefined);
  return bodyOf(node) ?? (literal ? { text: literal, position: node.spanOf('value') } : undefined);
}

function expressionText(node: XmiNode): string | undefined {
  const symbol = node.value('symbol')?.trim();
  const operands = node.children
    .filter(({ role }) => role === 'operand')
    .map((operand) => valueOf(operand)?.text ?? operand.name);
  if (!symbol || operands.length === 0) return symbol;
  return operands.length === 1 ? `${symbol}(${operands[0]})` : `(${operands.join(` ${symbol} `)})`;
}

/** A Constraint or a bare value. Authors who find no field for the text put it in a name. */
export function conditionOf(node: XmiNode | undefined): Code | undefined {
  if (!node) return undefined;
  const specification = node.children.find(({ role }) => role === 'specification');
  const written = valueOf(specification ?? node);
  const named = oneLine(authorsName(specification) || authorsName(node));
  // A new constraint says `true` until it is edited.
  const code =
    named && (!written || written.text === 'true') ? { text: named, position: node.position } : written;
  return code && { ...code, text: code.text.replace(/^\[([^[\]]*)\]$/, '$1') };
}

/** Entry, exit, do, an effect or a method. */
export function actionsOf(reading: XmiReading, owner: XmiNode, feature: string): Action[] {
  return reading
    .follow(owner, feature, 'it does nothing here')
    .flatMap((behaviour) => behaviourActions(reading, behaviour));
}

export function behaviourActions(reading: XmiReading, behaviour: XmiNode): Action[] {
  const { position } = behaviour;
  if (reading.behaviours.has(behaviour)) {
    if (behaviour.type === 'Activity') return [{ kind: 'activity', activity: behaviour.id, position }];
    const message = `Only code and activities run as actions, so ${describe(behaviour)} does not run from here.`;
    reading.leaveOut('not-read', message, behaviour);
    return [{ kind: 'foreign', text: behaviour.name, position }];
  }
  const code = bodyOf(behaviour);
  if (code) return [{ kind: 'code', code, position }];
  return codeActions(
    authorsName(behaviour) || (behaviour.one('ownedOperation', 'specification')?.name ?? ''),
    position,
  );
}
