<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Link from '@lucide/svelte/icons/link';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import FilePicker from './FilePicker.svelte';
  import ProjectName from './ProjectName.svelte';
  import type { Launcher } from './launcher.svelte';
  import ThemeSwitch from './ThemeSwitch.svelte';
  import type { Updates } from './updates.svelte';

  const { launcher, updates }: { launcher: Launcher; updates: Updates } = $props();
  const shell = $derived(launcher.loaded?.shell);
  const SAVE_STATES = { saving: 'Saving…', saved: 'Saved in this browser', failed: 'Not saved' };

  function goHome(event: MouseEvent): void {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (shell?.workspace) shell.goHome();
  }
</script>

<header class={{ bare: !shell?.workspace }}>
  <a class="brand" href="./" onclick={goHome} title="Examples and your projects">
    <img src="icon.svg" alt="" width="24" height="24" />
    <span class="label">Counterplay</span>
  </a>
  {#if shell?.workspace}
    {const { project, model } = $derived(shell.workspace)}
    <ProjectName name={project.name} onrename={(name) => shell.rename(name)} />
    <span class="about">
      {model?.tool ?? 'SMV'}
      {#if shell.autosave}· {SAVE_STATES[shell.autosave.status]}{/if}
    </span>
  {/if}
  <div class="actions">
    {#if updates.ready}
      <button
        class="button"
        title="A new version of Counterplay is ready. Your projects stay."
        onclick={() => updates.apply()}
      >
        <RefreshCw size={15} /><span class="label">Update Counterplay</span>
      </button>
    {/if}
    <ThemeSwitch />
    {#if launcher.loaded && shell?.autosave}
      <launcher.loaded.VersionsMenu
        autosave={shell.autosave}
        onrestore={(version) => shell.restore(version)}
      />
    {/if}
    {#if shell?.workspace}
      <FilePicker look="quiet" onfiles={(files) => shell.receiveFiles(files)}>
        <FolderOpen size={16} /><span class="label">Open</span>
      </FilePicker>
      <button class="button primary" onclick={() => shell.share()}><Link size={15} />Share</button>
    {/if}
  </div>
</header>

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    gap: var(--space-3);
    height: 3.25rem;
    padding: 0 var(--space-4);
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }

  .bare {
    border-color: transparent;
    background: none;
  }

  .brand {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    color: var(--text);
    font-size: var(--text-lg);
    font-weight: 650;
    letter-spacing: -0.01em;
    text-decoration: none;
  }

  .about {
    color: var(--text-muted);
    font-size: var(--text-xs);
    white-space: nowrap;
  }

  .actions {
    display: flex;
    gap: var(--space-1);
    margin-left: auto;
  }

  .primary {
    margin-left: var(--space-1);
  }

  @media (width <= 860px) {
    .about {
      display: none;
    }
  }

  @media (width <= 560px) {
    header:not(.bare) .label {
      position: absolute;
      width: 1px;
      overflow: hidden;
      clip-path: inset(50%);
    }
  }
</style>
