<svelte:options namespace="svg" />

<script lang="ts">
  import type { Diagram } from '../../diagram/diagram';
  import type { Camera } from './camera.svelte';
  import DrawnLink from './DrawnLink.svelte';
  import DrawnShape from './DrawnShape.svelte';
  import type { Highlights } from './highlights';

  let {
    diagram,
    highlights,
    foldable,
  }: { diagram: Diagram; highlights: Highlights; camera: Camera; foldable: boolean } = $props();
  const tokens = $derived(diagram.kind === 'activity');
</script>

{#key diagram}
  {#each diagram.shapes as shape, index (index)}<DrawnShape {shape} {highlights} {foldable} {tokens} />{/each}
  {#each diagram.links as link, index (index)}<DrawnLink {link} {highlights} {tokens} />{/each}
{/key}
