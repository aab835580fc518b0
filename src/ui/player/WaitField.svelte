<script lang="ts">
  import { durationText, parseDuration, type Simulation } from '../../index';

  interface Props {
    time: NonNullable<Simulation['time']>;
    onwait: (milliseconds: number) => void;
  }
  const { time, onwait }: Props = $props();

  const most = $derived(
    time.latest === undefined ? undefined : Math.round((time.latest - time.now) * 1000) / 1000,
  );
  const suggested = $derived(durationText(most === undefined ? 1000 : Math.ceil(most / 2)));
  let text = $state('');
  const wanted = $derived(parseDuration(text || suggested));

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (wanted) onwait(Math.min(wanted, most ?? Infinity));
  }
</script>

<form onsubmit={submit}>
  <button
    class="button small"
    disabled={!wanted}
    title={most === undefined ? undefined : `A timer must fire within ${durationText(most)}`}
  >
    Let time pass
  </button>
  <input
    class="field"
    aria-label="Time to let pass"
    aria-invalid={!wanted}
    placeholder={suggested}
    size="7"
    bind:value={text}
  />
</form>

<style>
  form {
    display: flex;
    gap: var(--space-1);
  }

  input {
    width: 5.5rem;
    min-height: 0;
    padding-block: 0;
    font-size: var(--text-xs);
  }
</style>
