<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import type { Span } from '../../source/span';
  import { CodeEditor, type CodeEditorOptions, type Underline } from './code-editor';

  interface Props extends Omit<CodeEditorOptions, 'text'> {
    /** Another `content` starts the editor afresh. */
    content?: { text: string };
    /** It starts with the cursor at its end. */
    focused?: boolean;
    lit?: number[];
    pointed?: number[];
    chosen?: Span;
    underlines?: Underline[];
    /** The line above the code. */
    children: Snippet;
    /** Below the code, where it can come and go without moving the text. */
    foot?: Snippet;
  }
  const {
    content,
    focused,
    lit = [],
    pointed = [],
    chosen,
    underlines = [],
    children,
    foot,
    ...options
  }: Props = $props();
  let editor = $state.raw<CodeEditor>();

  function mount(parent: HTMLElement): (() => void) | undefined {
    if (!content) return undefined;
    const { text } = content;
    const made = untrack(() => new CodeEditor(parent, { ...options, text }));
    if (untrack(() => focused)) made.focusEnd();
    editor = made;
    return () => made.destroy();
  }

  $effect(() => editor?.markLines('pointed', pointed));
  $effect(() => editor?.markLines('lit', lit));
  $effect(() => editor?.choose(chosen));
  $effect(() => editor?.underline(underlines));
</script>

<div class="bar">{@render children()}</div>
<div class="code" {@attach mount}></div>
{@render foot?.()}

<style>
  .bar {
    display: flex;
    flex: none;
    align-items: center;
    gap: var(--space-2);
    min-height: 2.375rem;
    padding: var(--space-1) var(--space-3);
    border-bottom: 1px solid var(--border);
    font-size: var(--text-xs);
  }

  .bar :global(p) {
    flex: 1;
    color: var(--text-muted);
    overflow-wrap: anywhere;
  }

  .bar :global([role='alert']) {
    color: var(--fails);
  }

  .code {
    flex: 1;
    min-height: 0;
  }
</style>
