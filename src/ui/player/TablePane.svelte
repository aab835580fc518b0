<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Trace } from '../../index';
  import StepTable from '../views/StepTable.svelte';
  import type { Workspace } from '../state/workspace.svelte';

  const { workspace, trace }: { workspace: Workspace; trace: Trace } = $props();
  let text = $state('');
  const { model, watches } = $derived(workspace);

  $effect(() => {
    if (model) void watches.evaluate(workspace.opened, trace);
  });

  function add(event: SubmitEvent): void {
    event.preventDefault();
    if (text.trim() && !watches.expressions.includes(text.trim()))
      watches.expressions = [...watches.expressions, text.trim()];
    text = '';
  }
</script>

<div class="table">
  <StepTable
    {trace}
    step={workspace.playback.step}
    onstep={(step) => workspace.playback.goTo(step)}
    watches={watches.columns(trace)}
  />
</div>
{#if model && trace.run}
  <form onsubmit={add}>
    <input
      class="field code"
      aria-label="Watch expression"
      placeholder="Watch an expression"
      bind:value={text}
    />
    <button class="button small">Watch</button>
    {#each watches.along(trace) as { name, problem } (name)}
      <button
        type="button"
        class="button quiet small"
        aria-label="Stop watching {name}"
        onclick={() => (watches.expressions = watches.expressions.filter((other) => other !== name))}
      >
        <code>{name}</code><X size={12} />
      </button>
      {#if problem}<span role="alert">{problem}</span>{/if}
    {/each}
  </form>
{/if}

<style>
  .table {
    flex: 1;
    min-height: 0;
  }

  form {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-1);
    padding: var(--space-1) var(--space-4);
    border-top: 1px solid var(--border);
    font-size: var(--text-xs);
  }

  input {
    min-height: 1.625rem;
    padding-block: 0;
    font-size: var(--text-xs);
  }

  span {
    color: var(--fails);
  }
</style>
