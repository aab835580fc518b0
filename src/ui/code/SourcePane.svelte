<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash';
  import { untrack } from 'svelte';
  import { filesAsTyped } from '../../project/project';
  import type { Outcome } from '../../source/diagnostic';
  import { pageActions } from '../state/page-actions';
  import type { Workspace } from '../state/workspace.svelte';
  import { download } from '../widgets/download';
  import { placeText } from '../widgets/place-text';
  import { modelWorker } from '../workers/workers';
  import { namesIn, underlinesOf } from './annotations';
  import CodeView from './CodeView.svelte';
  import { elementAt } from './element-at';
  import { isSketch } from './languages';
  import SyntaxHelp from './SyntaxHelp.svelte';

  const { workspace }: { workspace: Workspace } = $props();

  const page = pageActions();
  const { drafts } = $derived(workspace);
  const files = $derived(workspace.project.files);
  const elements = $derived(new Map(workspace.charts.all.flatMap((chart) => [...chart.elements])));
  const selected = $derived(elements.get(workspace.selectedElement ?? '')?.position);
  const target = $derived(workspace.sourceTarget ?? selected);
  let picked = $state<string>();
  // One file at a time has a draft, and it stays on show until it can be read.
  const wanted = $derived(workspace.project.draft?.name ?? picked);
  const name = $derived((files.find((file) => file.name === wanted) ?? files[0]).name);
  const language = $derived(workspace.reading.files.find((file) => file.name === name)?.format?.language);
  const machines = $derived(workspace.charts.shown.filter(({ kind }) => kind === 'stateMachine'));
  const machine = $derived(
    machines.find((chart) => chart.elements.has(workspace.selectedElement ?? '')) ?? machines.at(0),
  );

  $effect.pre(() => {
    const file = workspace.project.draft?.name ?? target?.file;
    if (files.some((one) => one.name === file)) picked = file;
  });

  /** Typing never starts the editor afresh. Another file does, and so does one that was replaced from outside. */
  let loaded = $state.raw<{ name: string; text: Outcome<string> }>();
  $effect(() => {
    const [file] = [name, workspace.replacements];
    let current = true;
    void untrack(() => textOf(file)).then((text) => current && (loaded = { name: file, text }));
    return () => (current = false);
  });
  const content = $derived(loaded?.name === name && loaded.text.ok ? { text: loaded.text.value } : undefined);
  const faults = $derived(loaded && !loaded.text.ok ? loaded.text.diagnostics : drafts.problems);

  const typedFile = (file: string): (typeof files)[number] =>
    filesAsTyped(workspace.project).find((one) => one.name === file) ?? files[0];

  function textOf(file: string): Promise<Outcome<string>> {
    const typed = typedFile(file);
    return modelWorker.call((api) => api.sourceText(typed));
  }

  function onedit(text: string, halfTyped: boolean): void {
    drafts.type(name, text, halfTyped);
    workspace.select(undefined);
  }

  async function save(): Promise<void> {
    const file = typedFile(name);
    const bytes = await modelWorker.call((api) => api.bytesToSave(file));
    download(file.name, bytes.slice(), 'application/octet-stream');
  }

  const underlines = $derived(
    (drafts.problems.length > 0 ? drafts.problems : underlinesOf(workspace, elements)).filter(
      ({ position }) => position?.file === name,
    ),
  );
  const lit = $derived(
    (workspace.playback.current?.markMeanings ?? []).flatMap((meaning) => {
      const position = meaning.kind === 'fired' && elements.get(meaning.element)?.position;
      return position && position.file === name ? position.line : [];
    }),
  );
</script>

<CodeView
  {content}
  {language}
  label="Source of {name}"
  {underlines}
  {lit}
  pointed={target?.file === name ? [target.line] : []}
  chosen={target?.file === name ? target : undefined}
  names={() => namesIn(workspace, elements)}
  focused={workspace.brandNew}
  {onedit}
  onpoint={(cursor) => workspace.select(elementAt([...elements.values()], name, cursor)?.id)}
>
  {#if files.length > 1}
    <select
      class="field"
      aria-label="File"
      disabled={drafts.problems.length > 0}
      value={name}
      onchange={(event) => (workspace.select(undefined), (picked = event.currentTarget.value))}
    >
      {#each files as each, at (at)}<option>{each.name}</option>{/each}
    </select>
    <button
      class="button quiet icon small"
      title="Remove this file from the project"
      aria-label="Remove {name}"
      onclick={(event) => event.detail < 2 && page.removeFile(name)}
    >
      <Trash size={14} />
    </button>
  {/if}
  <p>{files.length > 1 ? '' : `${name} · `}The verdicts follow as you type.</p>
  {#if machine && !isSketch(language)}
    <button
      class="button small"
      title="Try a fix on a copy of {machine.title}, as a few lines of text"
      onclick={() => page.copyAsSketch(machine.behaviour)}
    >
      Edit as Mermaid
    </button>
  {/if}
  <button class="button small" onclick={save}>Download</button>
  {#snippet foot()}
    {#if faults.length > 0}
      {const [{ message, position }] = $derived(faults)}
      <p class="fault" role="alert">{message} {position && `(${placeText(position)})`}</p>
    {/if}
    {#if (language === 'mermaid' || language === 'plantuml') && machine}
      <SyntaxHelp {language} />
    {/if}
  {/snippet}
</CodeView>

<style>
  select {
    max-width: 40%;
    min-height: 1.625rem;
    padding-block: 0;
    font-size: var(--text-xs);
  }

  .fault {
    padding: var(--space-2) var(--space-3);
    background: var(--fails-soft);
    color: var(--fails);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }
</style>
