<script lang="ts">
  import type { Snippet } from 'svelte';
  import { headline, qualifiedVerdict, type Result } from '../../index';
  import { isIntended, objectionTo, type Judged } from '../../project/expectations';
  import type { Workspace } from '../state/workspace.svelte';
  import Capped from '../widgets/Capped.svelte';
  import ResultDetail from './ResultDetail.svelte';
  import ResultRow from './ResultRow.svelte';
  import Row from './Row.svelte';
  import { counted } from '../../export/wording';

  interface Props {
    workspace: Workspace;
    result: Result;
    /** A property's own name. */
    name?: string;
    consequences?: Result[];
    /** Further buttons, for when the row is chosen. */
    actions?: Snippet;
  }
  const { workspace, result, name, consequences = [], actions }: Props = $props();
  const NAMED_CONSEQUENCES = 3;

  const chosen = $derived(workspace.chosen === result.id);
  const judged: Judged = $derived(workspace.judged.get(result.id) ?? result);
  const was = $derived(workspace.checks.changeOf(result));
  const unfolded = $derived(chosen || consequences.some(({ id }) => id === workspace.chosen));
  const owner = $derived.by(() => {
    if (result.line !== undefined)
      return `Line ${result.line}${result.instance ? `, in ${result.instance}` : ''}`;
    const several = workspace.charts.all.filter(({ main }) => main).length > 1;
    return several && result.object && !result.subject.includes(result.object)
      ? `In ${result.object}`
      : undefined;
  });
  const following = $derived.by(() => {
    if (consequences.length === 0) return undefined;
    const places = consequences.filter(({ kind }) => kind === 'reachable').map(({ subject }) => subject);
    const names =
      places.slice(0, NAMED_CONSEQUENCES).join(', ') + (places.length > NAMED_CONSEQUENCES ? ', …' : '');
    return counted(consequences.length, 'consequence') + (names && `: ${names} never reached`);
  });
</script>

<Row
  standing={isIntended(judged) ? 'intended' : qualifiedVerdict(result)}
  verdict={result.verdict}
  title={name || headline(result)}
  code={result.kind === 'property' && !name}
  formula={name ? result.subject : undefined}
  note={result.reason ??
    [objectionTo(judged, false), judged.accepted, owner, following].filter(Boolean).join(' · ')}
  hasTrace={result.trace !== undefined}
  {was}
  {chosen}
  onclick={() => workspace.choose(result.id)}
>
  {#if chosen}<ResultDetail {workspace} {result} {actions} />{/if}
  {#if result.remedy && !isIntended(judged)}
    {const { label, settings } = $derived(result.remedy)}
    <div class="remedy">
      <button class="button small" onclick={() => workspace.change({ settings })}>{label}</button>
    </div>
  {/if}
</Row>
{#if unfolded && consequences.length > 0}
  <li>
    <Capped items={consequences} nested>
      {#snippet row(consequence)}<ResultRow {workspace} result={consequence} />{/snippet}
    </Capped>
  </li>
{/if}

<style>
  .remedy {
    padding: 0 var(--space-2) var(--space-2) 2.25rem;
  }

  .remedy button {
    max-width: 100%;
    color: var(--accent);
    overflow-wrap: anywhere;
  }
</style>
