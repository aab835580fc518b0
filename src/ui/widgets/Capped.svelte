<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';

  interface Props {
    items: Item[];
    row: Snippet<[Item]>;
    /** How many show at first. A large model has thousands. */
    first?: number;
    nested?: boolean;
  }
  const { items, row, first = 40, nested = false }: Props = $props();
  const PAGE = 200;

  let extra = $state(0);
  const hidden = $derived(items.length - first - extra);
</script>

<ul class={['plain-list', { nested }]}>
  {#each items.slice(0, first + extra) as item, at (at)}{@render row(item)}{/each}
  {#if hidden > 0}
    <li>
      <button class="button quiet small" onclick={() => (extra += PAGE)}>
        Show {Math.min(hidden, PAGE)} more
      </button>
    </li>
  {/if}
</ul>

<style>
  .nested {
    margin: 2px 0 var(--space-1) 1rem;
    padding-left: var(--space-2);
    border-left: 1px solid var(--border);
  }
</style>
