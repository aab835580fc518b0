<script lang="ts">
  import { defaultSettings } from '../../model/settings';
  import { LIMIT_RANGES } from '../../project/project';
  import { exportConfig, exportProject, exportSettings } from '../projects/saving';
  import DiagnosticList from '../results/DiagnosticList.svelte';
  import type { Workspace } from '../state/workspace.svelte';
  import ModelSettings from './ModelSettings.svelte';
  import NumberEntry from './NumberEntry.svelte';
  import Section from './Section.svelte';

  const { workspace }: { workspace: Workspace } = $props();
  const project = $derived(workspace.project);
  const survey = $derived(workspace.survey);
  /** A message with no place in the files is about the settings. */
  const problems = $derived(
    (survey?.diagnostics ?? []).filter(({ severity, position }) => severity !== 'info' && !position),
  );
  const changed = $derived(JSON.stringify(project.settings) !== JSON.stringify(defaultSettings()));

  let beforeReset = $state.raw<typeof project.settings>();

  function reset(): void {
    beforeReset = project.settings;
    workspace.change({ settings: defaultSettings() });
  }
</script>

{#if problems.length > 0}<div class="problems">
    <DiagnosticList {workspace} diagnostics={problems} />
  </div>{/if}
{#if survey}<ModelSettings {workspace} {survey} />{/if}
<Section
  title="Limits"
  state="{project.timeoutSeconds} s, {project.memoryMegabytes} MB"
  hint="A check that reaches a limit ends as unknown, never as holds."
  open={!workspace.model}
>
  <NumberEntry
    label="Time for each check, in seconds"
    value={project.timeoutSeconds}
    {...LIMIT_RANGES.timeoutSeconds}
    onchange={(timeoutSeconds) => workspace.change({ timeoutSeconds })}
  />
  <NumberEntry
    label="Memory, in MB"
    value={project.memoryMegabytes}
    {...LIMIT_RANGES.memoryMegabytes}
    onchange={(memoryMegabytes) => workspace.change({ memoryMegabytes })}
  />
</Section>
<div class="files">
  <button class="button small" onclick={() => exportProject(project)}>Download the project</button>
  <button
    class="button small"
    title="Keep it beside the model in a repository, for counterplay check"
    onclick={() => exportConfig(project)}
  >
    Download counterplay.json
  </button>
  {#if survey}
    <button class="button small" onclick={() => exportSettings(project)}>Download the settings</button>
    {#if changed}
      <button class="button quiet small" onclick={reset}>Reset</button>
    {:else if beforeReset}
      <button class="button quiet small" onclick={() => workspace.change({ settings: beforeReset })}>
        Undo the reset
      </button>
    {/if}
    <p class="muted">
      Drop a settings file on the page to apply it, or give it to <code>counterplay check --settings</code>.
    </p>
  {/if}
</div>

<style>
  .problems {
    padding: var(--space-3) var(--space-4) 0;
  }

  .files {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-2) var(--space-1);
    padding: var(--space-4);
    font-size: var(--text-xs);
  }
</style>
