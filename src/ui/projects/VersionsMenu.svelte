<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import History from '@lucide/svelte/icons/history';
  import type { Cause, Version } from '../../project/versions';
  import type { Autosave } from './autosave.svelte';
  import { contentsText, timeText } from './project-text';
  import { exportProject } from './saving';

  const { autosave, onrestore }: { autosave: Autosave; onrestore: (version: Version) => void } = $props();
  const TITLES: Record<Cause, string> = {
    files: 'Before the files changed',
    restore: 'Before going back',
    cut: 'Before text was removed',
    edit: 'Before an edit',
    properties: 'Before a property was changed or removed',
    settings: 'Before the settings changed',
    simulation: 'Before another simulation',
  };
  const id = $props.id();
  let versions = $state.raw<Version[]>();

  async function load({ newState }: ToggleEvent): Promise<void> {
    versions = newState === 'open' ? await autosave.versions() : undefined;
  }
</script>

<button class="button quiet icon" title="Earlier versions" aria-label="Earlier versions" popovertarget={id}>
  <History size={16} />
</button>
<section {id} popover aria-label="Earlier versions" ontoggle={load}>
  <h2>Earlier versions</h2>
  {#if versions?.length === 0}
    <p class="muted">
      None yet. Whenever something is replaced or removed, the project as it was is kept here.
    </p>
  {/if}
  <ul class="plain-list">
    {#each versions ?? [] as version (version)}
      <li>
        <div>
          {TITLES[version.cause]}
          <p class="muted">{timeText(version.at)} · {contentsText(version.project)}</p>
        </div>
        <button
          class="button quiet icon small"
          title="Download this version"
          aria-label="Download this version"
          onclick={() => exportProject(version.project)}
        >
          <Download size={14} />
        </button>
        <button class="button small" popovertarget={id} onclick={() => onrestore(version)}>Restore</button>
      </li>
    {/each}
  </ul>
</section>

<style>
  section {
    inset: 3rem var(--space-3) auto auto;
    width: min(28rem, 100vw - 1.5rem);
    max-height: min(32rem, 100dvh - 4rem);
    padding: var(--space-3) var(--space-4);
    border: 1px solid var(--border-strong);
    border-radius: var(--radius-md);
    background: var(--surface);
    box-shadow: var(--shadow);
    color: var(--text);
    font-size: var(--text-sm);
  }

  h2 {
    margin-bottom: var(--space-1);
  }

  li {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    padding: var(--space-2) 0;
    border-top: 1px solid var(--border);
  }

  div {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }

  li p {
    font-size: var(--text-xs);
  }
</style>
