<script lang="ts">
  import Queue from './Queue.svelte';
  import type { Workspace } from '../state/workspace.svelte';

  const { workspace }: { workspace: Workspace } = $props();
  const { charts, playback } = $derived(workspace);
  const MAX_OBJECTS = 60;
</script>

<ul class="plain-list" aria-label="Objects">
  {#each charts.objects.slice(0, MAX_OBJECTS) as { key, title, object } (key)}
    {const snapshot = $derived(playback.current?.objects.find(({ name }) => name === object))}
    {const states = $derived(snapshot?.active.flatMap(({ name, atomic }) => (atomic ? name : [])).join(', '))}
    {const shown = $derived(charts.shown.some((chart) => chart.object === object))}
    <li
      class={{ shown, tracing: playback.trace }}
      {@attach (card) => (shown ? card.parentElement?.scrollTo({ left: card.offsetLeft - 400 }) : undefined)}
    >
      <button aria-pressed={shown} title={states} onclick={() => (charts.key = key)}>
        <strong>{title}</strong>
        {#if playback.trace}<span>{states || '–'}</span>{/if}
      </button>
      <Queue {snapshot} />
    </li>
  {/each}
</ul>

<style>
  ul {
    position: relative;
    display: flex;
    flex: none;
    gap: var(--space-1);
    padding: var(--space-2) var(--space-2) 0;
    overflow-x: auto;
  }

  li {
    position: relative;
    flex: 1 0 auto;
    min-width: 5.5rem;
    max-width: 14rem;
    padding: var(--space-1) var(--space-2);
    border: 1px solid var(--border);
    border-radius: var(--radius-sm);
    background: var(--surface);
    font-size: var(--text-xs);
  }

  /* Room for a queue, so that the diagram keeps still when one fills. */
  .tracing {
    height: 4.125rem;
  }

  .shown,
  li:hover {
    border-color: var(--accent);
  }

  .shown strong {
    color: var(--accent);
  }

  button {
    display: grid;
    width: 100%;
    min-height: 1.5rem;
    align-items: center;
  }

  button::after {
    position: absolute;
    inset: 0;
    content: '';
  }

  button > * {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  strong {
    font-weight: 600;
  }

  span {
    color: var(--text-muted);
  }
</style>
