<script lang="ts">
  import Route from '@lucide/svelte/icons/route';
  import type { Word } from '../../index';
  import type { Workspace } from '../state/workspace.svelte';
  import Spinner from '../widgets/Spinner.svelte';
  import { askSession } from '../workers/workers';

  /** `word` is the selected state or transition. */
  const { workspace, word }: { workspace: Workspace; word: Word } = $props();
  /** The worker that searches also reads what is typed. */
  const MOST_SECONDS = 15;
  let searching = $state(false);
  let problem = $state<string>();

  async function show(): Promise<void> {
    const { opened, project } = workspace;
    const { object = '', element = '', label } = word;
    const timeoutSeconds = Math.min(MOST_SECONDS, project.timeoutSeconds);
    searching = true;
    const way = await askSession(opened, (session) =>
      session.wayTo(object, element, { timeoutSeconds }),
    ).finally(() => (searching = false));
    const isCurrent = opened.source === workspace.source && opened.settings === workspace.project.settings;
    if (!isCurrent || workspace.selectedElement !== element) return;
    if (!way.ok) return void (problem = way.diagnostics[0].message);
    const isCertain = way.value.steps.every(({ assumptions }) => assumptions.length === 0);
    workspace.showImported({
      kind: isCertain ? 'Shortest way to' : 'Possible way to',
      name: label,
      trace: way.value,
    });
    workspace.playback.play();
  }
</script>

<div>
  {#if problem}
    <p role="status">{problem}</p>
  {:else}
    <button
      class="button small"
      title="Play the shortest way to {word.label}"
      disabled={searching}
      onclick={show}
    >
      {#if searching}<Spinner />{:else}<Route size={14} />{/if}Show me how
    </button>
  {/if}
</div>

<style>
  div {
    position: absolute;
    z-index: 1;
    bottom: var(--space-3);
    left: 50%;
    translate: -50%;
    border-radius: var(--radius-sm);
    background: var(--surface);
    box-shadow: var(--shadow);
  }

  p {
    padding: var(--space-1) var(--space-3);
    font-size: var(--text-xs);
  }
</style>
