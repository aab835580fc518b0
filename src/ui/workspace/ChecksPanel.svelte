<script lang="ts">
  import Properties from '../properties/Properties.svelte';
  import type { Workspace } from '../state/workspace.svelte';
  import DiagnosticList from '../results/DiagnosticList.svelte';
  import Findings from '../results/Findings.svelte';
  import { counted } from '../../export/wording';

  const { workspace, onassist }: { workspace: Workspace; onassist: () => void } = $props();
  const problems = $derived(workspace.diagnostics.filter(({ severity }) => severity !== 'info'));
  const remarks = $derived(workspace.diagnostics.filter(({ severity }) => severity === 'info'));
</script>

<div class="panel">
  {#if problems.length > 0}
    <section class="inset" aria-label="Problems in the model">
      <DiagnosticList {workspace} diagnostics={problems} />
    </section>
  {/if}
  <Properties {workspace} {onassist} />
  <Findings {workspace} />
  {#if remarks.length > 0}
    <details class="inset">
      <summary class="eyebrow">{counted(remarks.length, 'remark')} on the file</summary>
      <DiagnosticList {workspace} diagnostics={remarks} />
    </details>
  {/if}
</div>

<style>
  .panel {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1.25rem;
    padding: var(--space-4) var(--space-2);
  }

  .inset {
    padding: 0 var(--space-2);
  }

  summary {
    padding-bottom: var(--space-2);
  }
</style>
