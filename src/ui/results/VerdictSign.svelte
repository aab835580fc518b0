<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import X from '@lucide/svelte/icons/x';
  import Spinner from '../widgets/Spinner.svelte';

  /** A qualified verdict, `intended`, `warning` or `waiting`. */
  const { standing }: { standing: string } = $props();
  const fails = $derived(standing.includes('fail'));
</script>

<span class={['sign', standing.replace(' ', '-'), { failing: fails }]} aria-hidden="true">
  {#if standing === 'waiting'}
    <Spinner />
  {:else if standing === 'warning'}
    <TriangleAlert size={16} />
  {:else if standing === 'unknown'}
    ?
  {:else if fails || standing === 'intended'}
    <X size={11} strokeWidth={3.5} />
  {:else}
    <Check size={11} strokeWidth={3.5} />
  {/if}
</span>

<style>
  /* A certain verdict is a solid disc. One that rests on something is only an outline. */
  .sign {
    display: inline-grid;
    flex: none;
    place-content: center;
    width: 1.125rem;
    height: 1.125rem;
    border: 1.5px dashed;
    border-radius: 50%;
    color: var(--caution);
    font-size: 0.6875rem;
    font-weight: 700;
  }

  .failing {
    color: var(--fails);
  }

  .holds,
  .fails {
    border: 0;
    background: var(--holds);
    color: var(--surface);
  }

  .fails {
    background: var(--fails);
  }

  .unknown,
  .intended {
    border-style: solid;
    color: var(--text-muted);
  }

  .warning,
  .waiting {
    border: 0;
  }
</style>
