<script lang="ts">
  import type { LiveLink } from '../live/live-link.svelte';
  import ChartView from './ChartView.svelte';
  import { bestColumns } from './chart-list';
  import type { Workspace } from './workspace.svelte';

  const { workspace, live }: { workspace: Workspace; live: LiveLink } = $props();
  let width = $state(1);
  let height = $state(1);

  const charts = $derived(workspace.charts.shown);
  const columns = $derived(
    bestColumns(
      charts.map(({ behaviour }) => workspace.charts.drawn.get(behaviour) ?? { width: 1, height: 1 }),
      { width, height },
    ),
  );
</script>

<div class="grid" bind:clientWidth={width} bind:clientHeight={height}>
  {#each charts as chart (chart.key)}
    <div
      class="cell"
      style:flex-basis="{100 / columns}%"
      style:height="{100 / Math.ceil(charts.length / columns)}%"
    >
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
