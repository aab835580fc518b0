<script lang="ts">
  import type { Workspace } from '../state/workspace.svelte';

  const { workspace }: { workspace: Workspace } = $props();
  const problem = $derived(workspace.drafts.problems.at(0));
</script>

{#if problem}
  <div role="status">
    <p>Your edit cannot be read yet. The diagram and these verdicts are for older text.</p>
    <button class="button small" onclick={() => (workspace.locate(problem), (workspace.pane = 'source'))}>
      Show the error
    </button>
    <button class="button small" onclick={() => workspace.replace({ draft: undefined }, 'cut')}>
      Discard the edit
    </button>
  </div>
{/if}

<style>
  div {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    gap: var(--space-2);
    padding: var(--space-3) var(--space-4);
    border-top: 1px solid var(--border);
    background: var(--caution-soft);
    color: var(--caution);
    font-size: var(--text-sm);
  }

  p {
    flex-basis: 100%;
  }
</style>
