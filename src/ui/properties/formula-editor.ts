import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionSource,
} from '@codemirror/autocomplete';
import { history, historyKeymap, standardKeymap } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import { Compartment } from '@codemirror/state';
import { EditorView, keymap, placeholder } from '@codemirror/view';
import type { PropertyProblem, Word } from '../../index';
import { editorTheme } from '../code/editor-theme';

const OPERATORS: Record<string, string> = {
  G: 'always',
  F: 'sooner or later',
  X: 'in the next step',
  U: 'until',
  W: 'until, or for ever',
  AG: 'on every run, always',
  AF: 'on every run, sooner or later',
  EF: 'on some run, sooner or later',
  EG: 'on some run, always',
};

export interface FormulaEditorOptions {
  label: string;
  words: () => Word[];
  onchange: (text: string) => void;
  onsubmit: () => void;
}

function completeFrom(words: () => Word[]): CompletionSource {
  return (context) => {
    // A word's text includes its `in(` or `sent(`, so that part is replaced too.
    const typed = context.matchBefore(/(?:\b(?:in|sent|received|fired|called)\("?)?[\p{L}\p{N}_.]*/u);
    if (!typed || (typed.text === '' && !context.explicit)) return null;
    const closed = typed.text.includes('(') && context.state.sliceDoc(context.pos, context.pos + 1) === ')';
    const options: Completion[] = [
      ...words().map(({ text, kind }) => ({ label: text, detail: kind === 'builtin' ? undefined : kind })),
      ...words().flatMap(({ values = [] }) => values.map((label) => ({ label, detail: 'value' }))),
      ...Object.entries(OPERATORS).map(([label, detail]) => ({ label, detail })),
    ];
    return { from: typed.from, to: context.pos + Number(closed), options };
  };
}

/** One line of CodeMirror. Enter submits, unless a completion has been chosen with the arrow keys. */
export class FormulaEditor {
  readonly #view: EditorView;
  readonly #hint = new Compartment();

  constructor(parent: HTMLElement, { label, words, onchange, onsubmit }: FormulaEditorOptions) {
    this.#view = new EditorView({
      parent,
      extensions: [
        history(),
        autocompletion({ override: [completeFrom(words)], selectOnOpen: false, icons: false }),
        keymap.of([
          { key: 'Enter', run: () => (onsubmit(), true) },
          { key: 'Tab', run: acceptCompletion },
          ...standardKeymap,
          ...historyKeymap,
        ]),
        EditorView.clipboardInputFilter.of((text) => text.replace(/\s*\n\s*/g, ' ')),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': label, 'aria-multiline': 'false' }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && onchange(state.doc.toString())),
        this.#hint.of([]),
        editorTheme,
      ],
    });
  }

  setText(text: string): void {
    const { doc } = this.#view.state;
    if (doc.toString() === text) return;
    this.#view.dispatch({
      changes: { from: 0, to: doc.length, insert: text },
      selection: { anchor: text.length },
    });
  }

  showProblems(problems: PropertyProblem[]): void {
    const { state } = this.#view;
    const within = (offset: number): number => Math.min(offset, state.doc.length);
    const marks = problems.map((problem) => ({
      ...problem,
      from: within(problem.from),
      to: within(problem.to),
    }));
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  setHint(hint: string): void {
    this.#view.dispatch({ effects: this.#hint.reconfigure(placeholder(hint)) });
  }

  focus(): void {
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }
}
