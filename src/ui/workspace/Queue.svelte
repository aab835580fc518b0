<script lang="ts">
  import Inbox from '@lucide/svelte/icons/inbox';
  import type { ObjectSnapshot } from '../../index';

  const { snapshot }: { snapshot?: ObjectSnapshot } = $props();
</script>

{#if snapshot?.queue.length}
  <ol
    class="plain-list"
    aria-label="Queue of {snapshot.name}"
    title="Waiting in the queue: {snapshot.queue.join(', ')}"
  >
    {#each snapshot.queue as entry, at (at)}<li>
        {#if at === 0}<Inbox size={11} />{/if}{entry}
      </li>{/each}
  </ol>
{/if}

<style>
  ol {
    display: flex;
    gap: 2px;
    min-width: 0;
  }

  li {
    padding: 0 0.375rem;
    overflow: hidden;
    border-radius: 4px;
    background: var(--caution-soft);
    color: var(--caution);
    font-size: 0.6875rem;
    font-weight: 500;
    line-height: 1.125rem;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  li :global(svg) {
    margin-right: 3px;
    vertical-align: -1px;
  }
</style>
