<script lang="ts">
  import type { NextStep } from '../../index';
  import type { Workspace } from '../state/workspace.svelte';

  const { workspace }: { workspace: Workspace } = $props();
  const { simulator, playback } = $derived(workspace);

  let options = $state.raw<NextStep[]>();
  let stale = $state(false);
  $effect(() => {
    let current = true;
    stale = true;
    void simulator.optionsAt(playback.step).then((next) => {
      if (current) [options, stale] = [next, false];
    });
    return () => (current = false);
  });

  function point(option?: NextStep): void {
    workspace.selectedElement = option?.elements.at(0);
  }
</script>

<div role="group" aria-labelledby="next-moves" aria-busy={stale}>
  <h3 id="next-moves" class="eyebrow">What happens next?</h3>

  {#if options?.length === 0}<p class="muted">
      Nothing can happen here. Go back a step to choose differently.
    </p>{/if}
  <ul class="plain-list">
    {#each options ?? [] as option, at (at)}
      <li>
        <button
          class="button small"
          aria-disabled={stale}
          title={option.assumptions.join(' ') || undefined}
          onclick={() => !stale && (point(), simulator.follow(option.run))}
          onpointerenter={() => point(option)}
          onpointerleave={() => point()}
        >
          {option.cause === 'start' ? 'Start otherwise: ' : ''}{option.summary}{option.assumptions.length > 0
            ? ' (assumed)'
            : ''}
        </button>
      </li>
    {/each}
  </ul>
</div>

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-1);
    margin-top: var(--space-1);
  }

  .button:hover {
    border-color: var(--accent);
  }
</style>
