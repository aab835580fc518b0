<svelte:options namespace="svg" />

<script lang="ts">
  import type { Link } from '../../diagram/diagram';
  import { along, lengthOf, segmentsOf } from '../../diagram/geometry';
  import { linkStrokes } from '../../diagram/outline';
  import type { Highlights } from './highlights';
  import Lettering from './Lettering.svelte';

  let {
    link,
    highlights,
    tokens = false,
    lettered = true,
  }: { link: Link; highlights: Highlights; tokens?: boolean; lettered?: boolean } = $props();
  const strokes = $derived(linkStrokes(link));
  const active = $derived(highlights.isActive(link.id));
  const mark = $derived(highlights.markOf(link.id));
</script>

<g
  class="element link"
  data-element={link.id}
  data-active={active || undefined}
  data-fired={highlights.isFired(link.id) || undefined}
  data-mark={mark}
>
  <title>{link.description}{mark === 'never-fires' ? ' (never happens)' : ''}</title>
  {#each strokes as { role, path }, index (index)}<path class={role} d={path} />{/each}
  {#if highlights.isSelected(link.id)}<path class="halo" d={strokes[0].path} />{/if}
  {#if lettered}<path class="reach" d={strokes[0].path} />
    {#if link.label}<Lettering block={link.label} {highlights} />{/if}{/if}
  {#if tokens && active}
    {const { x, y } = $derived(along(segmentsOf(link.points), Math.max(0, lengthOf(link.points) - 18)).point)}
    <circle class="token" cx={x} cy={y} r="6.5" />
  {/if}
</g>
