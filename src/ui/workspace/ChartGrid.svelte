<script lang="ts">
  import type { LiveLink } from '../live/live-link.svelte';
  import ChartView from './ChartView.svelte';
  import { tile } from './tiling';
  import type { Workspace } from '../state/workspace.svelte';

  const { workspace, live }: { workspace: Workspace; live: LiveLink } = $props();
  const NOT_DRAWN_YET = { width: 400, height: 300 };
  let width = $state(1000);
  let height = $state(700);

  const charts = $derived(workspace.charts.shown);
  const shares = $derived(
    tile(
      charts.map(({ behaviour }) => workspace.charts.drawn.get(behaviour) ?? NOT_DRAWN_YET),
      { width, height },
    ),
  );
</script>

<div class="grid" bind:clientWidth={width} bind:clientHeight={height}>
  {#each charts as chart, at (chart.key)}
    <!-- A hair under its share, so that rounding never pushes a tile into the next row. -->
    <div class="cell" style:flex-basis="{99.9 * shares[at].width}%" style:height="{100 * shares[at].height}%">
      <ChartView {workspace} {chart} {live} tiled={charts.length > 1} />
    </div>
  {/each}
</div>

<style>
  .grid {
    position: absolute;
    inset: 0 -1px -1px 0;
    display: flex;
    flex-wrap: wrap;
    overflow: hidden;
  }

  .cell {
    flex-grow: 1;
    min-width: 0;
    border: solid var(--border);
    border-width: 0 1px 1px 0;
  }
</style>
