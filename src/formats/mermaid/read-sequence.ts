import {
  parseSequence,
  type SequenceFragmentStmt,
  type SequenceMessageStmt,
  type SequenceStatementNode,
} from '@mermaid-js/diagram-sequence/language';
import type { Interaction, InteractionOperator, Message } from '../../model/interaction';
import type { Excerpt } from '../sketch/excerpt';
import { InteractionBuilder } from '../sketch/interaction';
import type { Sketch } from '../sketch/sketch';
import { lineAt, PARSE_OPTIONS, readComments, reportErrors, shown, type Range } from './source';

const HARMLESS_ERRORS = [
  'SEQUENCE_INACTIVE',
  'SEQUENCE_BOX_CONFLICT',
  'SEQUENCE_PARTICIPANT_DATA',
  'SEQUENCE_PARTICIPANT_TYPE',
];

/** Mermaid's `critical` with an `option` lists what may happen in its place, as `alt` does. */
function operatorOf({ fragment, children }: SequenceFragmentStmt): InteractionOperator {
  if (fragment === 'par_over') return 'par';
  return fragment === 'critical' && children.some(({ type }) => type === 'Section') ? 'alt' : fragment;
}

function sortOf(arrow: SequenceMessageStmt['arrow']): Message['sort'] {
  if (arrow.endsWith('_point')) return 'asynchronous';
  return arrow.includes('dotted') ? 'reply' : 'synchronous';
}

class SequenceReader {
  readonly builder: InteractionBuilder;
  /** After `create participant`, the next message creates it. */
  private created?: string;

  constructor(
    private readonly sketch: Sketch,
    private readonly source: Excerpt,
  ) {
    this.builder = new InteractionBuilder(sketch);
  }

  private at({ start, end }: Range): Excerpt {
    return this.source.slice(start, end).trim();
  }

  /** The words after the keyword of a fragment or a section. */
  private heading({ start }: Range): Excerpt {
    return shown(
      lineAt(this.source, start)
        .match(/^\S+(?:\s*:?(?:no)?wrap:)?((?:#\w+;|[^#;])*)/)![1]
        .trim(),
    );
  }

  read(node: SequenceStatementNode): void {
    const { builder, sketch } = this;
    const statement = this.at(node.range);
    const { position } = statement;
    switch (node.type) {
      case 'Participant': {
        if (node.keyword === 'destroy') return;
        const lifeline = builder.lifeline(node.name, position);
        if (node.alias)
          lifeline.name = shown(this.at(node.alias.range))
            .oneLine()
            .text.replace(/^:?(no)?wrap:|^"|"$/g, '');
        if (node.keyword === 'actor') lifeline.actor = true;
        if (node.create) this.created = node.name;
        return;
      }
      case 'Message':
        return this.message(node);
      case 'Fragment':
        builder.begin(operatorOf(node), this.heading(node.range), position);
        for (const child of node.children) this.read(child);
        return builder.end();
      case 'Section':
        builder.operand(this.heading(node.range), position);
        return node.children.forEach((child) => this.read(child));
      case 'Rect':
      case 'Box':
        return node.children.forEach((child) => this.read(child));
      case 'Note':
        for (const { name, range } of node.children) builder.lifeline(name, this.at(range).position);
        return void sketch.notes.push({ text: shown(statement.as(node.text)).text });
      case 'Title':
        sketch.title = shown(statement.as(node.text)).oneLine().text;
    }
  }

  private message({ from, to, arrow, range, arrowRange }: SequenceMessageStmt): void {
    const { position } = this.at(range);
    const rest = this.source.slice(arrowRange.end, range.end);
    const label = shown((rest.match(/:(?:\s*:?(?:no)?wrap:)?(.*)/s)?.[1] ?? rest.slice(0, 0)).trim());
    const ends = [from, to].map((name) => this.builder.lifeline(name, position));
    if (arrow.includes('reverse')) ends.reverse();
    this.builder.message(ends, this.created === to ? 'create' : sortOf(arrow), label, position);
    if (arrow.startsWith('bidirectional')) this.builder.message(ends.reverse(), 'reply', label, position);
    this.created = undefined;
  }
}

export function readMermaidSequence(sketch: Sketch, source: Excerpt): Interaction | undefined {
  const { model, ast, diagnostics } = parseSequence(source.text, PARSE_OPTIONS);
  sketch.title = model.title ?? '';
  readComments(sketch, source);
  reportErrors(sketch, source, diagnostics, HARMLESS_ERRORS);
  const reader = new SequenceReader(sketch, source);
  for (const node of ast.children) reader.read(node);
  return reader.builder.finish();
}
