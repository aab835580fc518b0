<svelte:options namespace="svg" />

<script lang="ts">
  import { untrack } from 'svelte';
  import type { Diagram } from '../../diagram/diagram';
  import { overlaps } from '../../diagram/geometry';
  import type { Box } from '../../model/element';
  import type { Camera } from './camera.svelte';
  import { linkExtent } from './diagram-index';
  import DrawnLink from './DrawnLink.svelte';
  import DrawnShape from './DrawnShape.svelte';
  import type { Highlights } from './highlights';

  interface Props {
    diagram: Diagram;
    highlights: Highlights;
    camera: Camera;
    foldable: boolean;
  }

  type Batch = Pick<Diagram, 'shapes' | 'links'> & { of: Diagram };

  let { diagram, highlights, camera, foldable }: Props = $props();

  /** A picture with more elements is drawn a batch at a time, and lettered only where it can be read. */
  const SMALL = 250;
  const BATCH = 100;
  const LEAST_LETTERED_SCALE = 0.4;
  /** The lettered area moves in steps of this size, so that most of a drag changes nothing. */
  const TILE = 200;

  const total = $derived(diagram.shapes.length + diagram.links.length);
  const tokens = $derived(diagram.kind === 'activity');

  function batchesOf(of: Diagram, size: number): Batch[] {
    return Array.from({ length: Math.ceil(total / size) }, (_, index) => {
      const [from, to] = [index, index + 1].map((at) => Math.max(0, at * size - of.shapes.length));
      return {
        of,
        shapes: of.shapes.slice(index * size, (index + 1) * size),
        links: of.links.slice(from, to),
      };
    });
  }

  // The last picture is hidden at once, and taken down in batches as well.
  let batches = $state.raw<Batch[]>([]);
  $effect.pre(() => {
    const fresh = batchesOf(diagram, total <= SMALL ? SMALL : BATCH);
    const stale = untrack(() => [...batches]);
    let frame = 0;
    const advance = (count: number): void => {
      stale.pop();
      batches = [...stale, ...fresh.slice(0, count)];
      if (count < fresh.length || stale.length > 0) frame = requestAnimationFrame(() => advance(count + 1));
    };
    advance(1);
    return () => cancelAnimationFrame(frame);
  });

  const tiles = (length: number): number => Math.floor(length / TILE) * TILE;
  const legible = $derived(camera.transform.k >= LEAST_LETTERED_SCALE);
  const x = $derived(tiles(camera.view.x));
  const y = $derived(tiles(camera.view.y));
  const width = $derived(tiles(camera.view.width) + 2 * TILE);
  const height = $derived(tiles(camera.view.height) + 2 * TILE);
  const isLettered = ({ of }: Batch, box: Box): boolean =>
    of.shapes.length + of.links.length <= 2 * SMALL || (legible && overlaps(box, { x, y, width, height }));
</script>

{#each batches as batch (batch)}
  <g display={batch.of === diagram ? undefined : 'none'}>
    {#each batch.shapes as shape (shape)}
      <DrawnShape {shape} {highlights} {foldable} {tokens} lettered={isLettered(batch, shape.box)} />
    {/each}
    {#each batch.links as link (link)}
      {const box = $derived(linkExtent(link))}
      <DrawnLink {link} {highlights} {tokens} lettered={isLettered(batch, box)} />
    {/each}
  </g>
{/each}
