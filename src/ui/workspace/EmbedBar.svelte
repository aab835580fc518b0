<script lang="ts">
  import { untrack } from 'svelte';
  import { headline, qualifiedVerdict, type Result } from '../../index';
  import VerdictSign from '../results/VerdictSign.svelte';
  import type { Workspace } from '../state/workspace.svelte';

  const { workspace }: { workspace: Workspace } = $props();
  /** The result that the link chose, where it has no trace. */
  let result = $state.raw<Result>();
  const name = $derived(workspace.project.properties.find(({ text }) => text === result?.subject)?.name);

  // An embedded page has no list of results, so with no trace to play its player runs the simulator.
  $effect(() => {
    const waiting =
      workspace.resuming || (workspace.chosen !== undefined && !workspace.result && workspace.checks.busy);
    if (waiting || workspace.playback.trace) return;
    untrack(() => {
      result ??= workspace.result;
      void workspace.simulator.start();
    });
  });
</script>

<h1 class="visually-hidden">{workspace.project.name}</h1>
{#if result}
  <p data-verdict={result.verdict}>
    <VerdictSign standing={qualifiedVerdict(result)} />
    <strong>{name || headline(result)}</strong>
    <span class="muted">{qualifiedVerdict(result)}</span>
  </p>
{/if}

<style>
  p {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    padding: var(--space-2) var(--space-4);
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }
</style>
