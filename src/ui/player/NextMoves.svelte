<script lang="ts">
  import { durationText, type NextStep, type Simulation } from '../../index';
  import type { Workspace } from '../state/workspace.svelte';
  import WaitField from './WaitField.svelte';

  const { workspace }: { workspace: Workspace } = $props();
  const { simulator, playback } = $derived(workspace);

  let options = $state.raw<NextStep[]>();
  let time = $state.raw<Simulation['time']>();
  let stale = $state(false);
  $effect(() => {
    let current = true;
    stale = true;
    void simulator.optionsAt(playback.step).then((found) => {
      if (current) [options, time, stale] = [found.next, found.time, false];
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
          {option.wait ? `In ${durationText(option.wait)}: ` : ''}{option.cause === 'start'
            ? 'Start otherwise: '
            : ''}{option.summary}{option.assumptions.length > 0 ? ' (assumed)' : ''}
        </button>
      </li>
    {/each}
    {#if time}
      {const { now } = $derived(time)}
      <li>
        <WaitField {time} onwait={(wait) => !stale && simulator.waitUntil(playback.step, now + wait)} />
      </li>
    {/if}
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
