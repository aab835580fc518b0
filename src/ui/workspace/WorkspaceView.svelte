<script lang="ts">
  import type { LiveLink } from '../live/live-link.svelte';
  import LiveBar from '../live/LiveBar.svelte';
  import Player from '../player/Player.svelte';
  import ChartGrid from './ChartGrid.svelte';
  import EmbedBar from './EmbedBar.svelte';
  import ObjectStrip from './ObjectStrip.svelte';
  import Pane from './Pane.svelte';
  import { PANES } from './panes';
  import Sidebar from './Sidebar.svelte';
  import Split from './Split.svelte';
  import StageBar from './StageBar.svelte';
  import type { PaneName, Workspace } from '../state/workspace.svelte';

  const { workspace, embedded, live }: { workspace: Workspace; embedded: boolean; live: LiveLink } = $props();

  const pane = $derived.by((): PaneName | undefined => {
    const wanted = workspace.pane && PANES[workspace.pane].available(workspace) ? workspace.pane : undefined;
    // An `.smv` file has no diagram, so a pane always fills its stage.
    return workspace.model ? wanted : (wanted ?? (workspace.playback.trace ? 'table' : 'source'));
  });
</script>

<div class={['workspace', { embedded }]}>
  <main>
    {#if embedded}
      <EmbedBar {workspace} />
    {:else}
      <StageBar {workspace} {pane} {live} />
      <LiveBar {live} {workspace} />
    {/if}
    {#if workspace.charts.objects.length > 1 && workspace.charts.picked.length === 1}<ObjectStrip
        {workspace}
      />{/if}
    <div class="stage">
      {#if workspace.model}
        <Split open={pane !== undefined} below={pane !== undefined && PANES[pane].below}>
          {#snippet first()}<ChartGrid {workspace} {live} />{/snippet}
          {#snippet second()}{#if pane}<Pane {workspace} {pane} />{/if}{/snippet}
        </Split>
      {:else if pane}
        <Pane {workspace} {pane} />
      {/if}
    </div>
    {#if workspace.playback.trace}<Player {workspace} {embedded} />{/if}
  </main>
  {#if !embedded}<Sidebar {workspace} />{/if}
</div>

<style>
  .workspace {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) clamp(21rem, 28vw, 27rem);
    gap: 1px;
    min-height: 0;
    background: var(--border);
  }

  .embedded {
    grid-template-columns: minmax(0, 1fr);
  }

  main {
    display: flex;
    flex-direction: column;
    background: var(--canvas);
  }

  .stage {
    position: relative;
    flex: 1;
    min-height: 0;
  }

  @media (width <= 860px) {
    .workspace:not(.embedded) {
      grid-template: auto 1fr / minmax(0, 1fr);
    }

    .workspace:not(.embedded) .stage {
      flex: none;
      height: 55dvh;
    }
  }
</style>
