<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Settings, VariableSetting } from '../../model/settings';
  import type { Bound } from '../../index';
  import { describeVariable, withVariable } from './editing';
  import Section from './Section.svelte';

  interface Props {
    settings: Settings;
    bounds: Bound[];
    onchange: (changes: Partial<Settings>) => void;
  }
  const { settings, bounds, onchange }: Props = $props();
  const LARGEST = 2 ** 31 - 1;
  const blank = {
    name: '',
    type: 'integer' as VariableSetting['type'],
    min: 0,
    max: 10,
    literals: '',
    initial: '',
  };

  let draft = $state({ ...blank });
  /** The ranges that the model gives or that were inferred, and that no setting has changed. */
  const ranges = $derived(
    bounds
      .flatMap(({ limit }) => (limit.kind === 'range' ? limit : []))
      .filter(({ variable }) => !settings.variables.some(({ name }) => name === variable)),
  );

  function declare(event: SubmitEvent): void {
    event.preventDefault();
    const { type, min, max } = draft;
    const literals = draft.literals.split(/[\s,]+/).filter(Boolean);
    const values = { boolean: {}, integer: { min, max }, enumeration: { literals } }[type];
    const initial = draft.initial.trim() || undefined;
    onchange(withVariable(settings, { name: draft.name.trim(), type, ...values, initial }));
    draft = { ...blank };
  }
</script>

<Section
  title="Variables"
  state={settings.variables.length > 0 ? `${settings.variables.length} set` : undefined}
  hint="Declare a variable that the diagram only mentions, or give one another range."
>
  {#each settings.variables as variable, at (at)}
    <div class="entry">
      <span><code>{variable.name}: {describeVariable(variable)}</code></span>
      <button
        class="button quiet icon small"
        aria-label="Remove {variable.name}"
        onclick={() => onchange({ variables: settings.variables.toSpliced(at, 1) })}
      >
        <X size={14} />
      </button>
    </div>
  {/each}
  {#each ranges as { variable: name, min, max, declared }, at (at)}
    <div class="entry">
      <span>
        <code>{name}: {min}..{max}</code> <small class="muted">{declared ? 'declared' : 'inferred'}</small>
      </span>
      <button
        class="button quiet small"
        aria-label="Change {name}"
        onclick={() => (draft = { ...blank, name, min, max })}
      >
        Change
      </button>
    </div>
  {/each}
  <form onsubmit={declare}>
    <label>Name <input class="field code" required pattern="\s*\S.*" bind:value={draft.name} /></label>
    <label>
      Type
      <select class="field" bind:value={draft.type}>
        <option>integer</option>
        <option>boolean</option>
        <option>enumeration</option>
      </select>
    </label>
    {#if draft.type === 'integer'}
      <label>
        From <input
          class="field"
          type="number"
          required
          min={-LARGEST}
          max={draft.max}
          bind:value={draft.min}
        />
      </label>
      <label>
        To <input class="field" type="number" required min={draft.min} max={LARGEST} bind:value={draft.max} />
      </label>
    {:else if draft.type === 'enumeration'}
      <label class="wide">
        Values <input
          class="field code"
          required
          placeholder="red, amber, green"
          bind:value={draft.literals}
        />
      </label>
    {/if}
    <label>Starts as <input class="field code" placeholder="optional" bind:value={draft.initial} /></label>
    <button class="button">Declare</button>
  </form>
</Section>

<style>
  form {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    align-items: end;
    gap: var(--space-2);
  }

  label {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    font-size: var(--text-xs);
  }

  .wide {
    grid-column: span 2;
  }
</style>
