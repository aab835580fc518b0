<script lang="ts">
  import { onMount } from 'svelte';
  import { messageOf } from '../../source/error-message';
  import { providePageActions } from '../state/page-actions';
  import type { Workspace } from '../state/workspace.svelte';
  import { isTextEntry } from '../widgets/keyboard';
  import { nextTask } from '../workers/next-task';
  import DropTarget from './DropTarget.svelte';
  import Header from './Header.svelte';
  import Home from './Home.svelte';
  import { Launcher } from './launcher.svelte';
  import NoticeList from './NoticeList.svelte';
  import { Updates } from './updates.svelte';

  // The first screen stays light. The rest loads at the first sign of life or after a while, in time for the first model.
  const IDLE_MILLISECONDS = 4000;
  const QUIET_MILLISECONDS = 3000;

  const launcher = new Launcher();
  const { embedded, notices } = launcher;
  void launcher.start();
  const shell = $derived(launcher.loaded?.shell);
  const updates = new Updates();
  providePageActions({
    copyAsSketch: (machine) => launcher.use((shell) => shell.copyAsSketch(machine)),
    removeFile: (name) => launcher.use((shell) => shell.removeFile(name)),
  });
  const prepare = (): void => launcher.prepare();
  const receiveFiles = (files: File[]): Promise<void> => launcher.use((shell) => shell.receiveFiles(files));
  const receiveText = (text: string): Promise<void> => launcher.use((shell) => shell.receiveText(text));

  // A workspace is drawn a task after it opens, so that its workers have their jobs by then and run meanwhile.
  let workspace = $state.raw<Workspace>();
  $effect(() => {
    if (shell?.workspace) void nextTask().then(() => (workspace = shell.workspace));
    else workspace = undefined;
  });

  let registered = false;
  function keepForOffline(): void {
    if (registered || !import.meta.env.PROD || embedded) return;
    registered = true;
    void updates.register();
  }

  function refuseFolder(name: string): void {
    const text = 'It is a folder. Open it, select the files of the model, and drop those.';
    notices.show({ tone: 'error', title: `Could not open ${name}`, text });
  }

  function reportFault(error: unknown): void {
    notices.show({ tone: 'error', title: 'That could not be done', text: messageOf(error) });
  }

  function paste(event: ClipboardEvent): void {
    if (embedded || isTextEntry(event.target) || !event.clipboardData) return;
    const files = [...event.clipboardData.files];
    const text = event.clipboardData.getData('text/plain');
    if (files.length > 0) void receiveFiles(files);
    else if (text.trim()) void receiveText(text);
  }

  // The service worker's downloads would compete with those of a link, so they wait for a quiet while.
  $effect(() => {
    if (launcher.opening || workspace?.checks.busy) return undefined;
    const timer = setTimeout(keepForOffline, QUIET_MILLISECONDS);
    return () => clearTimeout(timer);
  });
  $effect(() => shell?.remember());
  onMount(() => {
    if (navigator.serviceWorker?.controller) keepForOffline();
    setTimeout(prepare, IDLE_MILLISECONDS);
  });
</script>

<svelte:head>
  <title>{workspace ? `${workspace.project.name} · Counterplay` : 'Counterplay'}</title>
</svelte:head>
<svelte:window
  onpopstate={() => launcher.use((shell) => shell.route())}
  onpaste={paste}
  onbeforeunload={(event) => shell?.atRisk && event.preventDefault()}
  onunhandledrejection={({ reason }) => reportFault(reason)}
  onpointermove={prepare}
  onkeydown={prepare}
  ondragenter={prepare}
/>

<div class={['app', { working: workspace, embedded }]}>
  {#if !embedded}
    <Header {launcher} {updates} />
    <DropTarget onfiles={receiveFiles} ontext={receiveText} onfolder={refuseFolder} />
  {/if}
  {#if workspace && launcher.loaded}
    {#key workspace}
      <svelte:boundary>
        <launcher.loaded.WorkspaceView {workspace} {embedded} live={launcher.loaded.live} />
        {#snippet failed(error, reset)}
          <p class="stranded" role="alert">
            The page could not show this, through a fault of its own: {messageOf(error)}
            <button class="button" onclick={() => (workspace?.choose(undefined), reset())}>
              Back to the model
            </button>
          </p>
        {/snippet}
      </svelte:boundary>
    {/key}
  {:else if !launcher.arriving && !shell?.workspace}
    {#if !embedded}
      <Home {launcher} />
    {:else if !launcher.opening}
      <p class="stranded">
        Nothing to show. Put <code>?embed</code> before the <code>#</code> of a shared link.
      </p>
    {/if}
  {/if}
  <NoticeList {notices} opening={launcher.opening} onstop={shell && (() => shell.stopOpening())} />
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
