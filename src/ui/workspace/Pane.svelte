<script lang="ts">
  import TablePane from '../player/TablePane.svelte';
  import TruthTable from '../player/TruthTable.svelte';
  import DiagramText from '../views/DiagramText.svelte';
  import RunSequence from '../views/RunSequence.svelte';
  import TraceText from '../views/TraceText.svelte';
  import { PANES } from './panes';
  import type { PaneName, Workspace } from '../state/workspace.svelte';

  const { workspace, pane }: { workspace: Workspace; pane: PaneName } = $props();
  const { charts, playback } = $derived(workspace);
  const { trace, step } = $derived(playback);
  const onstep = (wanted: number): void => playback.goTo(wanted);
</script>

<section aria-label={PANES[pane].label}>
  {#if pane === 'source'}
    {#await import('../code/SourcePane.svelte') then { default: SourcePane }}<SourcePane
        {workspace}
      />{/await}
  {:else if pane === 'promela' || pane === 'smv'}
    {#await import('../code/TranslationPane.svelte') then { default: TranslationPane }}
      {#key pane}<TranslationPane {workspace} language={pane} />{/key}
    {/await}
  {:else if pane === 'text'}
    {#each charts.shown as { key, behaviour, object } (key)}
      {const diagram = $derived(charts.drawn.get(behaviour))}
      {const snapshot = $derived(playback.current?.objects.find(({ name }) => name === object))}
      {#if diagram}
        <div class="part">
          <DiagramText {diagram} active={snapshot?.active.map(({ element }) => element)} />
        </div>
      {/if}
    {/each}
    {#if trace}<div class="part"><TraceText {trace} {step} {onstep} /></div>{/if}
  {:else if trace && pane === 'sequence'}
    <RunSequence {trace} {step} {onstep} />
  {:else if trace && pane === 'table'}
    <TablePane {workspace} {trace} />
  {:else if trace && workspace.result?.truth}
    <TruthTable rows={workspace.result.truth} {trace} {step} {onstep} />
  {/if}
</section>

<style>
  section {
    position: absolute;
    inset: 0;
    display: flex;
    flex-direction: column;
    overflow: auto;
    background: var(--surface);
  }

  .part {
    flex: 1 0 12rem;
    min-height: 0;
  }

  .part + .part {
    border-top: 1px solid var(--border);
  }
</style>
