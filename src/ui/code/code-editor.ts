import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { xml } from '@codemirror/lang-xml';
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { EditorState, StateEffect, StateField, type Line } from '@codemirror/state';
import { Decoration, EditorView, keymap, lineNumbers, type DecorationSet } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Diagnostic } from '../../source/diagnostic';
import { editorTheme } from './editor-theme';

const KEYWORD =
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
    if (stream.match(/^\w+/)) return KEYWORD.test(stream.current()) ? 'keyword' : null;
    stream.next();
    return null;
  },
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.tagName], color: 'var(--accent)' },
  { tag: [tags.string, tags.attributeValue], color: 'var(--holds)' },
  { tag: [tags.comment, tags.angleBracket, tags.processingInstruction], color: 'var(--text-muted)' },
]);

/** `lit` lines belong to the current step, and `pointed` ones to the selected element. */
type LineMark = 'lit' | 'pointed';
const markLines = StateEffect.define<{ mark: LineMark; starts: number[] }>();
const lineMarks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { changes, effects }) =>
    effects.reduce((kept, effect) => {
      if (!effect.is(markLines)) return kept;
      const line = Decoration.line({ class: `cm-${effect.value.mark}` });
      const add = effect.value.starts.map((start) => line.range(start));
      return kept.update({
        filter: (_from, _to, { spec }) => spec.class !== line.spec.class,
        add,
        sort: true,
      });
    }, marks.map(changes)),
  provide: (field) => EditorView.decorations.from(field),
});

export interface CodeEditorOptions {
  text: string;
  label: string;
  /** Without it the text cannot be changed. */
  onedit?: (text: string) => void;
  /** The user has moved the cursor. */
  onpoint: (line: number, column: number) => void;
}

export class CodeEditor {
  readonly #view: EditorView;

  constructor(parent: HTMLElement, { text, label, onedit, onpoint }: CodeEditorOptions) {
    this.#view = new EditorView({
      parent,
      doc: text,
      extensions: [
        lineNumbers(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        text.trimStart().startsWith('<') ? xml() : checkerLanguage,
        syntaxHighlighting(colours),
        lineMarks,
        EditorState.readOnly.of(!onedit),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged) onedit?.(state.doc.toString());
          if (!transactions.some((transaction) => transaction.isUserEvent('select'))) return;
          const { head } = state.selection.main;
          const line = state.doc.lineAt(head);
          onpoint(line.number, head - line.from + 1);
        }),
        editorTheme,
      ],
    });
  }

  /** Marks the lines, and scrolls to the first unless the user is at work in the editor. */
  mark(mark: LineMark, lines: number[]): void {
    const starts = [...new Set(lines)].map((line) => this.#line(line).from);
    const scroll = starts.length > 0 && !this.#view.hasFocus;
    this.#view.dispatch({
      effects: [
        markLines.of({ mark, starts }),
        ...(scroll ? [EditorView.scrollIntoView(starts[0], { y: 'start', yMargin: 60 })] : []),
      ],
    });
  }

  showProblems(diagnostics: Diagnostic[]): void {
    const marks = diagnostics.flatMap(({ severity, message, position }) => {
      if (!position) return [];
      const { from, to } = this.#line(position.line);
      const start = Math.max(from, Math.min(from + position.column - 1, to - 1));
      return { severity, message, from: start, to };
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  destroy(): void {
    this.#view.destroy();
  }

  #line(number: number): Line {
    const { doc } = this.#view.state;
    return doc.line(Math.min(Math.max(number, 1), doc.lines));
  }
}
