<script lang="ts">
  import { untrack } from 'svelte';
  import { download } from '../widgets/download';
  import { placeText } from '../widgets/place-text';
  import type { Workspace } from '../state/workspace.svelte';
  import CodeView from './CodeView.svelte';
  import { elementAt } from './element-at';
  import { SourceDraft } from './source-draft.svelte';

  const { workspace }: { workspace: Workspace } = $props();

  const files = $derived(workspace.project.files);
  const elements = $derived(workspace.charts.all.flatMap((chart) => [...chart.elements.values()]));
  const selected = $derived(elements.find(({ id }) => id === workspace.selectedElement)?.position);
  const target = $derived(workspace.sourceTarget ?? selected);
  let wanted = $derived(workspace.project.draft?.name ?? target?.file);
  const file = $derived(files.find(({ name }) => name === wanted) ?? files[0]);
  const name = $derived(file.name);
  const draft = $derived(new SourceDraft(workspace, name));

  $effect(() => {
    const [loading, loaded] = [draft, file];
    untrack(() => loading.load(loaded));
  });
  $effect(() => {
    const leaving = draft;
    return () => leaving.flush();
  });

  const problems = $derived(
    (draft.problems.length > 0 ? draft.problems : workspace.diagnostics).filter(
      ({ position }) => position?.file === name,
    ),
  );
  const lit = $derived(
    (workspace.playback.current?.markMeanings ?? []).flatMap((markMeaning) => {
      const position =
        markMeaning.kind === 'fired' && elements.find(({ id }) => id === markMeaning.element)?.position;
      return position && position.file === name ? position.line : [];
    }),
  );
</script>

<CodeView
  content={draft.content}
  label="Source of {name}"
  {problems}
  {lit}
  pointed={target?.file === name ? [target.line] : []}
  onedit={(text) => draft.edit(text)}
  onpoint={(line, column) => workspace.select(elementAt(elements, { file: name, line, column })?.id)}
>
  {#if files.length > 1}
    <select
      class="field"
      aria-label="File"
      disabled={workspace.project.draft !== undefined}
      value={name}
      onchange={(event) => (wanted = event.currentTarget.value)}
    >
      {#each files as each, at (at)}<option>{each.name}</option>{/each}
    </select>
  {/if}
  {#if draft.problems.length > 0}
    {const [{ message, position }] = $derived(draft.problems)}
    <p role="alert">{message} {position && `(${placeText(position)})`}</p>
  {:else}
    <p>{files.length > 1 ? '' : `${name} · `}The verdicts follow as you type.</p>
  {/if}
  <button class="button small" onclick={() => download(name, file.bytes.slice(), 'application/octet-stream')}>
    Download
  </button>
</CodeView>

<style>
  select {
    max-width: 40%;
    min-height: 1.625rem;
    padding-block: 0;
    font-size: var(--text-xs);
  }
</style>
