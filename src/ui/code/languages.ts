import { HighlightStyle, StreamLanguage, syntaxHighlighting, type StringStream } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { tags } from '@lezer/highlight';

const CHECKER_KEYWORD =
  /^(?:MODULE|I?VAR|FROZENVAR|DEFINE|ASSIGN|INIT|TRANS|INVAR|FAIRNESS|JUSTICE|COMPASSION|\w*SPEC|case|esac|next|init|active|proctype|inline|atomic|d_step|do|od|if|fi|else|ltl|assert|mtype|bool|bit|byte|short|int|boolean)$/;

/** Colours comments, strings and keywords alike in Promela and SMV. */
const checkerLanguage = StreamLanguage.define<{ inComment: boolean }>({
  startState: () => ({ inComment: false }),
  token(stream, state) {
    if (state.inComment || stream.match('/*')) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return 'comment';
    }
    if (stream.match(/^--(?:\s.*|$)/)) return 'comment';
    if (stream.match(/^"[^"]*"/)) return 'string';
    if (stream.match(/^\w+/)) return CHECKER_KEYWORD.test(stream.current()) ? 'keyword' : null;
    stream.next();
    return null;
  },
});

const SKETCH_KEYWORD =
  /^(?:@(?:start|end)\w+|!\w+|stateDiagram(?:-v2)?|sequenceDiagram|state|direction|note|end ?\w*|participant|actor|(?:de)?activate|loop|alt|else(?:if)?|opt|par|and|break|critical|group|classDef|class|title|skinparam|hide|start|stop|if|while|repeat|fork(?: again)?|partition)(?![\p{L}\p{N}_]|\s*(?:-|:))/u;
const ARROW =
  /^(?:<{0,2}-+(?:\[[^\]]*\]|left|right|up|down|[lrud](?=-))?-*(?:>{1,2}|[x)](?=\W))|<{1,2}-+|--+|\|\|)/;
const WORD = /^[\p{L}\p{N}_.]+/u;

interface SketchState {
  /** Which part of the line this is. */
  part: 'start' | 'names' | 'label' | 'effect' | 'directive';
  /** In Markdown, outside the blocks that hold diagrams. */
  prose: boolean;
}

function labelToken(stream: StringStream, state: SketchState): string | null {
  if (stream.match(/^\[[^\]]*\]?/)) return 'typeName';
  if (stream.eat('/')) {
    state.part = 'effect';
    return 'operator';
  }
  stream.match(/^[^[/]+/);
  return 'string';
}

function namesToken(stream: StringStream, state: SketchState): string | null {
  const first = state.part === 'start';
  state.part = 'names';
  if (first && stream.match(SKETCH_KEYWORD)) return 'keyword';
  if (stream.match(/^(?:\[(?:\*|H\*?)\]|<<\w+>>|as\b)/)) return 'keyword';
  if (stream.match(ARROW) || stream.match(':::')) return 'operator';
  if (stream.match(/^"[^"]*"?/) || stream.match(WORD)) return 'className';
  if (stream.next() === ':') state.part = 'label';
  return 'operator';
}

/** Mermaid and PlantUML, which are alike enough: names, arrows, and a label after a colon. */
function sketchLanguage(comment: string, fenced = false): Extension {
  return StreamLanguage.define<SketchState>({
    languageData: { commentTokens: { line: comment } },
    startState: () => ({ part: 'start', prose: fenced }),
    token(stream, state) {
      if (stream.sol()) state.part = 'start';
      if (stream.eatSpace()) return null;
      const start = state.part === 'start';
      if (start && fenced && stream.match(/^(?:```|~~~).*/)) {
        state.prose = !/mermaid|plantuml|puml/.test(stream.current());
        return 'comment';
      }
      if (state.prose) return (stream.skipToEnd(), 'comment');
      if (start && stream.match(/^(?:%%|')\s*@\w*/)) return ((state.part = 'directive'), 'keyword');
      if (start && stream.match(/^(?:%%|').*/)) return 'comment';
      if (state.part === 'directive' || state.part === 'effect') return (stream.skipToEnd(), null);
      return state.part === 'label' ? labelToken(stream, state) : namesToken(stream, state);
    },
  });
}

export function isSketch(language: string | undefined): boolean {
  return language === 'mermaid' || language === 'plantuml' || language === 'markdown';
}

/** A lone word is a state to Mermaid, but far more often the beginning of a transition. */
export function isHalfTyped(line: string): boolean {
  return /^\s*(?!end\b)[\p{L}\p{N}_]+\s*$/u.test(line);
}

/** `name` is a format's `language`. The larger grammars load only for their own files. */
export async function loadLanguage(name: string | undefined): Promise<Extension> {
  switch (name) {
    case 'mermaid':
      return sketchLanguage('%%');
    case 'plantuml':
      return sketchLanguage("'");
    case 'markdown':
      return sketchLanguage('%%', true);
    case 'xml':
      return (await import('@codemirror/lang-xml')).xml();
    case 'json':
    case 'typescript':
      return (await import('@codemirror/lang-javascript')).javascript({ typescript: true, jsx: true })
        .language;
    default:
      return checkerLanguage;
  }
}

export const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.keyword, tags.tagName], color: 'var(--accent)' },
    { tag: [tags.string, tags.attributeValue], color: 'var(--holds)' },
    { tag: tags.className, fontWeight: '600' },
    { tag: tags.typeName, color: 'var(--caution)' },
    {
      tag: [tags.comment, tags.operator, tags.angleBracket, tags.processingInstruction],
      color: 'var(--text-muted)',
    },
  ]),
);
