<script lang="ts">
  import type { Settings } from '../../model/settings';
  import type { Assumption } from '../../index';
  import Capped from '../widgets/Capped.svelte';
  import type { Workspace } from '../state/workspace.svelte';
  import { withEntry } from './editing';
  import Section from './Section.svelte';

  interface Props {
    workspace: Workspace;
    assumptions: Assumption[];
    onchange: (changes: Partial<Settings>) => void;
  }
  const { workspace, assumptions, onchange }: Props = $props();
  const TABLES = { guard: 'guards', effect: 'effects' } as const;
  const HINTS = { guard: 'A condition, such as count < 3', effect: 'Statements, such as count++' };

  type Replaceable = NonNullable<Assumption['replaceable']>;
  const settings = $derived(workspace.project.settings);
  const replaced = $derived(
    (['guard', 'effect'] as const).flatMap((kind) =>
      Object.keys(settings[TABLES[kind]]).map((text) => ({ kind, text })),
    ),
  );
  const readingOf = ({ kind, text }: Replaceable): string =>
    Object.hasOwn(settings[TABLES[kind]], text) ? settings[TABLES[kind]][text] : '';

  function replace({ kind, text }: Replaceable, reading: string): void {
    onchange({ [TABLES[kind]]: withEntry(settings[TABLES[kind]], text, reading.trim() || undefined) });
  }
</script>

{#snippet readingField(replaceable: Replaceable)}
  {#key replaceable.text}
    <input
      class="field code"
      aria-label="Reading of the {replaceable.kind} {replaceable.text}"
      placeholder={HINTS[replaceable.kind]}
      value={readingOf(replaceable)}
      onchange={(event) => replace(replaceable, event.currentTarget.value)}
    />
  {/key}
{/snippet}

{#snippet list(items: Assumption[])}
  <Capped {items}>
    {#snippet row(assumption)}
      <li class={assumption.effect}>
        <button
          disabled={!assumption.element && !assumption.position}
          onclick={() => workspace.locate(assumption)}
        >
          {assumption.text}
        </button>
        {#if assumption.replaceable && !readingOf(assumption.replaceable)}{@render readingField(
            assumption.replaceable,
          )}{/if}
      </li>
    {/snippet}
  </Capped>
{/snippet}

<Section
  title="Assumptions"
  state={[assumptions.length || 'none', replaced.length > 0 && `${replaced.length} replaced`]
    .filter(Boolean)
    .join(', ')}
  hint="What could not be read, and what stands in for it. Give an expression to make the verdicts certain."
  open={assumptions.length + replaced.length > 0}
>
  <Capped items={replaced}>
    {#snippet row(replaceable)}
      <li class="replaced">
        <span>The {replaceable.kind} <code>{replaceable.text}</code> is read as:</span>
        {@render readingField(replaceable)}
      </li>
    {/snippet}
  </Capped>
  {@render list(assumptions)}
</Section>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-1);
    margin-bottom: var(--space-3);
    padding-left: var(--space-3);
    border-left: 2px solid var(--caution);
    font-size: var(--text-xs);
  }

  .replaced {
    border-color: var(--holds);
  }

  button:disabled {
    opacity: 1;
  }

  button:hover:not(:disabled) {
    color: var(--accent);
  }

  input {
    font-size: var(--text-xs);
  }
</style>
