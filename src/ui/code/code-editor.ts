import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import {
  EditorState,
  StateEffect,
  StateField,
  type Extension,
  type Line,
  type Range,
} from '@codemirror/state';
import { Decoration, EditorView, keymap, lineNumbers, type DecorationSet } from '@codemirror/view';
import type { Diagnostic } from '../../source/diagnostic';
import type { Span } from '../../source/span';
import { completeName, type Name } from './completion';
import { editorTheme } from './editor-theme';
import type { Cursor } from './element-at';
import { colours, isHalfTyped, isSketch, loadLanguage } from './languages';

/** `lit` lines belong to the current step, `pointed` ones to the selected element, and `chosen` is its text. */
type Mark = 'lit' | 'pointed' | 'chosen';
const putMarks = StateEffect.define<{ mark: Mark; ranges: Range<Decoration>[] }>();
const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (kept, { changes, effects }) =>
    effects.reduce((set, effect) => {
      if (!effect.is(putMarks)) return set;
      const { mark, ranges } = effect.value;
      return set.update({
        filter: (_from, _to, { spec }) => spec.class !== `cm-${mark}`,
        add: ranges,
        sort: true,
      });
    }, kept.map(changes)),
  provide: (field) => EditorView.decorations.from(field),
});

export type Underline = Pick<Diagnostic, 'severity' | 'message' | 'position'>;

export interface CodeEditorOptions {
  text: string;
  label: string;
  /** A format's `language`. Promela and SMV need none. */
  language?: string;
  /** Without it the text cannot be changed. */
  onedit?: (text: string, halfTyped: boolean) => void;
  /** The user has moved the cursor. */
  onpoint: (cursor: Cursor) => void;
  /** What to complete. */
  names?: () => Name[];
}

/** Tab takes the first offer. Enter takes one only after the arrow keys chose it, so a new name can end a line. */
function completion(language: string | undefined, names: () => Name[]): Extension {
  const accept = (view: EditorView): boolean =>
    (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) &&
    acceptCompletion(view);
  return [
    autocompletion({
      override: [(context) => completeName(context, language, names())],
      icons: false,
      selectOnOpen: false,
      interactionDelay: 0,
    }),
    keymap.of([{ key: 'Tab', run: accept }]),
  ];
}

export class CodeEditor {
  readonly #view: EditorView;

  constructor(parent: HTMLElement, { text, label, language, onedit, onpoint, names }: CodeEditorOptions) {
    this.#view = new EditorView({
      parent,
      doc: text,
      extensions: [
        lineNumbers(),
        history(),
        names ? completion(language, names) : [],
        keymap.of([...defaultKeymap, ...historyKeymap]),
        isSketch(language)
          ? [EditorView.lineWrapping, EditorView.editorAttributes.of({ class: 'cm-sketch' })]
          : [],
        colours,
        marks,
        EditorState.readOnly.of(!onedit),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          const { head } = state.selection.main;
          const line = state.doc.lineAt(head);
          if (docChanged) onedit?.(state.doc.toString(), isSketch(language) && isHalfTyped(line.text));
          if (!transactions.some((transaction) => transaction.isUserEvent('select'))) return;
          const word = state.wordAt(head);
          onpoint({
            offset: head,
            line: line.number,
            word: word ? state.sliceDoc(word.from, word.to) : '',
          });
        }),
        editorTheme,
      ],
    });
    void loadLanguage(language).then((grammar) =>
      this.#view.dispatch({ effects: StateEffect.appendConfig.of(grammar) }),
    );
  }

  /** Marks the lines, and scrolls to the first unless the user is at work in the editor. */
  markLines(mark: 'lit' | 'pointed', lines: number[]): void {
    const starts = [...new Set(lines)].map((line) => this.#line(line).from);
    const line = Decoration.line({ class: `cm-${mark}` });
    const scroll = starts.length > 0 && !this.#view.hasFocus;
    this.#view.dispatch({
      effects: [
        putMarks.of({ mark, ranges: starts.map((start) => line.range(start)) }),
        ...(scroll ? [EditorView.scrollIntoView(starts[0], { y: 'nearest', yMargin: 60 })] : []),
      ],
    });
  }

  /** Selects the text, unless the user is at work in the editor: then the cursor is what chose it. */
  choose(span: Span | undefined): void {
    const { from, to } = span && !this.#view.hasFocus ? this.#firstLineOf(span) : { from: 0, to: 0 };
    const ranges = from < to ? [Decoration.mark({ class: 'cm-chosen' }).range(from, to)] : [];
    const selection = from < to ? { anchor: from, head: to } : undefined;
    this.#view.dispatch({ effects: putMarks.of({ mark: 'chosen', ranges }), selection });
  }

  underline(underlines: Underline[]): void {
    const placed = underlines.flatMap(({ severity, message, position }) =>
      position ? { severity, message, ...this.#firstLineOf(position) } : [],
    );
    this.#view.dispatch(setDiagnostics(this.#view.state, placed));
  }

  focusEnd(): void {
    this.#view.dispatch({ selection: { anchor: this.#view.state.doc.length } });
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }

  #line(number: number): Line {
    const { doc } = this.#view.state;
    return doc.line(Math.min(Math.max(number, 1), doc.lines));
  }

  /** A span with no extent stands for the rest of its line. */
  #firstLineOf(span: Span): { from: number; to: number } {
    const line = this.#line(span.line);
    const from = Math.max(line.from, Math.min(line.from + span.column - 1, line.to - 1));
    return { from, to: span.to > span.from ? Math.min(from + span.to - span.from, line.to) : line.to };
  }
}
