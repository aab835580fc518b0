<script lang="ts">
  import type { Judged } from '../../project/expectations';
  import { asIntended, asUnintended, needsReason } from '../state/intentions';
  import type { Workspace } from '../state/workspace.svelte';

  const { workspace, result }: { workspace: Workspace; result: Judged } = $props();
  const { project, checks } = $derived(workspace);
  let reason = $state<string>();

  function intend(event?: SubmitEvent): void {
    event?.preventDefault();
    workspace.change(asIntended(project, result, reason?.trim() ?? ''));
    reason = undefined;
  }
</script>

{#if result.expected || result.accepted !== undefined}
  {const cause = $derived(workspace.judged.get(result.causedBy ?? ''))}
  {#if cause?.accepted === undefined}
    <button
      class="button quiet small"
      onclick={() => workspace.change(asUnintended(project, result, checks.results))}
    >
      {result.expected ? 'Expect it to hold' : 'No longer intended'}
    </button>
  {/if}
{:else if reason !== undefined}
  <form onsubmit={intend}>
    <input
      class="field"
      aria-label="Why it is intended"
      placeholder="Why it is intended"
      required
      pattern=".*\S.*"
      bind:value={reason}
      {@attach (input) => input.focus()}
    />
    <button class="button small">Accept</button>
  </form>
{:else if result.verdict === 'fails'}
  <button
    class="button quiet small"
    onclick={() => (needsReason(project, result) ? (reason = '') : intend())}
  >
    This is intended
  </button>
{/if}

<style>
  form {
    display: flex;
    flex-basis: 100%;
    align-items: center;
    gap: var(--space-1);
  }

  input {
    flex: 1;
    width: 0;
  }
</style>
