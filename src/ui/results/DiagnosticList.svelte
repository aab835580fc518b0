<script lang="ts">
  import type { Diagnostic } from '../../source/diagnostic';
  import { placeText } from '../widgets/place-text';
  import type { Workspace } from '../state/workspace.svelte';
  import Capped from '../widgets/Capped.svelte';

  const { workspace, diagnostics }: { workspace: Workspace; diagnostics: Diagnostic[] } = $props();
  const FIRST = 2;
</script>

<Capped items={diagnostics} first={diagnostics.length > FIRST + 1 ? FIRST : FIRST + 1}>
  {#snippet row(diagnostic)}
    <li class={diagnostic.severity} data-diagnostic={diagnostic.code}>
      {diagnostic.message}
      {#if diagnostic.position || diagnostic.element}
        <button onclick={() => workspace.locate(diagnostic)}>
          {diagnostic.position ? placeText(diagnostic.position) : 'Show on the diagram'}
        </button>
      {/if}
    </li>
  {/snippet}
</Capped>

<style>
  li {
    margin-bottom: var(--space-1);
    padding: var(--space-2) var(--space-3);
    border-radius: var(--radius-sm);
    background: var(--surface-muted);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }

  .warning {
    background: var(--caution-soft);
  }

  .error {
    background: var(--fails-soft);
  }

  button {
    display: block;
    min-height: 1.5rem;
    color: var(--text-muted);
    text-decoration: underline;
    text-underline-offset: 2px;
  }
</style>
