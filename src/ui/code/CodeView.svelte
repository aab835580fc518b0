<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import type { Diagnostic } from '../../source/diagnostic';
  import { CodeEditor, type CodeEditorOptions } from './code-editor';

  interface Props extends Omit<CodeEditorOptions, 'text'> {
    /** Another `content` starts the editor afresh. */
    content?: { text: string };
    lit?: number[];
    pointed?: number[];
    problems?: Diagnostic[];
    /** The line above the code. */
    children: Snippet;
  }
  const {
    content,
    label,
    onedit,
    onpoint,
    lit = [],
    pointed = [],
    problems = [],
    children,
  }: Props = $props();
  let editor = $state.raw<CodeEditor>();

  function mount(parent: HTMLElement): (() => void) | undefined {
    if (!content) return undefined;
    const { text } = content;
    const made = untrack(() => new CodeEditor(parent, { text, label, onedit, onpoint }));
    editor = made;
    return () => made.destroy();
  }

  $effect(() => editor?.mark('pointed', pointed));
  $effect(() => editor?.mark('lit', lit));
  $effect(() => editor?.showProblems(problems));
</script>

<div class="bar">{@render children()}</div>
<div class="code" {@attach mount}></div>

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
