<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Trace } from '../../trace/trace';
  import StepTable from '../views/StepTable.svelte';
  import { modelWorker } from '../workers/workers';
  import type { Workspace } from '../workspace/workspace.svelte';

  const { workspace, trace }: { workspace: Workspace; trace: Trace } = $props();
  let text = $state('');
  let evaluated = $state.raw<{ name: string; values: string[]; problem?: string }[]>([]);

  $effect(() => {
    const { model, watches } = workspace;
    const { settings } = workspace.project;
    const watched = trace;
    let current = true;
    evaluated = [];
    if (!model) return undefined;
    const evaluate = async (name: string): Promise<(typeof evaluated)[number]> => {
      const outcome = await modelWorker.call((api) => api.watch(model, settings, watched, name));
      return outcome.ok
        ? { name, values: outcome.value }
        : { name, values: [], problem: outcome.diagnostics[0].message };
    };
    void Promise.all(watches.map(evaluate)).then((all) => current && (evaluated = all));
    return () => (current = false);
  });

  function add(event: SubmitEvent): void {
    event.preventDefault();
    if (text.trim() && !workspace.watches.includes(text.trim()))
      workspace.watches = [...workspace.watches, text.trim()];
    text = '';
  }
</script>

<div class="table">
  <StepTable
    {trace}
    step={workspace.playback.step}
    onstep={(step) => workspace.playback.goTo(step)}
    watches={evaluated.filter(({ problem }) => !problem)}
  />
</div>
{#if workspace.model && trace.run}
  <form onsubmit={add}>
    <input
      class="field code"
      aria-label="Watch expression"
      placeholder="Watch an expression"
      bind:value={text}
    />
    <button class="button small">Watch</button>
    {#each evaluated as { name, problem } (name)}
      <button
        type="button"
        class="button quiet small"
        aria-label="Stop watching {name}"
        onclick={() => (workspace.watches = workspace.watches.filter((other) => other !== name))}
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
