<script lang="ts">
  import {
    confirming,
    isConfirmable,
    qualifiedVerdict,
    type ListedAssumption,
    type Result,
  } from '../../index';
  import type { Workspace } from '../state/workspace.svelte';
  import Capped from '../widgets/Capped.svelte';
  import ReadingField from '../widgets/ReadingField.svelte';

  const { workspace, result }: { workspace: Workspace; result: Result } = $props();

  const settings = $derived(workspace.project.settings);
  const byId = $derived(
    new Map(
      workspace.checks.reports
        .flatMap(({ assumptions }) => assumptions)
        .map((assumption) => [assumption.id, assumption]),
    ),
  );
  const lines = $derived(
    result.assumptions.map((text, at) => ({
      text,
      members: (result.restsOn?.[at] ?? []).flatMap((id) => byId.get(id) ?? []),
    })),
  );
  /** The line that is unfolded. */
  let open = $state<string>();

  function confirm(assumptions: ListedAssumption[]): void {
    workspace.change({ settings: confirming(settings, assumptions) });
  }
</script>

{#snippet confirmButton(assumptions: ListedAssumption[])}
  {#if assumptions.some(isConfirmable)}
    <button
      class="link"
      title="This is so: stop listing it. Settings can undo that."
      onclick={() => confirm(assumptions)}
    >
      {assumptions.length > 1 ? 'Confirm all' : 'Confirm'}
    </button>
  {/if}
{/snippet}

<div class="rests">
  <strong>
    {qualifiedVerdict(result).endsWith('if') ? 'This rests on:' : 'Only possible, since it rests on:'}
  </strong>
  <ul>
    {#each lines as { text, members }, at (at)}
      <li>
        {text}
        {@render confirmButton(members)}
        {#if members.length > 1 || members[0]?.replaceable}
          <button
            class="link"
            aria-expanded={open === text}
            onclick={() => (open = open === text ? undefined : text)}
          >
            {members.some(({ replaceable }) => replaceable) ? 'Replace' : 'List them'}
          </button>
        {/if}
        {#if open === text}
          <Capped items={members}>
            {#snippet row(member)}
              <li class="member">
                {#if members.length > 1}<span>{member.text} {@render confirmButton([member])}</span>{/if}
                {#if member.replaceable}
                  <ReadingField
                    {settings}
                    replaceable={member.replaceable}
                    onchange={(changes) => workspace.change({ settings: { ...settings, ...changes } })}
                  />
                {/if}
              </li>
            {/snippet}
          </Capped>
        {/if}
      </li>
    {/each}
  </ul>
</div>

<style>
  .rests {
    padding: var(--space-2);
    border-radius: var(--radius-sm);
    background: var(--caution-soft);
  }

  strong {
    color: var(--caution);
    font-weight: 600;
  }

  ul {
    display: grid;
    gap: var(--space-1);
    padding-left: var(--space-4);
  }

  .member {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-1);
    margin-top: var(--space-2);
  }

  .link {
    margin-right: var(--space-1);
    color: var(--accent);
    font-weight: 600;
    text-decoration: underline;
    white-space: nowrap;
  }
</style>
