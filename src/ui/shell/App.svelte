<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { LiveLink } from '../live/live-link.svelte';
  import { messageOf } from '../../source/error-message';
  import { providePageActions } from '../state/page-actions';
  import { warmElk, warmWorkers } from '../workers/workers';
  import DropTarget from './DropTarget.svelte';
  import Header from './Header.svelte';
  import Home from './Home.svelte';
  import { isTextEntry } from '../widgets/keyboard';
  import NoticeList from './NoticeList.svelte';
  import type { Shell } from './shell.svelte';
  import { Updates } from './updates.svelte';

  const { shell }: { shell: Shell } = $props();
  const live = new LiveLink((file) => shell.receiveFiles([file]));
  providePageActions(untrack(() => shell));
  const updates = new Updates();
  const loadWorkspaceView = (): Promise<typeof import('../workspace/WorkspaceView.svelte')> =>
    import('../workspace/WorkspaceView.svelte');

  // The first screen stays light. The rest loads at the first sign of life or after a while, in time for the first model.
  const IDLE_MILLISECONDS = 4000;
  const QUIET_MILLISECONDS = 3000;
  let prepared = false;
  function prepare(): void {
    if (prepared) return;
    prepared = true;
    warmWorkers();
    // A link may bring its layout with it.
    if (!location.hash) warmElk();
    void loadWorkspaceView();
  }

  let registered = false;
  function keepForOffline(): void {
    if (registered || !import.meta.env.PROD || shell.embedded) return;
    registered = true;
    void updates.register();
  }

  function refuseFolder(name: string): void {
    const text = 'It is a folder. Open it, select the files of the model, and drop those.';
    shell.notices.show({ tone: 'error', title: `Could not open ${name}`, text });
  }

  function reportFault(error: unknown): void {
    shell.notices.show({ tone: 'error', title: 'That could not be done', text: messageOf(error) });
  }

  function paste(event: ClipboardEvent): void {
    if (shell.embedded || isTextEntry(event.target) || !event.clipboardData) return;
    const files = [...event.clipboardData.files];
    const text = event.clipboardData.getData('text/plain');
    if (files.length > 0) void shell.receiveFiles(files);
    else if (text.trim()) void shell.receiveText(text);
  }

  $effect(() => {
    if (shell.opening) prepare();
  });
  // The service worker's downloads would compete with those of a link, so they wait for a quiet while.
  $effect(() => {
    if (shell.opening || shell.workspace?.checks.busy) return undefined;
    const timer = setTimeout(keepForOffline, QUIET_MILLISECONDS);
    return () => clearTimeout(timer);
  });
  $effect(() => shell.remember());
  onMount(() => {
    void shell.route();
    if (navigator.serviceWorker?.controller) keepForOffline();
    setTimeout(prepare, IDLE_MILLISECONDS);
    return live.listen();
  });
</script>

<svelte:head>
  <title>{shell.workspace ? `${shell.workspace.project.name} · Counterplay` : 'Counterplay'}</title>
</svelte:head>
<svelte:window
  onpopstate={() => shell.route()}
  onpaste={paste}
  onbeforeunload={(event) => shell.atRisk && event.preventDefault()}
  onunhandledrejection={({ reason }) => reportFault(reason)}
  onpointermove={prepare}
  onkeydown={prepare}
  ondragenter={prepare}
/>

<div class={['app', { working: shell.workspace, embedded: shell.embedded }]}>
  {#if !shell.embedded}
    <Header {shell} {updates} />
    <DropTarget
      onfiles={(files) => shell.receiveFiles(files)}
      ontext={(text) => shell.receiveText(text)}
      onfolder={refuseFolder}
    />
  {/if}
  {#if shell.workspace}
    {#await loadWorkspaceView() then { default: WorkspaceView }}
      {#key shell.workspace}
        <svelte:boundary>
          <WorkspaceView workspace={shell.workspace} embedded={shell.embedded} {live} />
          {#snippet failed(error, reset)}
            <p class="stranded" role="alert">
              The page could not show this, through a fault of its own: {messageOf(error)}
              <button class="button" onclick={() => (shell.workspace?.choose(undefined), reset())}>
                Back to the model
              </button>
            </p>
          {/snippet}
        </svelte:boundary>
      {/key}
    {:catch}
      <p class="stranded" role="alert">
        A part of the page could not be loaded. Check the connection and reload.
      </p>
    {/await}
  {:else if !shell.embedded}
    <Home {shell} />
  {:else if !shell.opening}
    <p class="stranded">
      Nothing to show. Put <code>?embed</code> before the <code>#</code> of a shared link.
    </p>
  {/if}
  <NoticeList notices={shell.notices} opening={shell.opening} onstop={() => shell.stopOpening()} />
</div>

<style>
  .app {
    display: flex;
    flex-direction: column;
    min-height: 100dvh;
  }

  .embedded {
    height: 100dvh;
  }

  @media (width > 860px) {
    .working {
      height: 100dvh;
    }
  }

  .stranded {
    margin: auto;
    padding: var(--space-5);
    color: var(--text-muted);
  }
</style>
