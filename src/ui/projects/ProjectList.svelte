<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash';
  import { onMount } from 'svelte';
  import type { Notices } from '../state/notices.svelte';
  import { messageOf } from '../../source/error-message';
  import {
    deleteProject,
    listProjects,
    renameProject,
    restoreProject,
    type StoredProject,
  } from './project-store';
  import { exportProject } from './saving';

  const { notices, onopen }: { notices: Notices; onopen: (record: StoredProject) => void } = $props();
  const FIRST_FEW = 4;
  const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

  let records = $state.raw<StoredProject[]>([]);
  let renaming = $state<string>();
  let showAll = $state(false);

  async function refresh(): Promise<void> {
    records = await listProjects().catch(() => []);
  }

  async function commit(change: Promise<unknown>): Promise<void> {
    await change.catch((error: unknown) =>
      notices.show({
        tone: 'error',
        title: 'The browser could not store the change',
        text: messageOf(error),
      }),
    );
    await refresh();
  }

  function rename(id: string, name: string): void {
    if (renaming === id && name.trim()) void commit(renameProject(id, name.trim()));
    renaming = undefined;
  }

  async function remove(record: StoredProject): Promise<void> {
    await commit(deleteProject(record.id));
    const action = { label: 'Undo', run: () => commit(restoreProject(record)) };
    notices.show({ tone: 'done', title: `Deleted “${record.project.name}”`, action });
  }

  onMount(refresh);
</script>

<svelte:window onfocus={refresh} />

{#if records.length > 0}
  <section aria-labelledby="projects">
    <h2 id="projects">Your projects</h2>
    <ul class="plain-list">
      {#each showAll ? records : records.slice(0, FIRST_FEW) as record (record.id)}
        {const { name, files, properties } = $derived(record.project)}
        <li>
          {#if renaming === record.id}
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
          {:else}
            <button class="open" onclick={() => onopen(record)}>
              <strong>{name}</strong>
              <span>
                {files.map((file) => file.name).join(', ')} · {properties.length}
                {properties.length === 1 ? 'property' : 'properties'} · {dates.format(record.savedAt)}
              </span>
            </button>
          {/if}
          <button
            class="button quiet icon"
            title="Rename"
            aria-label="Rename {name}"
            onclick={() => (renaming = record.id)}
          >
            <Pencil size={15} />
          </button>
          <button
            class="button quiet icon"
            title="Download"
            aria-label="Download {name}"
            onclick={() => exportProject(record.project)}
          >
            <Download size={15} />
          </button>
          <button
            class="button quiet icon"
            title="Delete"
            aria-label="Delete {name}"
            onclick={() => remove(record)}
          >
            <Trash size={15} />
          </button>
        </li>
      {/each}
    </ul>
    {#if records.length > FIRST_FEW && !showAll}
      <button class="button quiet more" onclick={() => (showAll = true)}>Show all {records.length}</button>
    {/if}
  </section>
{/if}

<style>
  ul {
    border: 1px solid var(--border);
    border-radius: var(--radius-md);
    background: var(--surface);
  }

  li {
    display: flex;
    align-items: center;
    min-height: 2.875rem;
    padding-right: var(--space-2);
  }

  li + li {
    border-top: 1px solid var(--border);
  }

  .open {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 var(--space-3);
    min-width: 0;
    padding: var(--space-3) var(--space-4);
    overflow-wrap: anywhere;
  }

  .open:hover strong {
    color: var(--accent);
  }

  strong {
    font-weight: 600;
  }

  span {
    color: var(--text-muted);
    font-size: var(--text-xs);
  }

  input {
    flex: 1;
    margin: 0 var(--space-2);
  }

  .more {
    margin-top: var(--space-2);
  }
</style>
