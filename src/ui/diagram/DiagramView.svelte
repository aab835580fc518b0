<script lang="ts">
  import { untrack } from 'svelte';
  import { prefersReducedMotion } from 'svelte/motion';
  import { SvelteSet } from 'svelte/reactivity';
  import type { Arrangement, Diagram } from '../../diagram/diagram';
  import type { ElementId } from '../../model/element';
  import { isTextEntry } from '../widgets/keyboard';
  import { Camera } from './camera.svelte';
  import { glide, movementBetween } from './continuity';
  import './diagram.css';
  import { DiagramIndex } from './diagram-index';
  import DiagramToolbar from './DiagramToolbar.svelte';
  import type { Mark } from '../../export/result-groups';
  import { mirror, type Highlights } from './highlights';
  import { journeysOf } from './journeys';
  import Markers from './Markers.svelte';
  import Picture from './Picture.svelte';
  import TimerBadges from './TimerBadges.svelte';

  interface Props {
    diagram: Diagram;
    active?: ElementId[];
    /** In order. */
    fired?: ElementId[];
    /** A change sends the markers on their way again. */
    step?: number;
    /** Of the markers' journey, in milliseconds. */
    duration?: number;
    marked?: Record<ElementId, Mark>;
    /** What to show on each state whose timer runs. */
    timers?: [state: ElementId, text: string][];
    selected?: ElementId;
    /** The user is being asked to choose an element. */
    picking?: boolean;
    /** One of several small views: no search, and buttons only on hover or focus. */
    compact?: boolean;
    onpick?: (id: ElementId | undefined) => void;
    onfold?: (id: ElementId, folded: boolean) => void;
    onarrange?: (arrangement: Arrangement) => void;
    onopen?: (behaviour: ElementId) => void;
  }

  let {
    diagram,
    active = [],
    fired = [],
    step = 0,
    duration = 500,
    marked = {},
    timers = [],
    selected,
    picking = false,
    compact = false,
    onpick,
    onfold,
    onarrange,
    onopen,
  }: Props = $props();

  const PAN = 60;
  const TOOLBAR = 44;
  const help = $props.id();
  const camera = new Camera(() => (compact ? 4 : TOOLBAR));
  const index = $derived(new DiagramIndex(diagram));
  const badges = $derived(
    timers.flatMap(([state, text]) => {
      const shape = diagram.shapes.find(({ id }) => id === state);
      return shape ? { box: shape.box, text } : [];
    }),
  );
  let following = $state(true);
  /** What the search or the keyboard points at. */
  let cursor = $state<ElementId>();

  const [activeIds, firedIds, selectedIds] = [1, 2, 3].map(() => new SvelteSet<ElementId>());
  const highlights: Highlights = {
    isActive: (id) => activeIds.has(id),
    isFired: (id) => firedIds.has(id),
    isSelected: (id) => selectedIds.has(id),
    markOf: (id) => (Object.hasOwn(marked, id) ? marked[id] : undefined),
  };
  $effect.pre(() => {
    const [shown, moved, chosen] = [active, fired, [selected ?? [], cursor ?? []].flat()].map((ids) =>
      ids.map(index.drawn),
    );
    untrack(() => {
      mirror(activeIds, shown);
      mirror(firedIds, moved);
      mirror(selectedIds, chosen);
    });
  });

  const fit = (gliding = false): void =>
    camera.fit(diagram, { glide: gliding, fromTop: !gliding && !compact && diagram.kind !== 'stateMachine' });
  function reveal(ids: ElementId[], magnify = true): void {
    const box = index.extentOf(ids);
    if (box && camera.width > 0) camera.reveal(box, { magnify });
  }

  let svg: SVGElement;
  let lastShown: Diagram | undefined;
  $effect(() => {
    if (camera.width === 0 || camera.height === 0) return;
    const before = lastShown;
    const other = before?.behaviour !== diagram.behaviour || before.arrangement !== diagram.arrangement;
    const edited = !other && before !== diagram && before.hidden.length === diagram.hidden.length;
    lastShown = diagram;
    untrack(() =>
      edited ? follow(before) : other || compact || camera.fitted ? fit() : cursor && reveal([cursor]),
    );
  });

  function follow(before: Diagram): void {
    const movement = movementBetween(before, diagram);
    camera.track(diagram, movement.drift);
    if (!prefersReducedMotion.current) glide(svg, diagram, movement);
  }

  $effect(() => {
    const focus = following && camera.width * camera.height > 0 ? index.focusOf(active, fired) : [];
    untrack(() => reveal(focus));
  });
  $effect(() => {
    const id = selected;
    // The editor's cursor selects as it passes, and the picture should hold still for that.
    const magnify = !isTextEntry(document.activeElement);
    if (id !== undefined) untrack(() => index.isContainer(id) || reveal([id], magnify));
  });

  function point(id: ElementId | undefined): void {
    cursor = id;
    if (id === undefined) return;
    if (index.drawn(id) !== id) onfold?.(index.drawn(id), false);
    reveal([id]);
  }

  // Unfolding may lay bare another folded state, on the way to what was searched for.
  $effect(() => {
    const { drawn } = index;
    untrack(() => cursor !== undefined && drawn(cursor) !== cursor && onfold?.(drawn(cursor), false));
  });

  function toggleFold(id: ElementId | undefined): void {
    const shape = index.shapes.get(id ?? '');
    if (!shape?.fold) return;
    cursor = cursor === undefined ? undefined : shape.id;
    onfold?.(shape.id, shape.fold === 'unfolded');
  }

  function open(id: ElementId | undefined): void {
    const behaviour = index.shapes.get(id ?? '')?.opens;
    if (behaviour) onopen?.(behaviour);
    else toggleFold(id);
  }

  const nearest = (event: Event, name: string): string | undefined =>
    (event.target as Element).closest(`[${name}]`)?.getAttribute(name) ?? undefined;

  function onclick(event: MouseEvent): void {
    cursor = undefined;
    const fold = nearest(event, 'data-fold');
    if (fold) toggleFold(fold);
    else onpick?.(nearest(event, 'data-element'));
  }

  const arrows: Record<string, [number, number]> = {
    ArrowLeft: [1, 0],
    ArrowRight: [-1, 0],
    ArrowUp: [0, 1],
    ArrowDown: [0, -1],
  };
  const keys: Record<string, () => void> = {
    '+': () => camera.zoomBy(1.3),
    '=': () => camera.zoomBy(1.3),
    '-': () => camera.zoomBy(1 / 1.3),
    '0': () => fit(true),
    n: () => point(index.after(cursor, 1)),
    p: () => point(index.after(cursor, -1)),
    o: () => open(cursor),
    Enter: () => onpick?.(cursor),
  };

  function onkeydown(event: KeyboardEvent): void {
    const arrow = arrows[event.key];
    // Left and right alone step through the trace while one is open.
    const steps = arrow?.[0] && active.length > 0 && !event.shiftKey;
    if (event.key === 'Escape') cursor = undefined;
    if (event.ctrlKey || event.metaKey || event.altKey || steps || !(arrow ?? keys[event.key])) return;
    event.preventDefault();
    if (arrow) camera.panBy(arrow[0] * PAN, arrow[1] * PAN);
    else keys[event.key]();
  }
</script>

<div class={['diagram', { compact }]} bind:clientWidth={camera.width} bind:clientHeight={camera.height}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
  <div
    class={['surface', { picking }]}
    role="application"
    aria-roledescription="diagram"
    aria-label={diagram.name || 'Diagram'}
    aria-describedby={help}
    tabindex="0"
    {@attach camera.attach}
    {onclick}
    ondblclick={(event) => nearest(event, 'data-fold') ?? open(nearest(event, 'data-element'))}
    {onkeydown}
  >
    <svg class={['uml', { pickable: onpick }]} aria-hidden="true" bind:this={svg}>
      <g transform={camera.transform.toString()}>
        <Picture {diagram} {highlights} {camera} foldable={onfold !== undefined} />
        <TimerBadges {badges} />
        {#if !prefersReducedMotion.current && duration > 0}
          {#key step}<Markers journeys={journeysOf(fired, index.links)} {duration} />{/key}
        {/if}
      </g>
    </svg>
  </div>
  {#if diagram.shapes.length === 0}<p class="empty">This diagram is empty.</p>{/if}
  <DiagramToolbar
    {diagram}
    {compact}
    bind:following
    playing={active.length > 0}
    onzoom={(factor) => camera.zoomBy(factor)}
    onfit={() => fit(true)}
    onfound={point}
    {onarrange}
  />
  <p id={help} hidden>
    Arrow keys pan, with Shift while a trace is open. Plus and minus zoom, and 0 fits. N and P go to the next
    and previous element, Enter selects it, and O folds or opens it.
  </p>
  <p class="visually-hidden" aria-live="polite">{cursor === undefined ? '' : index.describe(cursor)}</p>
</div>

<style>
  .diagram {
    position: relative;
    width: 100%;
    height: 100%;
    overflow: hidden;
    background: var(--canvas);
  }

  .compact:not(:hover, :focus-within) :global(.toolbar) {
    opacity: 0;
  }

  .surface {
    position: absolute;
    inset: 0;
    cursor: grab;
    touch-action: none;
  }

  .surface:active {
    cursor: grabbing;
  }

  .surface:focus-visible {
    outline-offset: -2px;
  }

  .surface :global(.pickable .element:not(.container)) {
    cursor: pointer;
  }

  .surface.picking,
  .surface.picking :global(.uml .element) {
    cursor: crosshair;
  }

  svg {
    display: block;
    width: 100%;
    height: 100%;
  }

  .empty {
    position: absolute;
    inset: 50% 0 auto;
    color: var(--text-muted);
    text-align: center;
  }
</style>
