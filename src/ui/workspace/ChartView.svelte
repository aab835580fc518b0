<script lang="ts">
  import DiagramView from '../diagram/DiagramView.svelte';
  import type { LiveLink } from '../live/live-link.svelte';
  import Spinner from '../widgets/Spinner.svelte';
  import { messageOf } from '../../source/error-message';
  import type { Chart } from '../state/chart-list';
  import { activeOn, firedOn, markedOn, timersOn } from './chart-marks';
  import Queue from './Queue.svelte';
  import ShowMeHow from './ShowMeHow.svelte';
  import type { Workspace } from '../state/workspace.svelte';

  interface Props {
    workspace: Workspace;
    chart: Chart;
    live: LiveLink;
    /** It is one of several on show. */
    tiled: boolean;
  }
  const { workspace, chart, live, tiled }: Props = $props();
  const { charts, playback } = $derived(workspace);
  const behaviour = $derived(chart.behaviour);

  let failure = $state<string>();
  $effect(() => {
    failure = undefined;
    charts.draw(behaviour).catch((error: unknown) => (failure = messageOf(error)));
  });

  const diagram = $derived(charts.drawn.get(behaviour));
  const snapshot = $derived(playback.current?.objects.find(({ name }) => name === chart.object));
  const active = $derived(activeOn(workspace, chart, live));
  const fired = $derived(firedOn(workspace, chart));
  const timers = $derived(timersOn(workspace, chart));
  const marked = $derived(markedOn(workspace, chart));
  const selectedWord = $derived.by(() => {
    const { selectedElement: element, survey, picker } = workspace;
    if (element === undefined || picker || !chart.elements.has(element) || Object.hasOwn(marked, element))
      return undefined;
    return survey?.words.find((word) => word.element === element && word.object === chart.object);
  });

  function pick(element: string | undefined): void {
    if (element && workspace.picker) workspace.picker(element, chart.object);
    else workspace.select(element, chart.object);
  }
</script>

<section aria-label={chart.title} data-object={chart.object}>
  {#if tiled || charts.objects.length < 2}
    <div
      class={[
        'caption',
        {
          tiled,
          moving:
            playback.trace && playback.current?.object === chart.object && (chart.main || fired?.length),
        },
      ]}
    >
      {#if tiled}
        <button title="Show this diagram alone" onclick={() => (charts.key = chart.key)}>
          {chart.title}
        </button>
      {/if}
      {#if chart.main || !tiled}<Queue {snapshot} />{/if}
    </div>
  {/if}
  <div class={['picture', { tiled }]}>
    {#if failure}
      <p role="alert">This diagram could not be drawn: {failure}</p>
    {:else if diagram}
      <DiagramView
        {diagram}
        {active}
        {fired}
        {marked}
        {timers}
        compact={tiled}
        step={playback.step}
        duration={playback.stepMilliseconds * 0.6}
        selected={workspace.selectedElement}
        picking={workspace.picker !== undefined}
        onpick={pick}
        onfold={(state, folded) => charts.fold(behaviour, state, folded)}
        onarrange={(arrangement) => charts.arrange(behaviour, { arrangement })}
        onopen={(callee) => charts.reveal({ behaviour: callee, object: chart.object })}
      />
    {:else}
      <div class="drawing muted"><Spinner />Drawing…</div>
    {/if}
  </div>
  {#if selectedWord}{#key selectedWord}<ShowMeHow {workspace} word={selectedWord} />{/key}{/if}
</section>

<style>
  section {
    position: relative;
    height: 100%;
  }

  .picture {
    position: absolute;
    inset: 0;
  }

  .picture.tiled {
    top: 1.625rem;
  }

  .caption {
    position: absolute;
    z-index: 1;
    bottom: var(--space-2);
    left: var(--space-2);
    display: flex;
    align-items: center;
    gap: var(--space-2);
    max-width: calc(100% - 1.5rem);
    overflow: hidden;
    font-size: var(--text-xs);
    white-space: nowrap;
  }

  .caption.tiled {
    inset: 0 0 auto;
    height: 1.625rem;
    max-width: none;
    padding: 0 var(--space-2);
    background: var(--surface-muted);
  }

  .caption.moving {
    background: var(--accent-soft);
    color: var(--accent);
  }

  button {
    min-height: 1.5rem;
    padding: 0 var(--space-2);
    border-radius: var(--radius-sm);
    font-weight: 600;
  }

  button:hover {
    text-decoration: underline;
  }

  .drawing {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: var(--space-2);
    height: 100%;
  }

  p {
    padding: 3rem var(--space-5);
    color: var(--fails);
  }
</style>
