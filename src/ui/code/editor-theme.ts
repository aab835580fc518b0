import { EditorView } from '@codemirror/view';

/** CodeMirror in the page's own colours, light and dark. */
export const editorTheme = EditorView.theme({
  '&': { height: '100%', fontSize: 'var(--text-xs)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '1.6' },
  '.cm-content': { caretColor: 'var(--text)' },
  '&.cm-sketch': { fontSize: 'var(--text-sm)' },
  '.cm-placeholder': {
    maxWidth: '98%',
    overflow: 'hidden',
    color: 'var(--text-muted)',
    textOverflow: 'ellipsis',
    whiteSpace: 'nowrap',
  },
  '.cm-gutters': { border: 'none', background: 'var(--surface)', color: 'var(--text-muted)' },
  '.cm-lineNumbers .cm-gutterElement': { padding: '0 0.75rem' },
  '.cm-lit': { background: 'var(--accent-soft)' },
  '.cm-pointed': { boxShadow: 'inset 3px 0 var(--accent)', background: 'var(--surface-muted)' },
  '.cm-lit.cm-pointed': { background: 'var(--accent-soft)' },
  '.cm-chosen': { borderRadius: '2px', background: 'color-mix(in srgb, var(--accent) 22%, transparent)' },
  '.cm-tooltip': {
    overflow: 'hidden',
    border: '1px solid var(--border-strong)',
    borderRadius: 'var(--radius-sm)',
    background: 'var(--surface)',
    boxShadow: 'var(--shadow)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { maxWidth: '20rem', fontFamily: 'var(--font-mono)' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '0.25rem 0.5rem' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--accent-soft)', color: 'var(--text)' },
  '.cm-completionMatchedText': { color: 'var(--accent)', fontWeight: '600', textDecoration: 'none' },
  '.cm-completionDetail': { color: 'var(--text-muted)', font: '0.6875rem var(--font-sans)' },
  '.cm-diagnostic': { maxWidth: '22rem', fontFamily: 'var(--font-sans)' },
});
