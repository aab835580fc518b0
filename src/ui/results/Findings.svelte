<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { headline, type Result } from '../../index';
  import { unusedAcceptances } from '../../project/expectations';
  import type { Workspace } from '../state/workspace.svelte';
  import Capped from '../widgets/Capped.svelte';
  import { failuresOf, groupsOf } from '../../export/result-groups';
  import ResultRow from './ResultRow.svelte';
  import Row from './Row.svelte';
  import { counted } from '../../export/wording';

  const { workspace }: { workspace: Workspace } = $props();
  const FIRST_WARNINGS = 4;

  const run = $derived(workspace.checks.automatic);
  const results = $derived((run?.report ?? workspace.checks.early)?.results ?? []);
  const warnings = $derived(run?.report?.warnings ?? []);
  const statesOnly = $derived(workspace.charts.all.every(({ kind }) => kind === 'stateMachine'));
  const isMeant = ({ id }: Result): boolean => workspace.judged.get(id)?.accepted !== undefined;
  const failures = $derived([
    ...failuresOf(results.filter((result) => !isMeant(result))),
    ...failuresOf(results.filter(isMeant)),
  ]);
  const unused = $derived(
    workspace.checks.busy || !run?.report
      ? []
      : unusedAcceptances(workspace.checks.results, workspace.project.accept),
  );
  const expanded = new SvelteSet<string>();
</script>

<section aria-labelledby="findings">
  <h2 id="findings" class="eyebrow">{workspace.model ? 'Automatic checks' : 'Specifications in the file'}</h2>
  {#if !run}
    <ul class="plain-list"><Row standing="waiting" title="Checking…" onclick={() => {}} /></ul>
  {:else if run.stopped}
    <ul class="plain-list">
      <Row standing="unknown" verdict="unknown" title="Not decided" note={run.stopped} onclick={() => {}} />
    </ul>
  {:else if results.length === 0}
    <p class="muted">There are no results.</p>
  {/if}
  <Capped items={failures}>
    {#snippet row({ result, consequences })}<ResultRow {workspace} {result} {consequences} />{/snippet}
  </Capped>
  <Capped items={groupsOf(results, statesOnly)}>
    {#snippet row({ key, title, standing, results: members })}
      {#if members.length === 1}
        <ResultRow {workspace} result={members[0]} />
      {:else}
        {const open = $derived(expanded.has(key))}
        {const changed = $derived(members.filter((member) => workspace.checks.changeOf(member)).length)}
        <Row
          {standing}
          {title}
          verdict={members[0].verdict}
          note={members[0].reason ?? (changed ? `${counted(changed, 'verdict')} changed` : undefined)}
          expanded={open}
          onclick={() => (open ? expanded.delete(key) : expanded.add(key))}
        >
          {#if open}
            <Capped items={members} nested>
              {#snippet row(result)}<ResultRow {workspace} {result} />{/snippet}
            </Capped>
          {/if}
        </Row>
      {/if}
    {/snippet}
  </Capped>
</section>

{#if unused.length > 0}
  <section aria-labelledby="unused">
    <h2 id="unused" class="eyebrow">Accepted, but no longer found</h2>
    <Capped items={unused}>
      {#snippet row(acceptance)}
        <Row
          standing="warning"
          title={headline({ ...acceptance, verdict: 'fails' })}
          note={acceptance.reason}
          onclick={() => {}}
        >
          <button
            class="button quiet small"
            onclick={() =>
              workspace.change({ accept: workspace.project.accept?.filter((other) => other !== acceptance) })}
          >
            Remove the acceptance
          </button>
        </Row>
      {/snippet}
    </Capped>
  </section>
{/if}

{#if warnings.length > 0}
  <section aria-labelledby="warnings">
    <h2 id="warnings" class="eyebrow">Worth a look</h2>
    <Capped items={warnings} first={FIRST_WARNINGS}>
      {#snippet row({ id, message, trace })}
        <Row
          standing="warning"
          title={message}
          hasTrace={trace !== undefined}
          chosen={workspace.chosen === id}
          onclick={() => workspace.choose(id)}
        />
      {/snippet}
    </Capped>
  </section>
{/if}

<style>
  h2,
  p {
    padding: 0 var(--space-2) var(--space-1);
  }
</style>
