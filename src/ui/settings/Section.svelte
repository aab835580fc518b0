<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** What is set, in a few words. */
    state?: string;
    hint: string;
    open?: boolean;
    children: Snippet;
  }
  let { title, state, hint, open = $bindable(false), children }: Props = $props();
</script>

<details bind:open>
  <summary><ChevronRight size={16} /><strong>{title}</strong><span class="muted">{state}</span></summary>
  {#if open}
    <div class="body">
      <p class="muted">{hint}</p>
      {@render children()}
    </div>
  {/if}
</details>

<style>
  details {
    border-bottom: 1px solid var(--border);
  }

  summary {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    padding: var(--space-3) var(--space-4) var(--space-3) var(--space-3);
    font-size: var(--text-sm);
  }

  summary:hover {
    background: var(--surface-muted);
  }

  summary :global(svg) {
    color: var(--text-muted);
  }

  [open] > summary :global(svg) {
    rotate: 90deg;
  }

  strong {
    flex: 1;
    font-weight: 600;
  }

  span,
  p {
    font-size: var(--text-xs);
  }

  .body {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-2);
    padding: 0 var(--space-4) var(--space-4) 2.25rem;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  /* The rows of every section. */
  .body :global(.entry) {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    min-height: 1.625rem;
  }

  .body :global(.entry > span:first-of-type) {
    flex: 1;
  }

  .body :global(.entry input[type='number']) {
    width: 5.5rem;
  }

  .body :global(input[type='checkbox']) {
    flex: none;
    margin: 0;
  }
</style>
