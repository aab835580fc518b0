<script lang="ts">
  import { untrack } from 'svelte';
  import { textWidth } from '../../diagram/text';
  import type { Trace } from '../../index';
  import { Scroller, stepKeys, stretchesIn } from './scroller.svelte';
  import {
    isChanged,
    isConstant,
    remarksOf,
    stepColumns,
    withWatches,
    type StepColumn,
    type Watch,
  } from '../../export/step-table';

  interface Props {
    trace: Trace;
    step: number;
    onstep: (step: number) => void;
    watches?: Watch[];
  }

  let { trace, step, onstep, watches = [] }: Props = $props();

  const ROW = 28;
  const GUTTER = 68;
  /** With more columns than this, values that never change are hidden at first. */
  const FEW_COLUMNS = 10;

  function widthOf({ object = '', title, values, kind }: StepColumn): number {
    const longest = values.reduce((most, value) => (value.length > most.length ? value : most), '');
    const widest = Math.max(...[object, title, longest].map((text) => textWidth(text, 'name')));
    return Math.max(56, Math.min(widest + 28, kind === 'summary' ? 280 : 220));
  }

  const scroller = new Scroller();
  const own = $derived(stepColumns(trace));
  const constants = $derived(
    new Set(own.length > FEW_COLUMNS && trace.steps.length > 1 ? own.filter(isConstant) : []),
  );
  let showsConstants = $state(false);
  const columns = $derived(
    withWatches(
      own.filter((column) => showsConstants || !constants.has(column)),
      watches,
    ),
  );
  const edges = $derived.by(() => {
    let x = 0;
    return [0, ...columns.map((column) => (x += widthOf(column)))];
  });
  const stops = $derived(Array.from({ length: trace.steps.length + 1 }, (_, index) => index * ROW));
  const rows = $derived(stretchesIn(stops, ...scroller.down));
  const shown = $derived(stretchesIn(edges, ...scroller.across));
  const head = $derived(columns.some(({ object }) => object) ? 44 : 30);
  const indent = $derived(edges[shown[0] ?? 0]);

  $effect(() => {
    const [top, sized] = [stops[step] ?? 0, scroller.height > 0];
    if (sized) untrack(() => scroller.reveal('top', top, top + ROW, head));
  });
</script>

<div class="steps">
  <div
    class="scroller"
    role="grid"
    aria-label="Steps of the trace"
    aria-readonly="true"
    aria-rowcount={trace.steps.length + 1}
    aria-colcount={columns.length + 1}
    tabindex="0"
    {@attach scroller.attach}
    onkeydown={stepKeys(step, trace.steps.length, onstep)}
  >
    <div
      class="sheet"
      role="rowgroup"
      style:width="{GUTTER + edges[columns.length]}px"
      style:height="{head + trace.steps.length * ROW}px"
    >
      <div class="row head" role="row" aria-rowindex={1} style:height="{head}px">
        <div
          class="number"
          role="columnheader"
          aria-colindex={1}
          style:width="{GUTTER}px"
          style:margin-right="{indent}px"
        >
          Step
        </div>
        {#each shown as index (index)}
          {const { object, title, kind } = $derived(columns[index])}
          {const opens = $derived(object !== columns[index - 1]?.object)}
          <div
            class={['cell', kind, { opens }]}
            role="columnheader"
            aria-colindex={index + 2}
            style:width="{edges[index + 1] - edges[index]}px"
            {title}
          >
            {#if object}<span class={['object', { 'visually-hidden': !opens }]}>{object}</span>{/if}
            <span>{title}</span>
          </div>
        {/each}
      </div>
      {#each rows as row (row)}
        {const remarks = $derived(remarksOf(trace, row).join('\n'))}
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
        <div
          class={['row body', { looping: trace.loopStart !== undefined && row > trace.loopStart }]}
          role="row"
          aria-rowindex={row + 2}
          aria-selected={row === step}
          data-step={row}
          style:top="{head + row * ROW}px"
          style:height="{ROW}px"
          onclick={() => onstep(row)}
        >
          <div
            class="number"
            role="rowheader"
            aria-colindex={1}
            title={remarks || undefined}
            style:width="{GUTTER}px"
            style:margin-right="{indent}px"
          >
            {row}
            {#if row === trace.loopStart}<span class="badge loop" aria-hidden="true">↻</span>{/if}
            {#if trace.steps[row].assumptions.length > 0}<span class="badge" aria-hidden="true">?</span>{/if}
            {#if remarks}<span class="visually-hidden">{remarks}</span>{/if}
          </div>
          {#each shown as index (index)}
            {const column = $derived(columns[index])}
            {const changed = $derived(isChanged(column, row))}
            {const value = $derived(column.values[row] ?? '')}
            <div
              class={['cell', column.kind, { opens: column.object !== columns[index - 1]?.object }]}
              role="gridcell"
              aria-colindex={index + 2}
              data-changed={changed || undefined}
              style:width="{edges[index + 1] - edges[index]}px"
              title={value.length > 24 ? value : undefined}
            >
              {#if changed}<mark>{value || '–'}</mark>{:else}<span>{value}</span>{/if}
            </div>
          {/each}
        </div>
      {/each}
    </div>
  </div>
  {#if constants.size > 0}
    <label>
      <input type="checkbox" bind:checked={showsConstants} />
      Show the {constants.size === 1
        ? 'value that never changes'
        : `${constants.size} values that never change`}
    </label>
  {/if}
</div>

<style>
  .steps {
    display: flex;
    flex-direction: column;
    height: 100%;
    background: var(--surface);
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
  }

  .scroller {
    flex: 1;
    min-height: 0;
    overflow: auto;
    overflow-anchor: none;
  }

  .sheet {
    position: relative;
    min-width: 100%;
  }

  .row {
    display: flex;
    width: 100%;
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }

  .head {
    position: sticky;
    z-index: 2;
    top: 0;
    border-color: var(--border-strong);
    color: var(--text-muted);
    font-size: var(--text-xs);
    font-weight: 600;
  }

  .body {
    position: absolute;
    cursor: pointer;
  }

  .body:hover {
    background: var(--surface-muted);
  }

  .body[aria-selected='true'] {
    background: var(--accent-soft);
  }

  .number,
  .cell {
    position: relative;
    display: flex;
    flex: none;
    align-items: center;
    padding: 0 6px;
    white-space: nowrap;
  }

  .head > div {
    flex-direction: column;
    align-items: stretch;
    justify-content: end;
    padding-bottom: 6px;
    line-height: 1.35;
  }

  .number {
    position: sticky;
    z-index: 1;
    left: 0;
    gap: 4px;
    padding-left: var(--space-3);
    background: inherit;
    color: var(--text-muted);
  }

  .looping .number {
    box-shadow: inset 3px 0 var(--accent);
  }

  [aria-selected='true'] .number {
    color: var(--accent);
    font-weight: 600;
  }

  .badge {
    width: 15px;
    border-radius: 50%;
    background: var(--caution-soft);
    color: var(--caution);
    font-size: 11px;
    font-weight: 600;
    line-height: 15px;
    text-align: center;
  }

  .badge.loop {
    background: var(--accent);
    color: var(--on-accent);
  }

  .cell.opens {
    border-left: 1px solid var(--border);
  }

  .cell > :not(.visually-hidden) {
    overflow: hidden;
    padding: 0 5px;
    text-overflow: ellipsis;
  }

  .body .cell:not(.summary, .signals) > span {
    color: var(--text-muted);
  }

  .object {
    color: var(--text);
  }

  .head .watch {
    color: var(--accent);
  }

  mark {
    border-radius: 4px;
    background: var(--caution-soft);
    color: var(--caution);
    font-weight: 600;
  }

  label {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    padding: var(--space-1) var(--space-2);
    border-top: 1px solid var(--border);
    color: var(--text-muted);
    font-size: var(--text-xs);
  }
</style>
