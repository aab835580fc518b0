<script lang="ts">
  import type { Snippet } from 'svelte';
  import { MediaQuery } from 'svelte/reactivity';

  interface Props {
    /** Whether the second part shows. */
    open: boolean;
    below?: boolean;
    first: Snippet;
    second: Snippet;
  }
  const { open, below, first, second }: Props = $props();
  const [MIN, MAX, NUDGE] = [10, 90, 5];
  const narrow = new MediaQuery('width <= 860px');

  let frame: HTMLElement;
  let percent = $state(50);
  const stacked = $derived(below || narrow.current);

  function resize(wanted: number): void {
    percent = Math.round(Math.min(Math.max(wanted, MIN), MAX));
  }

  function drag(event: PointerEvent & { currentTarget: HTMLElement }): void {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { x, y, width, height } = frame.getBoundingClientRect();
    resize(100 * (stacked ? (event.clientY - y) / height : (event.clientX - x) / width));
  }

  function nudge(event: KeyboardEvent): void {
    const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    resize(percent + direction * NUDGE);
  }
</script>

<div class={['split', { stacked }]} bind:this={frame}>
  <div class="part" style:flex="{open ? percent : 100} 1 0">{@render first()}</div>
  {#if open}
    <!-- A separator that can be moved is a widget, which the compiler does not know. -->
    <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
    <div
      class="handle"
      role="separator"
      tabindex="0"
      aria-label="Size of the diagram"
      aria-orientation={stacked ? 'horizontal' : 'vertical'}
      aria-valuenow={percent}
      aria-valuemin={MIN}
      aria-valuemax={MAX}
      onpointerdown={(event) => (
        event.preventDefault(),
        event.currentTarget.setPointerCapture(event.pointerId)
      )}
      onpointermove={drag}
      onkeydown={nudge}
    ></div>
    <div class="part" style:flex="{100 - percent} 1 0">{@render second()}</div>
  {/if}
</div>

<style>
  .split {
    display: flex;
    height: 100%;
    overflow: clip;
  }

  .stacked {
    flex-direction: column;
  }

  .part {
    position: relative;
    min-width: 0;
    min-height: 0;
    overflow: clip;
  }

  .handle {
    position: relative;
    z-index: 2;
    flex: 0 0 1px;
    background: var(--border);
    cursor: col-resize;
    touch-action: none;
  }

  .stacked .handle {
    cursor: row-resize;
  }

  .handle::after {
    position: absolute;
    inset: -4px;
    content: '';
  }

  .handle:hover {
    outline: 1px solid var(--accent);
  }
</style>
