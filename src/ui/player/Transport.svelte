<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import StepBack from '@lucide/svelte/icons/chevron-left';
  import StepForward from '@lucide/svelte/icons/chevron-right';
  import { SPEEDS, type Playback } from '../state/playback.svelte';

  const { playback, deciding }: { playback: Playback; deciding?: number } = $props();
  const MAX_TICKS = 60;

  const { step, last, playing } = $derived(playback);
  const loopStart = $derived(playback.trace?.loopStart);
  const at = (position: number): string => `${(100 * position) / Math.max(last, 1)}%`;
</script>

<div class="transport">
  <div class="buttons">
    <button
      class="button icon"
      aria-label="Previous step"
      title="Previous step (←)"
      disabled={step === 0}
      onclick={() => playback.goTo(step - 1)}
    >
      <StepBack size={18} />
    </button>
    <button
      class="button primary play"
      disabled={last === 0}
      onclick={() => (playing ? playback.pause() : playback.play())}
    >
      {#if playing}<Pause size={13} fill="currentColor" />Pause{:else}<Play
          size={13}
          fill="currentColor"
        />Play{/if}
    </button>
    <button
      class="button icon"
      aria-label="Next step"
      title="Next step (→)"
      disabled={step === last}
      onclick={() => playback.goTo(step + 1)}
    >
      <StepForward size={18} />
    </button>
  </div>
  <div class="scrubber">
    <div class="track" aria-hidden="true">
      {#if loopStart !== undefined}<span class="loop" style:left={at(loopStart)}><b>loop</b></span>{/if}
      <span class="done" style:width={at(step)}></span>
      {#if last <= MAX_TICKS}
        {#each Array(last + 1).keys() as tick (tick)}<i class={{ passed: tick <= step }} style:left={at(tick)}
          ></i>{/each}
      {/if}
      {#if deciding !== undefined}<i class="deciding" style:left={at(deciding)}></i>{/if}
    </div>
    <input
      type="range"
      aria-label="Step"
      min="0"
      max={last}
      value={step}
      oninput={(event) => playback.goTo(event.currentTarget.valueAsNumber)}
    />
  </div>
  <span class="position">Step {step} of {last}</span>
  <select class="field" aria-label="Speed" bind:value={playback.speed}>
    {#each SPEEDS as speed (speed)}<option value={speed}>{speed}×</option>{/each}
  </select>
</div>

<style>
  .transport {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-2) var(--space-4);
  }

  .buttons {
    display: flex;
    gap: var(--space-1);
  }

  .play {
    width: 5rem;
  }

  .scrubber {
    --thumb: 1rem;
    position: relative;
    flex: 1 1 8rem;
    height: 2rem;
  }

  .track {
    position: absolute;
    inset: calc(50% - 2px) calc(var(--thumb) / 2);
    border-radius: 2px;
    background: var(--border);
  }

  .track > * {
    position: absolute;
  }

  .done {
    height: 100%;
    background: var(--accent);
  }

  i {
    top: 50%;
    width: 8px;
    height: 8px;
    border-radius: 50%;
    background: var(--border-strong);
    translate: -50% -50%;
  }

  .passed {
    background: var(--accent);
  }

  .deciding {
    width: 11px;
    height: 11px;
    border-radius: 2px;
    background: var(--fails);
    rotate: 45deg;
  }

  /* An arc from the last step back to where the loop starts. */
  .loop {
    right: 0;
    bottom: 2px;
    height: 15px;
    border: 1.5px solid var(--caution);
    border-bottom: 0;
    border-radius: 8px 8px 0 0;
  }

  .loop b {
    position: absolute;
    top: -0.5rem;
    left: 50%;
    padding: 0 var(--space-1);
    background: var(--surface);
    color: var(--caution);
    font-size: 0.6875rem;
    font-weight: 600;
    line-height: 0.875rem;
    translate: -50%;
  }

  input {
    position: relative;
    width: 100%;
    height: 100%;
    margin: 0;
    border-radius: var(--radius-sm);
    appearance: none;
    background: none;
    cursor: pointer;
  }

  input::-webkit-slider-thumb {
    width: var(--thumb);
    height: var(--thumb);
    border: 4px solid var(--accent);
    border-radius: 50%;
    appearance: none;
    background: var(--surface);
  }

  input::-moz-range-thumb {
    box-sizing: border-box;
    width: var(--thumb);
    height: var(--thumb);
    border: 4px solid var(--accent);
    border-radius: 50%;
    background: var(--surface);
  }

  .position {
    min-width: 5.25rem;
    color: var(--text-muted);
    font-size: var(--text-xs);
    font-variant-numeric: tabular-nums;
    text-align: right;
    white-space: nowrap;
  }

  select {
    min-height: 1.75rem;
    padding: 0 var(--space-1);
    font-size: var(--text-xs);
  }

  @media (width <= 560px) {
    .transport {
      column-gap: var(--space-2);
    }

    .scrubber {
      flex-basis: 100%;
      order: 1;
    }

    .position {
      margin-left: auto;
      min-width: 0;
    }
  }
</style>
