<script lang="ts">
  import type { Trace } from '../../index';
  import { narrateStep } from './narration';

  let { trace, step, onstep }: { trace: Trace; step: number; onstep: (step: number) => void } = $props();

  // Pages, since a screen reader loses its place in a list that changes as it scrolls.
  const PAGE = 50;
  const first = $derived(step - (step % PAGE));
  const count = $derived(Math.min(PAGE, trace.steps.length - first));
  let list = $state<HTMLElement>();

  $effect(() => {
    const row = list?.children[step - first];
    if (!list || !(row instanceof HTMLElement)) return;
    const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(row.offsetTop, Math.max(list.scrollTop, lowest));
  });
</script>

<section aria-label="The trace in words">
  <ol start={first} bind:this={list}>
    {#each Array(count).keys() as offset (first + offset)}
      {const index = $derived(first + offset)}
      {const [opening, ...rest] = $derived(narrateStep(trace, index))}
      <li>
        <button
          type="button"
          aria-current={index === step ? 'step' : undefined}
          data-step={index}
          onclick={() => onstep(index)}
        >
          <span class="number">Step {index}</span>
          <span>{opening} <span class="muted">{rest.join(' ')}</span></span>
        </button>
      </li>
    {/each}
  </ol>
  {#if trace.steps.length > PAGE}
    <footer>
      <button type="button" class="button small" disabled={first === 0} onclick={() => onstep(first - 1)}>
        Earlier steps
      </button>
      <span class="muted">Steps {first} to {first + count - 1} of {trace.steps.length - 1}</span>
      <button
        type="button"
        class="button small"
        disabled={first + count === trace.steps.length}
        onclick={() => onstep(first + count)}
      >
        Later steps
      </button>
    </footer>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    height: 100%;
    background: var(--surface);
    font-size: var(--text-sm);
  }

  ol {
    position: relative;
    flex: 1;
    min-height: 0;
    padding: 0;
    overflow: auto;
    list-style: none;
  }

  li button {
    display: grid;
    width: 100%;
    padding: 5px var(--space-3);
    grid-template-columns: 5rem 1fr;
    overflow-wrap: anywhere;
  }

  li button:hover {
    background: var(--surface-muted);
  }

  li button[aria-current] {
    background: var(--accent-soft);
  }

  .number {
    color: var(--text-muted);
    font-variant-numeric: tabular-nums;
  }

  footer {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: var(--space-1) var(--space-3);
    border-top: 1px solid var(--border);
  }
</style>
