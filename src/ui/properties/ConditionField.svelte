<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { COMPARISONS, type Blank, type Word } from '../../index';
  import type { Question } from './question.svelte';

  interface Props {
    question: Question;
    blank: Blank;
    /** Among the blank's conditions. One past the last is an empty field. */
    position: number;
    words: Word[];
  }
  const { question, blank, position, words }: Props = $props();
  const GROUPS: Record<Word['kind'], string> = {
    state: 'In a state',
    sent: 'A signal is sent',
    received: 'A signal is received',
    attribute: 'An attribute compares',
    called: 'An operation is called',
    transition: 'A transition fires',
    builtin: 'The whole system',
  };

  const condition = $derived(question.conditions[blank].at(position));
  const joining = $derived(position > 0 && !question.isList(blank) && (condition ?? question.growing));
  const comparisons = $derived(Object.entries(COMPARISONS).slice(0, condition?.word.values ? 2 : undefined));
  const number = $derived(position > 0 ? ` ${position + 1}` : '');
  const name = $derived(blank + number);
  const label = $derived(
    ({ Q: 'Start of the scope', R: 'End of the scope' }[blank as string] ?? `Condition ${blank}`) + number,
  );

  function choose(text: string): void {
    const word = words.find((word) => word.text === text);
    if (word) question.fill(blank, word, position);
  }
</script>

<div class="condition">
  {#if joining}
    <select class="field" aria-label="Join {name} with" bind:value={joining.join}>
      <option>and</option>
      <option>or</option>
    </select>
  {/if}
  <select
    class="field word"
    aria-label={label}
    value={condition?.word.text ?? ''}
    onchange={(event) => choose(event.currentTarget.value)}
  >
    <option value="" disabled>{position > 0 ? 'Another condition' : label}…</option>
    {#each Object.entries(GROUPS) as [kind, title] (kind)}
      {const members = $derived(words.filter((word) => word.kind === kind))}
      {#if members.length > 0}
        <optgroup label={title}>
          {#each members as word, at (at)}<option value={word.text}>{word.phrase}</option>{/each}
        </optgroup>
      {/if}
    {/each}
  </select>
  {#if condition && condition.word.kind !== 'attribute'}
    <label><input type="checkbox" aria-label="not {name}" bind:checked={condition.negated} />not</label>
  {/if}
  {#if condition && question.conditions[blank].length > 1}
    <button
      type="button"
      class="button quiet icon small"
      aria-label="Take out {name}"
      onclick={() => question.remove(blank, position)}
    >
      <X size={13} />
    </button>
  {/if}
  {#if condition?.word.kind === 'attribute'}
    <div class="comparison">
      <select class="field" aria-label="Comparison for {name}" bind:value={condition.comparison}>
        {#each comparisons as [sign, phrase] (sign)}<option value={sign}>{phrase}</option>{/each}
      </select>
      {#if condition.word.values}
        <select class="field" aria-label="Value for {name}" bind:value={condition.value}>
          {#each condition.word.values as value (value)}<option>{value}</option>{/each}
        </select>
      {:else}
        <input
          class="field"
          type="number"
          required
          aria-label="Value for {name}"
          bind:value={condition.value}
        />
      {/if}
    </div>
  {/if}
</div>

<style>
  .condition {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-1);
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
  }

  label {
    display: flex;
    align-items: center;
    font-size: var(--text-xs);
  }
</style>
