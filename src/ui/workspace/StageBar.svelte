<script lang="ts">
  import Footprints from '@lucide/svelte/icons/footprints';
  import ExportMenu from '../export/ExportMenu.svelte';
  import { KIND_TITLES, OVERVIEW } from '../state/chart-list';
  import type { LiveLink } from '../live/live-link.svelte';
  import { exportableOf } from './exportable';
  import { PANE_NAMES, PANES } from './panes';
  import type { PaneName, Workspace } from '../state/workspace.svelte';

  const { workspace, pane, live }: { workspace: Workspace; pane?: PaneName; live: LiveLink } = $props();
  const charts = $derived(workspace.charts);
  const kinds = $derived(
    Object.entries(KIND_TITLES).filter(([kind]) => charts.all.some((chart) => chart.kind === kind)),
  );
</script>

<div class="bar">
  {#if charts.all.length > 1}
    <select class="field" aria-label="Diagram" bind:value={workspace.charts.key}>
      {#if charts.overview.length > 0}<option value={OVERVIEW}>
          All {charts.overview.length} objects
        </option>{/if}
      {#each kinds as [kind, title] (kind)}
        <optgroup label={title}>
          {#each charts.all.filter((chart) => chart.kind === kind) as chart (chart.key)}
            <option value={chart.key}>{chart.title}</option>
          {/each}
        </optgroup>
      {/each}
    </select>
  {:else}
    <h2>{charts.all.at(0)?.title ?? workspace.project.files[0].name}</h2>
  {/if}
  {#if workspace.playback.trace && charts.all.length > 1 && charts.key !== OVERVIEW}
    <label title="Turn to the diagram in which each step happens">
      <input type="checkbox" bind:checked={workspace.charts.following} />Follow
    </label>
  {/if}
  {#if workspace.model}
    <button class="button quiet" title="Run the model by hand" onclick={() => workspace.simulator.start()}>
      <Footprints size={15} />Simulate
    </button>
  {/if}
  <div class="panes" role="group" aria-label="Views">
    {#each PANE_NAMES.filter((name) => PANES[name].available(workspace)) as name (name)}
      <button
        aria-pressed={pane === name}
        title={PANES[name].hint}
        onclick={() => (workspace.pane = pane === name ? undefined : name)}
      >
        {PANES[name].label}
      </button>
    {/each}
  </div>
  <ExportMenu exportable={() => exportableOf(workspace, live)} />
</div>

<style>
  .bar {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-1) var(--space-2);
    min-height: 2.75rem;
    padding: 0.3125rem var(--space-3) 0.3125rem var(--space-4);
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }

  select,
  h2 {
    max-width: min(12rem, 34vw);
    overflow: hidden;
    font-size: var(--text-sm);
    font-weight: 550;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  label {
    display: flex;
    align-items: center;
    color: var(--text-muted);
    font-size: var(--text-xs);
  }

  .panes {
    display: flex;
    max-width: 100%;
    margin-left: auto;
    padding: 2px;
    overflow-x: auto;
    border-radius: 8px;
    background: var(--surface-muted);
  }

  .panes button {
    height: 1.75rem;
    padding: 0 0.625rem;
    border-radius: var(--radius-sm);
    color: var(--text-muted);
    font-size: var(--text-xs);
    font-weight: 550;
  }

  .panes button:hover {
    color: var(--text);
  }

  .panes button[aria-pressed='true'] {
    background: var(--surface);
    box-shadow: 0 0 0 1px var(--border-strong);
    color: var(--text);
  }

  @media (width <= 860px) {
    .bar {
      justify-content: space-between;
      padding-inline: var(--space-2);
    }

    .panes {
      flex-basis: 100%;
      order: 1;
    }

    .panes button {
      flex: 1;
      padding: 0 0.3125rem;
      text-align: center;
    }
  }
</style>
