import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { refuse, type Outcome } from '../../source/diagnostic';
import { LineIndex, startOf, type Span } from '../../source/span';
import type { Reader, TextFile } from '../format';
import { limits } from '../limits';
import { readMachines, type Definition } from './machine/read-machines';
import { unknown } from './values/operations';
import { constant, fieldsOf, UNDEFINED, valueAt, type Value } from './values/value';

/** Reads XState machines saved as JSON, which holds the names of functions at best. */
export const readXStateJson: Reader = (files, opened) => {
  const definitions: Definition[] = [];
  for (const file of files) {
    const config = parseDefinition(file);
    if (config.ok)
      definitions.push({ config: config.value, implementations: UNDEFINED, position: startOf(file.name) });
    else if (file.text.includes('"states"') && config.diagnostics[0].code !== 'no-behaviour') return config;
    else opened.setAside(file, config.diagnostics[0]);
  }
  let unknowns = 0;
  return readMachines(definitions, { fresh: () => unknown(`#${unknowns++}`) });
};

function parseDefinition({ name, text }: TextFile): Outcome<Value> {
  const lines = new LineIndex(name, text);
  const cutShort = /"\[(Object|Array)\]"/.exec(text);
  if (cutShort) {
    const message = `The definition was cut short at ${cutShort[0]}. Raise the inspector's serializationDepthLimit.`;
    return refuse(
      'truncated-definition',
      message,
      lines.span(cutShort.index, cutShort.index + cutShort[0].length),
    );
  }
  const valueOf = (node: Node, depth: number): Value => {
    if (depth > limits.nesting) throw new RangeError();
    const spanOf = ({ offset, length }: Node): Span => lines.span(offset, offset + length);
    const children = node.children ?? [];
    if (node.type === 'array')
      return {
        kind: 'array',
        items: children.map((item) => valueOf(item, depth + 1)),
        spans: children.map(spanOf),
      };
    if (node.type !== 'object') return constant(node.value);
    const entries = children.map((property) => {
      const [key, value] = property.children!;
      return { key: key.value, value: valueOf(value, depth + 1), span: spanOf(property) };
    });
    return { kind: 'object', entries, span: spanOf(node) };
  };
  try {
    const faults: ParseError[] = [];
    const tree = parseTree(text, faults, { allowTrailingComma: true });
    if (!tree || faults.length > 0) {
      const cause = printParseErrorCode(faults[0].error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase();
      const message = `${name} is not valid JSON: ${cause}. Correct it, or open the machine's source file instead.`;
      return refuse(
        'malformed-json',
        message,
        lines.span(faults[0].offset, faults[0].offset + faults[0].length),
      );
    }
    const config = valueOf(tree, 1);
    if (fieldsOf(valueAt(config, 'states')).length > 0) return { ok: true, value: config, diagnostics: [] };
    return refuse(
      'no-behaviour',
      `${name} is JSON, but no XState machine: it has no "states".`,
      startOf(name),
    );
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return refuse(
      'too-deep',
      `${name} nests values more than ${limits.nesting} deep, which is the limit.`,
      startOf(name),
    );
  }
}
