<script lang="ts">
  import { onMount } from 'svelte';
  import { ENGINE_CHOICES } from '../../index';
  import OlderTextNotice from '../code/OlderTextNotice.svelte';
  import Assistant from '../properties/Assistant.svelte';
  import ChecksPanel from './ChecksPanel.svelte';
  import { engines } from '../state/engines.svelte';
  import Summary from '../results/Summary.svelte';
  import { ENGINE_TITLES } from '../../export/wording';
  import SettingsPanel from '../settings/SettingsPanel.svelte';
  import type { Workspace } from '../state/workspace.svelte';
  import { HEAD_START_MILLISECONDS } from '../workers/workers';

  const { workspace }: { workspace: Workspace } = $props();
  let panel = $state<'checks' | 'assistant' | 'settings'>('checks');
  const assumptions = $derived(
    workspace.survey?.assumptions.filter(({ text }) => !workspace.project.settings.confirmed?.includes(text))
      .length ?? 0,
  );
  const offered = $derived(engines.for(workspace.source));

  function chooseEngine(value: string): void {
    workspace.change({ engine: ENGINE_CHOICES.find((choice) => choice === value) });
  }

  onMount(() => void setTimeout(() => engines.discover(), HEAD_START_MILLISECONDS));
</script>

<aside aria-label="Checks and settings">
  <div class="bar">
    <button class="tab" aria-pressed={panel !== 'settings'} onclick={() => (panel = 'checks')}>
      Results
    </button>
    <button class="tab" aria-pressed={panel === 'settings'} onclick={() => (panel = 'settings')}>
      Settings
      {#if assumptions > 0}<span class="count" title="Assumptions that verdicts may rest on">
          {assumptions}
        </span>{/if}
    </button>
    <label>
      <span class="muted">Engine</span>
      <select
        class="field"
        value={workspace.project.engine}
        onchange={(event) => chooseEngine(event.currentTarget.value)}
      >
        <option value="auto">Automatic</option>
        {#each ENGINE_CHOICES as engine (engine)}
          {#if engine !== 'auto' && (offered.includes(engine) || engine === workspace.project.engine)}
            <option value={engine}>{ENGINE_TITLES[engine]}</option>
          {/if}
        {/each}
      </select>
    </label>
  </div>
  <Summary {workspace} />
  {#key panel}
    <div class="content">
      {#if panel === 'settings'}
        <SettingsPanel {workspace} />
      {:else if panel === 'assistant'}
        <Assistant {workspace} onclose={() => (panel = 'checks')} />
      {:else}
        <ChecksPanel {workspace} onassist={() => (panel = 'assistant')} />
      {/if}
    </div>
  {/key}
  <OlderTextNotice {workspace} />
</aside>

<style>
  aside {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
    background: var(--surface);
  }

  .bar {
    display: flex;
    flex: none;
    gap: var(--space-4);
    height: 2.75rem;
    padding: 0 var(--space-4);
    border-bottom: 1px solid var(--border);
  }

  .tab {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: 550;
  }

  .tab[aria-pressed='true'] {
    box-shadow: 0 2px 0 var(--accent);
    color: var(--text);
  }

  .count {
    padding: 0 0.375rem;
    border-radius: 1rem;
    background: var(--caution-soft);
    color: var(--caution);
    font-size: 0.6875rem;
  }

  label {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    min-width: 0;
    margin-left: auto;
    font-size: var(--text-xs);
  }

  select {
    min-height: 1.75rem;
    padding: 0 var(--space-1);
    font-size: var(--text-xs);
  }

  .content {
    position: relative;
    flex: 1;
    overflow-y: auto;
  }
</style>
