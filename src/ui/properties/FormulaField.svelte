<script lang="ts">
  import type { PropertyProblem } from '../../index';
  import { askSession } from '../workers/workers';
  import type { Workspace } from '../state/workspace.svelte';
  import type { FormulaEditor } from './formula-editor';

  interface Props {
    workspace: Workspace;
    label: string;
    hint: string;
    action: string;
    initial?: string;
    /** Gets only a text that can be read. */
    onsubmit: (text: string) => void;
  }
  const { workspace, label, hint, action, initial = '', onsubmit }: Props = $props();
  const PAUSE_MILLISECONDS = 500;

  let text = $derived(initial);
  let problems = $state.raw<PropertyProblem[]>([]);
  let pause: ReturnType<typeof setTimeout> | undefined;
  let editor = $state.raw<FormulaEditor>();

  // The editor is large, so the picture and the first verdicts load before it, unless they are slow.
  const PATIENCE_MILLISECONDS = 2000;
  let wanted = $state(false);
  $effect(() => {
    if (wanted) return undefined;
    const { checks, charts, model } = workspace;
    const shown = !checks.busy && (!model || charts.drawn.size > 0);
    const timer = setTimeout(() => (wanted = true), shown ? 0 : PATIENCE_MILLISECONDS);
    return () => clearTimeout(timer);
  });

  /** Whether the text can be read and has not changed meanwhile. */
  async function validate(typing = false): Promise<boolean> {
    const { model, opened } = workspace;
    const asked = text;
    if (!asked.trim()) return false;
    // The SMV checker reads the properties of its files itself.
    if (!model) return true;
    const found = await askSession(opened, (session) => session.validateProperty(asked));
    if (asked !== text) return false;
    // What is wrong at the very end may only be unfinished.
    problems = typing
      ? found.filter(({ to, severity }) => severity !== 'error' || to < asked.trimEnd().length)
      : found;
    return found.every(({ severity }) => severity !== 'error');
  }

  async function submit(): Promise<void> {
    clearTimeout(pause);
    if (!(await validate())) return editor?.focus();
    onsubmit(text.trim());
    if (!initial) text = '';
  }

  function mountEditor(parent: HTMLElement): () => void {
    const mounted = import('./formula-editor').then(({ FormulaEditor }) => {
      editor = new FormulaEditor(parent, {
        label,
        words: () => workspace.survey?.words ?? [],
        onchange: (changed) => (text = changed),
        onsubmit: submit,
      });
      if (initial) editor.focus();
      return editor;
    });
    return () => void mounted.then((made) => made.destroy());
  }

  $effect(() => {
    editor?.setText(text);
    problems = [];
    pause = setTimeout(() => validate(true), PAUSE_MILLISECONDS);
    return () => clearTimeout(pause);
  });
  $effect(() => editor?.showProblems(problems));
  $effect(() => editor?.setHint(hint));
</script>

<div class="line">
  <div class="field" {@attach wanted && mountEditor}></div>
  <button class="button" onclick={submit}>{action}</button>
</div>
{#each problems as { severity, message, from }, at (at)}
  <p class={severity} role="alert">{message} <span class="muted">(column {from + 1})</span></p>
{/each}

<style>
  .line {
    display: flex;
    align-items: start;
    gap: var(--space-1);
  }

  .field {
    flex: 1;
    padding: 1px 2px;
  }

  .field:focus-within {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }

  p {
    margin-top: var(--space-1);
    color: var(--caution);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }

  .error {
    color: var(--fails);
  }
</style>
