<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash';
  import { onMount } from 'svelte';
  import type { Project } from '../../project/project';
  import type { Notices } from '../state/notices.svelte';
  import { messageOf } from '../../source/error-message';
  import type { Autosave } from './autosave.svelte';
  import {
    deleteForGood,
    listRecords,
    moveToBin,
    renameProject,
    takeFromBin,
    type StoredProject,
  } from './project-store';
  import { timeText } from './project-text';
  import ProjectRow from './ProjectRow.svelte';

  interface Props {
    notices: Notices;
    /** Projects that were closed while a save was under way, or after one had failed. */
    unsaved: Autosave[];
    onopen: (record: StoredProject) => void;
    onreopen: (autosave: Autosave) => void;
    ondownload: (project: Project) => void;
  }
  const { notices, unsaved, onopen, onreopen, ondownload }: Props = $props();
  const FIRST_FEW = 4;

  let records = $state.raw<StoredProject[]>([]);
  let renaming = $state<string>();
  let showAll = $state(false);
  const failed = $derived(unsaved.filter(({ status }) => status === 'failed'));
  const binned = $derived(records.filter(({ binnedAt }) => binnedAt !== undefined));
  const kept = $derived(
    records.filter(({ id, binnedAt }) => binnedAt === undefined && !failed.some((one) => one.id === id)),
  );

  async function refresh(): Promise<void> {
    await Promise.all(unsaved.map(({ settled }) => settled));
    records = await listRecords().catch(() => []);
  }

  async function commit(change: Promise<unknown>): Promise<boolean> {
    const stored = await change.then(
      () => true,
      (error: unknown) => {
        notices.show({
          tone: 'error',
          title: 'The browser could not store the change',
          text: messageOf(error),
        });
        return false;
      },
    );
    await refresh();
    return stored;
  }

  function rename(id: string, name: string): void {
    if (renaming === id && name.trim()) void commit(renameProject(id, name.trim()));
    renaming = undefined;
  }

  async function remove({ id, project }: StoredProject): Promise<void> {
    if (!(await commit(moveToBin(id)))) return;
    const actions = [{ label: 'Undo', run: () => commit(takeFromBin(id)) }];
    notices.show({ tone: 'done', title: `“${project.name}” is in the bin`, actions });
  }

  function erase(doomed: StoredProject[]): void {
    const what = doomed.length === 1 ? `“${doomed[0].project.name}”` : `${doomed.length} projects`;
    if (confirm(`Delete ${what} for good, with all earlier versions? This cannot be undone.`))
      void commit(Promise.all(doomed.map(({ id }) => deleteForGood(id))));
  }

  /** The first click of a double-click moves the rows, so the second would hit another project. */
  function ignoreSecondClick(event: MouseEvent): void {
    if (event.detail > 1) event.stopPropagation();
  }

  onMount(refresh);
</script>

<svelte:window onfocus={refresh} />

{#snippet download(project: Project)}
  <button
    class="button quiet icon"
    title="Download"
    aria-label="Download {project.name}"
    onclick={() => ondownload(project)}
  >
    <Download size={15} />
  </button>
{/snippet}

{#if records.length + failed.length > 0}
  <div onclickcapture={ignoreSecondClick}>
    {#if kept.length + failed.length > 0}
      <section aria-labelledby="projects">
        <h2 id="projects">Your projects</h2>
        <ul class="plain-list">
          {#each failed as autosave (autosave)}
            <ProjectRow
              project={autosave.project}
              remark="Not saved: download it before you close this tab"
              onopen={() => onreopen(autosave)}
            >
              {@render download(autosave.project)}
            </ProjectRow>
          {/each}
          {#each showAll ? kept : kept.slice(0, FIRST_FEW) as record (record.id)}
            {const { name } = $derived(record.project)}
            {#snippet nameField()}
              <input
                class="field"
                aria-label="Project name"
                value={name}
                onblur={(event) => rename(record.id, event.currentTarget.value)}
                onkeydown={(event) => {
                  if (event.key === 'Enter') event.currentTarget.blur();
                  if (event.key === 'Escape') renaming = undefined;
                }}
                {@attach (input) => input.select()}
              />
            {/snippet}
            <ProjectRow
              project={record.project}
              remark={timeText(record.savedAt)}
              onopen={() => onopen(record)}
              field={renaming === record.id ? nameField : undefined}
            >
              <button
                class="button quiet icon"
                title="Rename"
                aria-label="Rename {name}"
                onclick={() => (renaming = record.id)}
              >
                <Pencil size={15} />
              </button>
              {@render download(record.project)}
              <button
                class="button quiet icon"
                title="Move to the bin"
                aria-label="Delete {name}"
                onclick={() => remove(record)}
              >
                <Trash size={15} />
              </button>
            </ProjectRow>
          {/each}
        </ul>
        {#if kept.length > FIRST_FEW && !showAll}
          <button class="button quiet more" onclick={() => (showAll = true)}>Show all {kept.length}</button>
        {/if}
      </section>
    {/if}
    {#if binned.length > 0}
      <details>
        <summary class="muted">Bin ({binned.length})</summary>
        <ul class="plain-list" aria-label="Bin">
          {#each binned as record (record.id)}
            {const { name } = $derived(record.project)}
            <ProjectRow project={record.project} remark="deleted {timeText(record.binnedAt ?? 0)}">
              <button
                class="button small"
                aria-label="Restore {name}"
                onclick={() => commit(takeFromBin(record.id))}
              >
                Restore
              </button>
              <button
                class="button quiet icon"
                title="Delete for good"
                aria-label="Delete {name} for good"
                onclick={() => erase([record])}
              >
                <Trash size={15} />
              </button>
            </ProjectRow>
          {/each}
        </ul>
        <button class="button quiet more" onclick={() => erase(binned)}>Empty the bin</button>
      </details>
    {/if}
  </div>
{/if}

<style>
  ul {
    border: 1px solid var(--border);
    border-radius: var(--radius-md);
    background: var(--surface);
  }

  input {
    flex: 1;
    margin: 0 var(--space-2);
  }

  .more {
    margin-top: var(--space-2);
  }

  summary {
    width: fit-content;
    padding: var(--space-2) 0;
    font-size: var(--text-sm);
  }
</style>
