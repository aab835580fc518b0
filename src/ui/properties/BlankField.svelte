<script lang="ts">
  import type { Blank, Word } from '../../index';
  import ConditionField from './ConditionField.svelte';
  import type { Question } from './question.svelte';

  const { question, blank, words }: { question: Question; blank: Blank; words: Word[] } = $props();
  const hasRoom = $derived(question.hasRoom(blank));
  const length = $derived(question.conditions[blank].length + Number(hasRoom));
</script>

<div class="blank">
  <button
    type="button"
    class="letter"
    aria-label="Fill {blank} from the diagram"
    title="The next click on the diagram goes here"
    aria-pressed={question.target === blank}
    onclick={() => (question.target = blank)}
  >
    {blank}
  </button>
  <div class="conditions">
    {#each { length }, position (position)}<ConditionField {question} {blank} {position} {words} />{/each}
    {#if !hasRoom}
      <div>
        {#each ['and', 'or'] as const as join (join)}
          <button
            type="button"
            class="button quiet small"
            aria-label="{blank} {join}…"
            onclick={() => question.grow(blank, join)}
          >
            + {join}
          </button>
        {/each}
      </div>
    {/if}
  </div>
</div>

<style>
  .blank {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: var(--space-2);
  }

  .conditions {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-1);
  }

  .letter {
    width: 1.625rem;
    height: 1.625rem;
    margin-top: 0.125rem;
    border-radius: 50%;
    background: var(--surface-muted);
    font-size: var(--text-xs);
    font-weight: 600;
    text-align: center;
  }

  .letter[aria-pressed='true'] {
    background: var(--accent);
    color: var(--on-accent);
  }
</style>
