<svelte:options namespace="svg" />

<script lang="ts">
  import type { Shape } from '../../diagram/diagram';
  import { shapeStrokes } from '../../diagram/outline';
  import type { Highlights } from './highlights';
  import Lettering from './Lettering.svelte';

  interface Props {
    shape: Shape;
    highlights: Highlights;
    foldable?: boolean;
    /** An active shape holds a token, as in an activity. */
    tokens?: boolean;
    lettered?: boolean;
  }

  let { shape, highlights, foldable = false, tokens = false, lettered = true }: Props = $props();
  const strokes = $derived(shapeStrokes(shape));
  const active = $derived(highlights.isActive(shape.id));
  const mark = $derived(highlights.markOf(shape.id));
  const { x, y, width } = $derived(shape.box);
  const unlettered = $derived(shape.texts.length === 0 ? shape.name : '');
  const tooltip = $derived(mark === 'unreachable' ? `${shape.name} is never reached` : unlettered);
</script>

<g
  class={[
    'element shape',
    shape.kind,
    { container: shape.container, inset: shape.inset, outlined: shape.outlined },
  ]}
  data-element={shape.id}
  data-state={shape.place ? shape.name : undefined}
  data-active={active || undefined}
  data-mark={mark}
  data-folded={shape.fold === 'folded' || undefined}
>
  {#if tooltip}<title>{tooltip}</title>{/if}
  {#if highlights.isSelected(shape.id)}
    <path class="halo" d={(strokes.find(({ role }) => role === 'body') ?? strokes[0]).path} />
  {/if}
  {#each strokes as { role, path }, index (index)}<path class={role} d={path} />{/each}
  {#each lettered ? shape.texts : [] as block, index (index)}<Lettering {block} {highlights} />{/each}
  {#if shape.fold && foldable && lettered}
    {const middle = $derived((shape.texts[0]?.box.y ?? y + 7) + 8.5)}
    {const left = $derived((shape.texts[0]?.box.x ?? x + 30) - 22)}
    <g class="fold" data-fold={shape.id} transform="translate({left} {middle - 10})">
      <title>{shape.fold === 'folded' ? 'Unfold' : 'Fold'} {shape.name}</title>
      <rect width="20" height="20" rx="5" />
      <path d={shape.fold === 'folded' ? 'M8 6l4 4-4 4' : 'M6 8l4 4 4-4'} />
    </g>
  {/if}
  {#if tokens && active && shape.texts.length > 0 && shape.place}
    <circle class="token" cx={x + width - 8} cy={y + 1} r="6.5" />
  {/if}
</g>
