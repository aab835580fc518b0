<script lang="ts">
  import type { Settings } from '../../model/settings';
  import type { Assumption, ModelSummary } from '../../index';
  import type { Workspace } from '../state/workspace.svelte';
  import Capped from '../widgets/Capped.svelte';
  import ReadingField from '../widgets/ReadingField.svelte';
  import Section from './Section.svelte';

  interface Props {
    workspace: Workspace;
    survey: ModelSummary;
    onchange: (changes: Partial<Settings>) => void;
  }
  const { workspace, survey, onchange }: Props = $props();
  const TABLES = { guard: 'guards', effect: 'effects' } as const;

  type Listed = Pick<Assumption, 'text' | 'replaceable' | 'element' | 'position'>;
  const settings = $derived(workspace.project.settings);
  const confirmed = $derived(settings.confirmed ?? []);
  const isOpen = ({ text }: Listed): boolean => !confirmed.includes(text);
  const assumptions = $derived(survey.assumptions.filter(isOpen));
  const questions = $derived(survey.openQuestions.filter(isOpen));
  const replaced = $derived(
    (['guard', 'effect'] as const).flatMap((kind) =>
      Object.keys(settings[TABLES[kind]]).map((text) => ({ kind, text })),
    ),
  );
</script>

{#snippet list(items: Listed[])}
  <Capped {items}>
    {#snippet row(assumption)}
      {const { text, replaceable, element, position } = $derived(assumption)}
      <li>
        <button disabled={!element && !position} onclick={() => workspace.locate(assumption)}>{text}</button>
        {#if replaceable && !Object.hasOwn(settings[TABLES[replaceable.kind]], replaceable.text)}
          <ReadingField {settings} {replaceable} {onchange} />
        {/if}
      </li>
    {/snippet}
  </Capped>
{/snippet}

<Section
  title="Assumptions"
  state={[
    assumptions.length || 'none',
    replaced.length > 0 && `${replaced.length} replaced`,
    confirmed.length > 0 && `${confirmed.length} confirmed`,
  ]
    .filter(Boolean)
    .join(', ')}
  hint="What could not be read, and what stands in for it. Give an expression to make the verdicts certain."
  open={assumptions.length + replaced.length + confirmed.length > 0}
>
  <Capped items={replaced}>
    {#snippet row(replaceable)}
      <li class="replaced">
        <span>The {replaceable.kind} <code>{replaceable.text}</code> is read as:</span>
        <ReadingField {settings} {replaceable} {onchange} />
      </li>
    {/snippet}
  </Capped>
  <Capped items={confirmed}>
    {#snippet row(text)}
      <li class="replaced">
        <span>Confirmed: {text}</span>
        <button
          class="button small"
          onclick={() => onchange({ confirmed: confirmed.filter((other) => other !== text) })}
        >
          Withdraw
        </button>
      </li>
    {/snippet}
  </Capped>
  {@render list(assumptions)}
</Section>
{#if questions.length > 0}
  <Section
    title="Open questions"
    state={String(questions.length)}
    hint="The file leaves these open. Both readings are checked, and a verdict lists one only if they differ."
  >
    {@render list(questions)}
  </Section>
{/if}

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

  .button {
    justify-self: start;
  }
</style>
