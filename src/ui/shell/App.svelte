<script lang="ts">
  import { onMount } from 'svelte';
  import { LiveLink } from '../live/live-link.svelte';
  import { messageOf } from '../../source/error-message';
  import DropTarget from './DropTarget.svelte';
  import Header from './Header.svelte';
  import Home from './Home.svelte';
  import { isTextEntry } from '../widgets/keyboard';
  import NoticeList from './NoticeList.svelte';
  import type { Session } from './session.svelte';

  const { session }: { session: Session } = $props();
  const live = new LiveLink((file) => session.receiveFiles([file]));
  const loadWorkspaceView = (): Promise<typeof import('../workspace/WorkspaceView.svelte')> =>
    import('../workspace/WorkspaceView.svelte');

  // The first screen stays light. The rest loads at the first sign of life or after a while, in time for the first model.
  const IDLE_MILLISECONDS = 4000;
  let prepared = false;
  function prepare(): void {
    if (prepared) return;
    prepared = true;
    session.warm();
    void loadWorkspaceView();
    if (import.meta.env.PROD && !session.embedded) keepForOffline();
  }

  function keepForOffline(): void {
    // Where service workers are switched off, the page simply needs the network.
    navigator.serviceWorker?.register('sw.js').catch(() => {});
  }

  function reportFault(error: unknown): void {
    session.notices.show({ tone: 'error', title: 'That could not be done', text: messageOf(error) });
  }

  function paste(event: ClipboardEvent): void {
    if (session.embedded || isTextEntry(event.target) || !event.clipboardData) return;
    const files = [...event.clipboardData.files];
    const text = event.clipboardData.getData('text/plain');
    if (files.length > 0) void session.receiveFiles(files);
    else if (text.trim()) void session.receiveText(text);
  }

  $effect(() => {
    if (session.opening) prepare();
  });
  onMount(() => {
    void session.route();
    setTimeout(prepare, IDLE_MILLISECONDS);
    return live.listen();
  });
</script>

<svelte:head>
  <title>{session.workspace ? `${session.workspace.project.name} · Counterplay` : 'Counterplay'}</title>
</svelte:head>
<svelte:window
  onpopstate={() => session.route()}
  onpaste={paste}
  onunhandledrejection={({ reason }) => reportFault(reason)}
  onpointermove={prepare}
  onkeydown={prepare}
  ondragenter={prepare}
/>

<div class={['app', { working: session.workspace, embedded: session.embedded }]}>
  {#if !session.embedded}
    <Header {session} />
    <DropTarget
      onfiles={(files) => session.receiveFiles(files)}
      ontext={(text) => session.receiveText(text)}
    />
  {/if}
  {#if session.workspace}
    {#await loadWorkspaceView() then { default: WorkspaceView }}
      {#key session.workspace}
        <svelte:boundary>
          <WorkspaceView workspace={session.workspace} embedded={session.embedded} {live} />
          {#snippet failed(error, reset)}
            <p class="stranded" role="alert">
              The page could not show this, through a fault of its own: {messageOf(error)}
              <button class="button" onclick={() => (session.workspace?.choose(undefined), reset())}>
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
  {:else if !session.embedded}
    <Home {session} />
  {:else if !session.opening}
    <p class="stranded">
      Nothing to show. Put <code>?embed</code> before the <code>#</code> of a shared link.
    </p>
  {/if}
  <NoticeList notices={session.notices} opening={session.opening} onstop={() => session.stopOpening()} />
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
