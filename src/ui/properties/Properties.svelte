<script lang="ts">
  import Wand from '@lucide/svelte/icons/wand-sparkles';
  import { isPatternSentence } from '../../index';
  import type { Property } from '../../project/project';
  import DiagnosticList from '../results/DiagnosticList.svelte';
  import ResultRow from '../results/ResultRow.svelte';
  import Row from '../results/Row.svelte';
  import type { Workspace } from '../state/workspace.svelte';
  import FormulaField from './FormulaField.svelte';

  const { workspace, onassist }: { workspace: Workspace; onassist: () => void } = $props();

  /** The text of the property that is being edited. */
  let editing = $state<string>();
  let name = $state('');
  const hint = $derived.by(() => {
    const state = workspace.survey?.words.findLast(
      ({ kind, text }) => kind === 'state' && /^in\([\w.]{1,16}\)$/.test(text),
    );
    return state ? `A formula, such as F ${state.text}` : 'LTL, CTL or an invariant';
  });

  /** The assistant's sentence stays the name only as long as the formula stays. */
  let sentence = $state('');
  let twin = $state.raw<Property>();

  function edit(property: Property): void {
    const isSentence = isPatternSentence(property.name, property.text, workspace.survey?.words ?? []);
    [name, sentence] = isSentence ? ['', property.name] : [property.name, ''];
    [editing, twin] = [property.text, undefined];
  }

  function save(text: string): void {
    twin = workspace.project.properties.find((other) => other.text === text && text !== editing);
    if (twin) return;
    workspace.putProperty({ name: name.trim() || (text === editing ? sentence : ''), text }, editing);
    editing = undefined;
  }
</script>

{#snippet actionsOf(property: Property)}
  <button class="button quiet small" onclick={() => edit(property)}> Edit </button>
  <button class="button quiet small" onclick={() => workspace.removeProperty(property.text)}>Remove</button>
{/snippet}

<section aria-labelledby="properties">
  <div class="heading">
    <h2 id="properties" class="eyebrow">Your properties</h2>
    {#if workspace.model}<button class="button quiet small assist" onclick={onassist}>
        <Wand size={14} />Ask in plain words
      </button>{/if}
  </div>
  <ul class="plain-list">
    {#each workspace.project.properties as property, at (at)}
      {const run = $derived(workspace.checks.properties.get(property.text))}
      {const result = $derived(run?.report?.results.at(0))}
      {#if editing === property.text}
        <li class="editing">
          <input
            class="field"
            aria-label="Name of the property"
            placeholder="A name (optional)"
            bind:value={name}
          />
          <div>
            <FormulaField
              {workspace}
              label="Formula"
              {hint}
              action="Save"
              initial={property.text}
              onsubmit={save}
            />
          </div>
          {#if twin}<p role="alert">You have this already, as “{twin.name || twin.text}”.</p>{/if}
          <button class="button quiet small" onclick={() => (editing = undefined)}>Discard changes</button>
        </li>
      {:else if result}
        {const remarks = $derived(
          (run?.report?.diagnostics ?? []).filter(
            ({ severity, message }) =>
              severity === 'warning' && !workspace.diagnostics.some((known) => known.message === message),
          ),
        )}
        <ResultRow {workspace} {result} name={property.name}>
          {#snippet actions()}{@render actionsOf(property)}{/snippet}
        </ResultRow>
        {#if remarks.length > 0}<li class="beneath">
            <DiagnosticList {workspace} diagnostics={remarks} />
          </li>{/if}
      {:else}
        <Row
          standing={run ? 'unknown' : 'waiting'}
          verdict={run && 'unknown'}
          title={property.name || property.text}
          code={!property.name}
          formula={property.name && property.text}
          note={run?.stopped}
          onclick={() => {}}
        >
          {#if run}<div class="beneath">{@render actionsOf(property)}</div>{/if}
        </Row>
      {/if}
    {/each}
  </ul>
  <div class="composer">
    <FormulaField
      {workspace}
      label="Property"
      {hint}
      action="Check"
      onsubmit={(text) => workspace.putProperty({ name: '', text })}
    />
  </div>
</section>

<style>
  .heading {
    display: flex;
    align-items: center;
    justify-content: space-between;
    min-height: 1.75rem;
    margin-top: -0.25rem;
    padding: 0 0 2px var(--space-2);
  }

  .heading .assist {
    color: var(--accent);
  }

  .composer {
    padding: var(--space-1) var(--space-2) 0;
  }

  .beneath {
    padding: 0 var(--space-2) 0 1.75rem;
  }

  .editing {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-1);
    margin: var(--space-1) 0;
    padding: var(--space-2);
    border-radius: var(--radius-sm);
    background: var(--surface-muted);
  }

  .editing > p {
    color: var(--fails);
    font-size: var(--text-xs);
  }

  .editing > button {
    justify-self: start;
  }
</style>
