<script lang="ts">
  import Crosshair from '@lucide/svelte/icons/crosshair';
  import ExternalLink from '@lucide/svelte/icons/external-link';
  import Footprints from '@lucide/svelte/icons/footprints';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import VerdictSign from '../results/VerdictSign.svelte';
  import { headline, qualifiedVerdict } from '../../index';
  import { isTextEntry } from '../widgets/keyboard';
  import type { Workspace } from '../state/workspace.svelte';
  import NextMoves from './NextMoves.svelte';
  import StepDetail from './StepDetail.svelte';
  import Transport from './Transport.svelte';

  const { workspace, embedded }: { workspace: Workspace; embedded: boolean } = $props();
  const { playback, simulator, result, imported } = $derived(workspace);

  const heading = $derived.by((): { kind: string; subject?: string; code?: boolean } => {
    if (simulator.trace) return { kind: 'Simulation' };
    if (imported) return { kind: imported.kind, subject: imported.name };
    if (!result) return { kind: 'Warning', subject: workspace.warningMessage };
    const name = workspace.project.properties.find(({ text }) => text === result.subject)?.name;
    const kind = result.verdict === 'fails' ? 'Counterexample' : 'Witness';
    return {
      kind: result.assumptions.length > 0 ? `Possible ${kind.toLowerCase()}` : kind,
      subject: name || headline(result),
      code: result.kind === 'property' && !name,
    };
  });

  const remarks = $derived(
    result
      ? {
          title: result.verdict === 'fails' ? 'Why it fails' : 'Why it holds',
          sentences: result.explanation ?? [],
        }
      : imported?.remarks,
  );

  // One chart at a time follows whichever object moves.
  $effect(() => {
    const object = playback.current?.object;
    if (object) untrack(() => workspace.charts.follow(object));
  });

  /** On a narrow screen the results stand below the player. An embedded page must not scroll its host. */
  function bringIntoView(section: HTMLElement): void {
    if (playback.trace && !embedded) section.scrollIntoView({ block: 'nearest' });
  }

  function stepByKey(event: KeyboardEvent): void {
    const { step, last } = playback;
    const wanted = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: last }[event.key];
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (wanted === undefined || modified || event.defaultPrevented || isTextEntry(event.target)) return;
    event.preventDefault();
    playback.goTo(Math.min(wanted, last));
  }
</script>

<svelte:window onkeydown={stepByKey} />

<section aria-label="Trace" {@attach bringIntoView}>
  <div class="heading">
    {#if result}<VerdictSign standing={qualifiedVerdict(result)} />{/if}
    <h2>{heading.kind} <span class={{ code: heading.code }}>{heading.subject}</span></h2>
    {#if result?.decidingStep !== undefined}
      {const deciding = $derived(result.decidingStep)}
      <button class="button quiet small" onclick={() => playback.goTo(deciding)}>
        <Crosshair size={14} />Deciding step
      </button>
    {/if}
    {#if embedded}
      <a class="button quiet small" href={location.pathname + location.hash} target="_blank" rel="noopener">
        <ExternalLink size={14} />Open in Counterplay
      </a>
    {:else}
      {#if playback.trace?.run && !simulator.trace}
        <button
          class="button quiet small"
          title="Choose what happens next yourself"
          onclick={() => simulator.branchOff()}
        >
          <Footprints size={14} />Explore from here
        </button>
      {/if}
      <button
        class="button quiet icon small"
        aria-label="Close the trace"
        onclick={() => workspace.choose(undefined)}
      >
        <X size={15} />
      </button>
    {/if}
  </div>
  {#if simulator.trace}
    {#each simulator.problems as { message } (message)}<p class="problem" role="status">{message}</p>{/each}
  {/if}
  <Transport {playback} deciding={result?.decidingStep} />
  <div class={['story', { embedded, simulating: simulator.trace }]}>
    <StepDetail {playback} />
    {#if simulator.trace}
      <NextMoves {workspace} />
    {:else if remarks?.sentences.length}
      <!-- It scrolls, so the keyboard must reach it. -->
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="why" role="group" aria-labelledby="why" tabindex="0">
        <h3 id="why" class="eyebrow">{remarks.title}</h3>
        {#each remarks.sentences as sentence, at (at)}<p>{sentence}</p>{/each}
      </div>
    {/if}
  </div>
</section>

<style>
  section {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-2);
    padding: 0.625rem var(--space-4) 0;
    border-top: 1px solid var(--border);
    background: var(--surface);
  }

  .heading {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-1);
  }

  h2 {
    flex: 1 1 12rem;
    overflow: hidden;
    font-size: var(--text-sm);
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .heading > :global(.sign) {
    margin-right: var(--space-1);
  }

  h2 span {
    margin-left: var(--space-1);
    color: var(--text-muted);
    font-weight: 400;
  }

  .code {
    font-family: var(--font-mono);
    font-size: var(--text-xs);
  }

  .problem {
    padding: var(--space-1) var(--space-2);
    border-radius: var(--radius-sm);
    background: var(--caution-soft);
    font-size: var(--text-sm);
  }

  .story {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: var(--space-5);
    min-height: 5.25rem;
    font-size: var(--text-sm);
  }

  .story > :global(*) {
    position: relative;
    max-height: clamp(5.25rem, 16dvh, 10rem);
    padding-bottom: var(--space-2);
    overflow-y: auto;
    overflow-wrap: anywhere;
  }

  /* Only the explanation sets the height, so the diagram keeps still from step to step. */
  .story > :global(:not(.why)) {
    contain: size;
  }

  .simulating {
    min-height: clamp(5.25rem, 14dvh, 9rem);
  }

  .why p {
    margin-top: 2px;
  }

  @media (width <= 560px) {
    .story:not(.embedded) {
      grid-auto-flow: row;
      gap: var(--space-1);
    }

    .story:not(.embedded) > :global(*) {
      max-height: none;
      contain: none;
    }
  }
</style>
