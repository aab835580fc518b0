<script lang="ts">
  import { untrack } from 'svelte';
  import type { Shape } from '../../diagram/diagram';
  import { bottom, centre, clamp, hull, right } from '../../diagram/geometry';
  import { layoutSequence } from '../../diagram/sequence/sequence';
  import type { Box } from '../../model/element';
  import { timeText, type Trace } from '../../index';
  import '../diagram/diagram.css';
  import { linkExtent } from '../diagram/diagram-index';
  import DrawnLink from '../diagram/DrawnLink.svelte';
  import DrawnShape from '../diagram/DrawnShape.svelte';
  import { NO_HIGHLIGHTS, type Highlights } from '../diagram/highlights';
  import { runScript } from '../../export/run-script';
  import { Scroller, stepKeys, stretchesIn } from './scroller.svelte';
  import { remarksOf } from '../../export/step-table';

  let { trace, step, onstep }: { trace: Trace; step: number; onstep: (step: number) => void } = $props();

  const GUTTER = 44;
  const LEAST_SCALE = 0.78;
  const HEAD_MARGIN = 6;
  const isLifeline = ({ kind }: Shape): boolean => kind === 'lifeline';

  const scroller = new Scroller();
  // A plain head for the environment saves height in a low panel.
  const script = $derived(runScript(trace));
  const picture = $derived(
    layoutSequence({ ...script, lifelines: script.lifelines.map((each) => ({ ...each, actor: false })) }),
  );
  const heads = $derived(
    picture.shapes
      .filter(isLifeline)
      .map((shape) => ({ ...shape, box: { ...shape.box, height: shape.header ?? 0 } })),
  );
  const marks = $derived(picture.shapes.filter((shape) => !isLifeline(shape)));
  const links = $derived(picture.links.map((link) => ({ link, box: linkExtent(link) })));
  const extent = $derived(hull([...picture.shapes, ...links].map(({ box }) => box)));
  /** A wide run is drawn smaller, as far as it stays legible.  */
  const scale = $derived(clamp((scroller.width - GUTTER) / (extent.width + 16), LEAST_SCALE, 1));
  const headHeight = $derived(Math.max(0, ...heads.map(({ box }) => bottom(box))) + 2 * HEAD_MARGIN);
  const width = $derived(Math.max(scroller.width / scale, GUTTER / scale + extent.width + 16) - 0.5);
  const left = $derived(extent.x - (width + GUTTER / scale - extent.width) / 2);
  /** The picture's height at the top of the scrolled part. */
  const origin = $derived(picture.stops[0] - 4);
  const height = $derived(Math.max(bottom(extent) - origin, scroller.height / scale - headHeight - 1));
  const from = $derived(origin + Math.max(0, scroller.down[0] / scale));
  const to = $derived(Math.max(from, origin + Math.min(height, scroller.down[1] / scale)));
  const isInView = ({ box }: { box: Box }): boolean => box.y < to && bottom(box) > from;

  const current = $derived(script.messagesByStep[step] ?? []);
  const highlights: Highlights = { ...NO_HIGHLIGHTS, isFired: (id) => current.includes(id) };

  $effect(() => {
    const [top, end] = [picture.stops[step] - origin, picture.stops[step + 1] - origin];
    if (scroller.height === 0 || !(end > top)) return;
    untrack(() => {
      scroller.reveal('top', top * scale, end * scale, headHeight * scale);
      const own = [
        ...links.filter(({ link }) => current.includes(link.id)),
        ...marks.filter(({ box }) => box.y >= top + origin && bottom(box) <= end + origin),
      ];
      const span = hull(own.map(({ box }) => box));
      if (own.length > 0)
        scroller.reveal(
          'left',
          (span.x - left) * scale - GUTTER,
          (right(span) - left) * scale - GUTTER,
          GUTTER,
        );
    });
  });
</script>

<div
  class="run"
  role="listbox"
  aria-label="Sequence diagram of the run"
  tabindex="0"
  {@attach scroller.attach}
  onkeydown={stepKeys(step, trace.steps.length, onstep)}
>
  <svg
    class="uml heads"
    width={width * scale}
    height={headHeight * scale}
    viewBox="{left} {-HEAD_MARGIN} {width} {headHeight}"
    aria-hidden="true"
  >
    {#each heads as shape (shape)}<DrawnShape {shape} highlights={NO_HIGHLIGHTS} />{/each}
  </svg>
  <div class="sheet" style:width="{width * scale}px" style:height="{height * scale}px">
    {#each stretchesIn(picture.stops, from, to) as index (index)}
      {const { summary, assumptions } = $derived(trace.steps[index])}
      {const time = $derived(
        trace.steps[index].time === (trace.steps[index - 1]?.time ?? 0) ? undefined : timeText(trace, index),
      )}
      {const description = $derived([`${index}. ${summary}`, ...remarksOf(trace, index)].join('\n'))}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
      <div
        class="step"
        role="option"
        aria-selected={index === step}
        aria-label={description}
        aria-setsize={trace.steps.length}
        aria-posinset={index + 1}
        title={description}
        data-step={index}
        style:top="{(picture.stops[index] - origin) * scale}px"
        style:height="{(picture.stops[index + 1] - picture.stops[index]) * scale}px"
        onclick={() => onstep(index)}
      >
        <span>
          {index}{#if assumptions.length > 0}<b>?</b>{/if}
          {#if time}<time>{time}</time>{/if}
        </span>
      </div>
    {/each}
    <svg
      class="uml rows"
      width={width * scale}
      height={(to - from) * scale}
      viewBox="{left} {from} {width} {to - from}"
      style:top="{(from - origin) * scale}px"
      aria-hidden="true"
    >
      {#each heads as { id, box } (id)}<path
          class="dashed-rule"
          d="M{centre(box).x} {from - (from % 10)}V{to}"
        />{/each}
      {#each links.filter(isInView) as { link } (link)}<DrawnLink {link} {highlights} />{/each}
      {#each marks.filter(isInView) as shape (shape)}<DrawnShape {shape} {highlights} />{/each}
    </svg>
  </div>
</div>

<style>
  .run {
    --canvas: var(--surface);
    height: 100%;
    overflow: auto;
    overflow-anchor: none;
    background: var(--surface);
  }

  .heads {
    position: sticky;
    z-index: 2;
    top: 0;
    display: block;
    background: var(--surface);
    box-shadow: 0 1px var(--border);
  }

  .sheet {
    position: relative;
  }

  .rows {
    position: absolute;
    pointer-events: none;
  }

  .step {
    position: absolute;
    display: flex;
    width: 100%;
    background: var(--surface);
    color: var(--text-muted);
    font-size: var(--text-xs);
    font-variant-numeric: tabular-nums;
    cursor: pointer;
  }

  .step:hover {
    background: var(--surface-muted);
  }

  .step[aria-selected='true'] {
    background: var(--accent-soft);
    color: var(--accent);
    font-weight: 600;
  }

  span {
    position: sticky;
    z-index: 1;
    left: 0;
    width: 44px;
    padding: 3px 0 0 var(--space-3);
    background: inherit;
  }

  b {
    margin-left: 3px;
    color: var(--caution);
  }

  time {
    display: block;
    color: var(--accent);
    font-size: 0.625rem;
    line-height: 1;
  }
</style>
