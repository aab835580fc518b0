<svelte:options namespace="svg" />

<script lang="ts">
  import { onMount } from 'svelte';
  import { sineInOut } from 'svelte/easing';
  import { Tween } from 'svelte/motion';
  import { along, lengthOf, segmentsOf } from '../../diagram/geometry';
  import type { Journey } from './journeys';

  let { journeys, duration }: { journeys: Journey[]; duration: number } = $props();
  const progress = new Tween(0);
  onMount(() => void progress.set(1, { duration, easing: sineInOut }));
</script>

{#each journeys as { points, from, to }, index (index)}
  {#if progress.current >= from && progress.current < to}
    {const { x, y } = $derived(
      along(segmentsOf(points), (lengthOf(points) * (progress.current - from)) / (to - from)).point,
    )}
    <circle class="token moving" data-marker cx={x} cy={y} r="6.5" />
  {/if}
{/each}
