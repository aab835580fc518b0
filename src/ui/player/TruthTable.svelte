<script lang="ts">
  import type { Trace, TruthRow } from '../../index';

  interface Props {
    rows: TruthRow[];
    trace: Trace;
    step: number;
    onstep: (step: number) => void;
  }
  const { rows, trace, step, onstep }: Props = $props();
  const WINDOW = 24;

  /** A long trace shows the page of steps that holds the current one. */
  const first = $derived(step - (step % WINDOW));
  const steps = $derived(
    Array.from({ length: Math.min(WINDOW, trace.steps.length - first) }, (_, at) => first + at),
  );
</script>

<table>
  <caption class="visually-hidden">The truth of each part of the property at each step</caption>
  <thead>
    <tr>
      <th scope="col" class="part eyebrow">Part of the property</th>
      {#each steps as column (column)}
        <th scope="col" class={{ current: column === step, loop: column === trace.loopStart }}>
          <button title={trace.steps[column].summary} onclick={() => onstep(column)}>{column}</button>
        </th>
      {/each}
      <td class="rest"></td>
    </tr>
  </thead>
  <tbody>
    {#each rows as { text, depth, values }, at (at)}
      <tr>
        <th scope="row" class="part" style:padding-left="{1 + depth * 0.75}rem" title={text}>
          <code>{text}</code>
        </th>
        {#each steps as column (column)}
          {const value = $derived(values[column])}
          <td class={{ current: column === step, loop: column === trace.loopStart }}>
            <span class={String(value)} role="img" aria-label={String(value ?? 'undecided')}>
              {value === null ? '·' : value ? 'T' : 'F'}
            </span>
          </td>
        {/each}
        <td class="rest"></td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    border-collapse: collapse;
    font-size: var(--text-xs);
  }

  tr {
    border-bottom: 1px solid var(--border);
  }

  th,
  td {
    padding: var(--space-1) 2px;
    text-align: center;
  }

  .rest {
    width: 100%;
  }

  .part {
    position: sticky;
    left: 0;
    max-width: min(26rem, 40vw);
    padding: 0 var(--space-4);
    overflow: hidden;
    background: var(--surface);
    text-align: left;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  code {
    font-weight: 400;
  }

  button,
  span {
    display: block;
    min-width: 1.5rem;
    border-radius: 4px;
    color: var(--text-muted);
    line-height: 1.5rem;
    text-align: center;
  }

  .current {
    background: var(--accent-soft);
  }

  .loop {
    border-left: 2px solid var(--caution);
  }

  .true {
    background: var(--holds);
    color: var(--surface);
    font-weight: 600;
  }

  .false {
    background: var(--surface-muted);
  }
</style>
