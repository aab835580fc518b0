<svelte:options namespace="svg" />

<script lang="ts">
  import type { TextBlock } from '../../diagram/diagram';
  import { baselines } from '../../diagram/text';
  import type { Highlights } from './highlights';

  let { block, highlights }: { block: TextBlock; highlights: Highlights } = $props();
  const id = $derived(block.element);
  const lines = $derived(baselines(block));
</script>

<text
  x={lines[0]?.x}
  y={lines[0]?.y}
  class="{block.style} {block.align}"
  data-element={id}
  data-fired={(id && highlights.isFired(id)) || undefined}
  data-selected={(id && highlights.isSelected(id)) || undefined}
  data-mark={id && highlights.markOf(id)}
>
  {#if block.full}<title>{block.full}</title>{/if}
  {#each lines as { text, x, y }, line (line)}<tspan {x} {y}>{text}</tspan>{/each}
</text>
