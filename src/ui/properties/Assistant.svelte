<script lang="ts">
  import {
    hasDuration,
    hasScope,
    MAX_TIMES,
    PATTERN_CATALOGUE,
    SCOPE_CATALOGUE,
    SCOPED_PATTERNS,
    SCOPES,
    TIMED_PATTERNS,
    UNSCOPED_PATTERNS,
  } from '../../index';
  import type { Workspace } from '../state/workspace.svelte';
  import BlankField from './BlankField.svelte';
  import { Question } from './question.svelte';
  import ScopeTimeline from './ScopeTimeline.svelte';

  const { workspace, onclose }: { workspace: Workspace; onclose: () => void } = $props();
  const question = new Question();
  const words = $derived(workspace.survey?.words ?? []);
  const { sentence, formula } = $derived(question.built);
  const known = $derived(workspace.project.properties.find(({ text }) => text === formula));

  $effect(() =>
    workspace.pickWith((element, object) => {
      const fitting = words.filter((word) => word.element === element);
      const word = fitting.find((word) => word.object === object) ?? fitting.at(0);
      if (word) question.fill(question.target, word);
    }),
  );

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (!formula) return;
    workspace.putProperty({ name: known?.name || sentence.replace(/\.$/, ''), text: formula });
    onclose();
  }
</script>

<form aria-labelledby="assistant" onsubmit={submit}>
  <h2 id="assistant">Ask in plain words</h2>
  <label>
    <span class="eyebrow">What should be true?</span>
    <select class="field" bind:value={question.pattern} {@attach (select) => select.focus()}>
      <optgroup label="Rules for every run">
        {#each SCOPED_PATTERNS as id (id)}<option value={id}>{PATTERN_CATALOGUE[id].title}</option>{/each}
      </optgroup>
      <optgroup label="Everyday questions">
        {#each UNSCOPED_PATTERNS as id (id)}<option value={id}>{PATTERN_CATALOGUE[id].title}</option>{/each}
      </optgroup>
      <optgroup label="Time">
        {#each TIMED_PATTERNS as id (id)}<option value={id}>{PATTERN_CATALOGUE[id].title}</option>{/each}
      </optgroup>
    </select>
  </label>
  {#if hasDuration(question.pattern)}
    <label>
      <span class="eyebrow">How long? (ms, s, min or h)</span>
      <input class="field" required aria-invalid={!question.milliseconds} bind:value={question.duration} />
    </label>
  {/if}
  {#if question.pattern === 'bounded-existence'}
    <label>
      <span class="eyebrow">How many times at most?</span>
      <input class="field" type="number" required min="1" max={MAX_TIMES} bind:value={question.times} />
    </label>
  {/if}
  {#if hasScope(question.pattern)}
    <div class="scope">
      <label>
        <span class="eyebrow">When?</span>
        <select class="field" bind:value={question.scope}>
          {#each SCOPES as id (id)}<option value={id}>{SCOPE_CATALOGUE[id].title}</option>{/each}
        </select>
      </label>
      <ScopeTimeline scope={question.scope} />
    </div>
  {/if}
  <div class="blanks">
    <span class="eyebrow">Click on the diagram, or choose from the list</span>
    {#each question.blanks as blank (blank)}<BlankField {question} {blank} {words} />{/each}
  </div>
  <output>
    <span class="sentence">{sentence}</span>
    {#if formula}<code>{formula}</code>{/if}
    {#if known?.name}<span class="muted">You have this already, as “{known.name}”.</span>{/if}
  </output>
  <div class="actions">
    <button class="button primary" disabled={!formula}>Check this</button>
    <button class="button quiet" type="button" onclick={onclose}>Back</button>
  </div>
</form>

<style>
  form,
  label,
  .blanks,
  .scope,
  output {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-1);
  }

  form {
    gap: var(--space-4);
    padding: var(--space-4);
  }

  output {
    gap: var(--space-2);
    padding: var(--space-3);
    border-radius: var(--radius-md);
    background: var(--accent-soft);
    overflow-wrap: anywhere;
  }

  .sentence {
    font-size: 0.9375rem;
    font-weight: 500;
  }

  code {
    color: var(--text-muted);
    font-size: var(--text-xs);
  }

  .actions {
    display: flex;
    gap: var(--space-2);
  }
</style>
