<script lang="ts">
  import Radio from '@lucide/svelte/icons/radio';
  import type { Workspace } from '../state/workspace.svelte';
  import type { LiveLink } from './live-link.svelte';

  const { live, workspace }: { live: LiveLink; workspace: Workspace } = $props();
  const shown = $derived(live.shownIn(workspace));
</script>

{#if shown}
  <div class={['live', { stopped: shown.stopped }]} role="status">
    <Radio size={15} />
    <span>
      {#if shown.stopped}
        Stopped. This machine ran in <strong>{live.origin}</strong>.
      {:else}
        Live from <strong>{live.origin}</strong>{workspace.playback.trace
          ? '. Close the trace to see its state.'
          : ''}
      {/if}
    </span>
    {#if live.machines.size > 1}
      <select
        class="field"
        aria-label="Running machine"
        value={live.chosen}
        onchange={(event) => live.choose(event.currentTarget.value)}
      >
        {#each live.machines as [session, { name, stopped }] (session)}<option value={session}>
            {name} ({stopped ? 'stopped' : session})
          </option>{/each}
      </select>
    {/if}
  </div>
{/if}

<style>
  .live {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    padding: var(--space-1) var(--space-4);
    background: var(--holds-soft);
    color: var(--holds);
    font-size: var(--text-xs);
  }

  .stopped {
    background: var(--surface-muted);
    color: var(--text-muted);
  }

  select {
    min-height: 1.5rem;
    margin-left: auto;
    padding-block: 0;
    color: var(--text);
  }
</style>
