<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Result } from '../../index';
  import type { Workspace } from '../state/workspace.svelte';
  import { engines } from '../state/engines.svelte';
  import { ENGINE_TITLES } from '../../export/wording';
  import Intention from './Intention.svelte';
  import RestsOn from './RestsOn.svelte';

  const { workspace, result, actions }: { workspace: Workspace; result: Result; actions?: Snippet } =
    $props();

  const confirmation = $derived(workspace.checks.confirmations.get(result.id));
  const second = $derived(engines.secondOpinion(result, workspace.source, confirmation?.engine));
</script>

<div class="detail">
  {#if !result.trace}
    {#each result.explanation ?? [] as sentence, at (at)}<p>{sentence}</p>{/each}
  {/if}
  {#if result.assumptions.length > 0}<RestsOn {workspace} {result} />{/if}
  {#if result.verdict !== 'unknown'}
    <p class="muted">
      Engine: {ENGINE_TITLES[result.engine]}.
      {#if confirmation}
        <span class={confirmation.state} role={confirmation.state === 'disagrees' ? 'alert' : 'status'}>
          {#if 'reason' in confirmation}
            {confirmation.reason}
          {:else if confirmation.state === 'agrees'}
            {ENGINE_TITLES[confirmation.engine]} agrees.
          {:else}
            Asking {ENGINE_TITLES[confirmation.engine]}…
          {/if}
        </span>
      {/if}
    </p>
  {/if}
  <div class="actions">
    {#if result.verdict === 'unknown'}
      <button class="button small" onclick={() => workspace.checks.restart()}>Check again</button>
    {:else if second}
      <button
        class="button small"
        title="Ask {ENGINE_TITLES[second]} the same question"
        disabled={confirmation?.state === 'waiting'}
        onclick={() => workspace.checks.confirm(result, second)}
      >
        Confirm with another engine
      </button>
    {/if}
    {#if result.position}
      <button class="button quiet small" onclick={() => workspace.locate({ position: result.position })}>
        Go to line {result.position.line}
      </button>
    {/if}
    {@render actions?.()}
    <Intention {workspace} result={workspace.judged.get(result.id) ?? result} />
  </div>
</div>

<style>
  .detail {
    display: grid;
    gap: var(--space-2);
    padding: 0 var(--space-2) 0.625rem 2.25rem;
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }

  .agrees {
    color: var(--holds);
    font-weight: 600;
  }

  .disagrees {
    color: var(--fails);
    font-weight: 600;
  }

  .actions {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-1);
  }
</style>
