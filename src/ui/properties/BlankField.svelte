<script lang="ts">
  import type { Blank } from '../../properties/patterns';
  import type { Word } from '../../properties/vocabulary';
  import { COMPARISONS, type Question } from './question.svelte';

  const { question, blank, words }: { question: Question; blank: Blank; words: Word[] } = $props();
  const GROUPS: Record<Word['kind'], string> = {
    state: 'In a state',
    sent: 'A signal is sent',
    received: 'A signal is received',
    attribute: 'An attribute compares',
    called: 'An operation is called',
    transition: 'A transition fires',
    builtin: 'The whole system',
  };

  const condition = $derived(question.conditions[blank]);
  const comparisons = $derived(Object.entries(COMPARISONS).slice(0, condition?.word.values ? 2 : undefined));
  const label = $derived(
    { Q: 'Start of the scope', R: 'End of the scope' }[blank as string] ?? `Condition ${blank}`,
  );

  function choose(text: string): void {
    const word = words.find((word) => word.text === text);
    if (word) question.fill(blank, word);
  }
</script>

<div class="blank">
  <button
    type="button"
    aria-label="Fill {blank} from the diagram"
    title="The next click on the diagram goes here"
    aria-pressed={question.target === blank}
    onclick={() => (question.target = blank)}
  >
    {blank}
  </button>
  <select
    class="field word"
    aria-label={label}
    value={condition?.word.text ?? ''}
    onchange={(event) => choose(event.currentTarget.value)}
  >
    <option value="" disabled>{label}…</option>
    {#each Object.entries(GROUPS) as [kind, title] (kind)}
      {const members = $derived(words.filter((word) => word.kind === kind))}
      {#if members.length > 0}
        <optgroup label={title}>
          {#each members as word, at (at)}<option value={word.text}>{word.phrase}</option>{/each}
        </optgroup>
      {/if}
    {/each}
  </select>
  {#if condition?.word.kind === 'attribute'}
    <div class="comparison">
      <select class="field" aria-label="Comparison for {blank}" bind:value={condition.comparison}>
        {#each comparisons as [sign, phrase] (sign)}<option value={sign}>{phrase}</option>{/each}
      </select>
      {#if condition.word.values}
        <select class="field" aria-label="Value for {blank}" bind:value={condition.value}>
          {#each condition.word.values as value (value)}<option>{value}</option>{/each}
        </select>
      {:else}
        <input
          class="field"
          type="number"
          required
          aria-label="Value for {blank}"
          bind:value={condition.value}
        />
      {/if}
    </div>
  {:else if condition}
    <label><input type="checkbox" aria-label="not {blank}" bind:checked={condition.negated} />not</label>
  {/if}
</div>

<style>
  .blank {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-1) var(--space-2);
  }

  button {
    width: 1.625rem;
    height: 1.625rem;
    border-radius: 50%;
    background: var(--surface-muted);
    font-size: var(--text-xs);
    font-weight: 600;
    text-align: center;
  }

  button[aria-pressed='true'] {
    background: var(--accent);
    color: var(--on-accent);
  }

  .word,
  .comparison > * {
    flex: 1;
    width: 0;
  }

  .comparison {
    display: flex;
    flex-basis: 100%;
    gap: var(--space-1);
    padding-left: 2.125rem;
  }

  label {
    display: flex;
    align-items: center;
    font-size: var(--text-xs);
  }
</style>
