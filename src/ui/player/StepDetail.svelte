<script lang="ts">
  import { countdownText, timeText } from '../../index';
  import type { Playback } from '../state/playback.svelte';

  const { playback }: { playback: Playback } = $props();
  const MAX_VALUES = 12;

  const { current, step, last, trace } = $derived(playback);
  /** Whatever changed, and then the other values of the object that moved. */
  const values = $derived.by(() => {
    const objects = current?.objects ?? [];
    const all = objects.flatMap(({ name: object, attributes }, index) =>
      attributes.map(({ name, value, changed }, at) => ({
        relevant: changed || objects.length === 1 || object === current?.object,
        name: objects.length > 1 ? `${object}.${name}` : name,
        value,
        before: changed ? trace?.steps[step - 1]?.objects[index].attributes[at]?.value : undefined,
      })),
    );
    return all
      .filter(({ relevant }) => relevant)
      .sort((a, b) => Number(b.before !== undefined) - Number(a.before !== undefined));
  });
  const time = $derived(trace && timeText(trace, step));
  const loopRemark = $derived.by(() => {
    if (trace?.loopStart === step) return 'The loop starts here.';
    return step === last && trace?.loopStart !== undefined
      ? `Back at step ${trace.loopStart}: this repeats for ever.`
      : '';
  });
</script>

<!-- It scrolls, so the keyboard must reach it. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div role="group" aria-labelledby="this-step" tabindex="0">
  <h3 id="this-step" class="eyebrow">This step</h3>
  <p aria-live={playback.playing ? 'off' : 'polite'}>
    {#if time}<span class="time">{time}</span>{/if}
    <strong>{current?.summary}</strong>
    {#if loopRemark}<span class="loop">{loopRemark}</span>{/if}
  </p>
  {#each current?.assumptions ?? [] as assumption, at (at)}<p class="assumed">Assumed: {assumption}</p>{/each}
  <ul class="plain-list" aria-label="Values">
    {#each values.slice(0, MAX_VALUES) as { name, value, before }, at (at)}
      <li class={{ changed: before !== undefined }}>
        {name}
        {before === undefined ? '=' : `${before} →`} <b>{value}</b>
      </li>
    {/each}
    {#if values.length > MAX_VALUES}<li>{values.length - MAX_VALUES} more in the table</li>{/if}
    {#each current?.timers?.slice(0, MAX_VALUES) ?? [] as timer, at (at)}
      <li>
        {current!.objects.length > 1 ? `${timer.object}: ` : ''}{timer.label}, due
        <b>{countdownText(timer, current!)}</b>
      </li>
    {/each}
  </ul>
</div>

<style>
  p {
    margin-top: 2px;
  }

  strong {
    font-weight: 550;
  }

  .time {
    margin-right: var(--space-1);
    color: var(--accent);
    font-variant-numeric: tabular-nums;
  }

  .loop {
    margin-left: var(--space-1);
  }

  .loop,
  .assumed {
    color: var(--caution);
    font-size: var(--text-xs);
  }

  ul {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-1);
    margin-top: var(--space-2);
  }

  li {
    padding: 1px 0.375rem;
    border-radius: 4px;
    background: var(--surface-muted);
    color: var(--text-muted);
    font: 0.6875rem / 1.125rem var(--font-mono);
  }

  b {
    color: var(--text);
    font-weight: 400;
  }

  .changed,
  .changed b {
    background: var(--caution-soft);
    color: var(--caution);
    font-weight: 600;
  }
</style>
