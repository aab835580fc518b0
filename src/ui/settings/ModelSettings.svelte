<script lang="ts">
  import type { ModelSummary } from '../../index';
  import type { Settings } from '../../model/settings';
  import FormulaField from '../properties/FormulaField.svelte';
  import { counted } from '../../export/wording';
  import type { Workspace } from '../state/workspace.svelte';
  import Assumptions from './Assumptions.svelte';
  import Channels from './Channels.svelte';
  import { including } from './editing';
  import Section from './Section.svelte';
  import Tick from './Tick.svelte';
  import Variables from './Variables.svelte';

  const { workspace, survey }: { workspace: Workspace; survey: ModelSummary } = $props();
  const SCENARIO_HINT = 'create T1 from track\nlink R1 via route with T1 via tracks';

  const settings = $derived(workspace.project.settings);
  const { environment, fairness, validEnds } = $derived(settings);

  const strong = $derived(fairness.strong ?? []);
  const states = $derived(
    survey.words.flatMap(({ kind, object, label }) =>
      kind === 'state' ? { label, full: `${object}.${label}` } : [],
    ),
  );
  /** Those that name no state of the model as it is now. */
  const unknownEnds = $derived(
    validEnds
      .filter((name) => !states.some(({ label, full }) => name === label || name === full))
      .map((name) => ({ label: name, full: name })),
  );
  const diagramNames = $derived((workspace.model?.behaviours ?? []).flatMap(({ name }) => name || []));

  function change(changes: Partial<Settings>): void {
    workspace.change({ settings: { ...settings, ...changes } });
  }

  function offer(event: string, offered: boolean): void {
    const withhold = including(environment.withhold, event, !offered);
    change({
      environment: { ...environment, offer: including(environment.offer, event, offered), withhold },
    });
  }

  function assumeStrong(name: string, assumed: boolean): void {
    change({ fairness: { ...fairness, strong: including(strong, name, assumed) } });
  }

  function includeDiagram(name: string, included: boolean): void {
    const diagrams = including(
      settings.diagrams.length > 0 ? settings.diagrams : diagramNames,
      name,
      included,
    );
    change({ diagrams: diagramNames.every((each) => diagrams.includes(each)) ? [] : diagrams });
  }
</script>

<Assumptions {workspace} {survey} onchange={change} />
<Variables {settings} bounds={survey.bounds} onchange={change} />

<Section
  title="Environment"
  state="offers {counted(survey.events.filter(({ offered }) => offered).length, 'event')}"
  hint="The world outside the model. By default it may send, at any time, each event that nothing in the model sends."
>
  <Tick
    label="It waits until the whole system is quiet"
    checked={environment.pace === 'quiet'}
    onchange={(quiet) => change({ environment: { ...environment, pace: quiet ? 'quiet' : 'any' } })}
  />
  <Tick
    label="It may stay silent for ever"
    checked={environment.mayStaySilent}
    onchange={(mayStaySilent) => change({ environment: { ...environment, mayStaySilent } })}
  />
  {#if survey.events.length > 0}
    <div role="group" aria-labelledby="offered-events">
      <h3 id="offered-events" class="eyebrow">It sends</h3>
      {#each survey.events as { name, offered, sentByModel } (name)}
        <Tick
          label={name}
          note={sentByModel ? 'sent by the model' : undefined}
          checked={offered}
          onchange={(on) => offer(name, on)}
        />
      {/each}
    </div>
  {/if}
</Section>

<Channels {settings} bounds={survey.bounds} onchange={change} />

<Section
  title="Valid ends"
  state={validEnds.length > 0 ? counted(validEnds.length, 'state') : undefined}
  hint="States in which an object may rest for ever without that being a deadlock. Final states count already."
>
  <div>
    {#each [...unknownEnds, ...states] as { label, full }, at (at)}
      <Tick
        label={survey.objects.length > 1 ? full : label}
        checked={validEnds.includes(full) || validEnds.includes(label)}
        onchange={(valid) =>
          change({ validEnds: including(including(validEnds, label, false), full, valid) })}
      />
    {/each}
  </div>
</Section>

<Section
  title="Fairness"
  state="{survey.fairnessNames.filter((name) => !fairness.off.includes(name)).length +
    fairness.extra.length +
    strong.length} on"
  hint="“Sooner or later” is judged only on fair runs, in which none of these is put off for ever."
>
  <div>
    {#each survey.fairnessNames as name, at (at)}
      <Tick
        label={name}
        checked={!fairness.off.includes(name)}
        onchange={(on) => change({ fairness: { ...fairness, off: including(fairness.off, name, !on) } })}
      />
    {/each}
    {#each strong as name (name)}
      <Tick label="Not passed over for ever: {name}" checked onchange={() => assumeStrong(name, false)} />
    {/each}
    {#each fairness.extra as condition (condition)}
      <Tick
        label="Again and again: {condition}"
        checked
        onchange={() =>
          change({ fairness: { ...fairness, extra: including(fairness.extra, condition, false) } })}
      />
    {/each}
  </div>
  <select
    class="field"
    aria-label="Strong fairness"
    onchange={({ currentTarget: select }) => {
      assumeStrong(select.value, true);
      select.selectedIndex = 0;
    }}
  >
    <option value="" disabled selected>Taken in the end, if possible again and again…</option>
    {#each survey.choices.filter((name) => !strong.includes(name)) as name (name)}<option>
        {name}
      </option>{/each}
  </select>
  <div>
    <FormulaField
      {workspace}
      label="Fairness condition"
      hint="True again and again"
      action="Assume"
      onsubmit={(condition) =>
        change({ fairness: { ...fairness, extra: including(fairness.extra, condition, true) } })}
    />
  </div>
</Section>

<Section
  title="Objects"
  state={counted(survey.objects.length, 'object')}
  hint="A scenario names the objects and links them. Without one, they come from the model."
>
  <textarea
    class="field code"
    aria-label="Scenario"
    rows="5"
    placeholder={SCENARIO_HINT}
    value={settings.scenario}
    onchange={(event) => change({ scenario: event.currentTarget.value })}></textarea>
  {#if diagramNames.length > 1}
    <div role="group" aria-labelledby="checked-diagrams">
      <h3 id="checked-diagrams" class="eyebrow">Diagrams to check</h3>
      {#each diagramNames as name, at (at)}
        <Tick
          label={name}
          checked={settings.diagrams.length === 0 || settings.diagrams.includes(name)}
          onchange={(included) => includeDiagram(name, included)}
        />
      {/each}
    </div>
  {/if}
</Section>

<style>
  textarea {
    font-size: var(--text-xs);
    resize: vertical;
  }
</style>
