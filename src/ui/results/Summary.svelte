<script lang="ts">
  import type { Workspace } from '../state/workspace.svelte';
  import { failuresOf } from '../../export/result-groups';
  import { isIntended, objectionTo } from '../../project/expectations';
  import { counted, numberText } from '../../export/wording';

  const { workspace }: { workspace: Workspace } = $props();
  const checks = $derived(workspace.checks);
  const runs = $derived([checks.automatic, ...checks.properties.values()]);
  const judged = $derived([...workspace.judged.values()]);
  const intended = $derived(failuresOf(judged.filter(isIntended)).length);
  const failures = $derived(
    failuresOf(judged.filter((result) => !isIntended(result))).length +
      judged.filter((result) => objectionTo(result, false)).length,
  );
  const undecided = $derived(
    checks.results.filter(({ verdict }) => verdict === 'unknown').length +
      runs.filter((run) => run?.stopped).length,
  );
  const changed = $derived(checks.results.filter((result) => checks.changeOf(result)).length);

  const headline = $derived.by((): { text: string; tone: string } => {
    if (failures > 0) return { text: `${counted(failures, 'problem')} found`, tone: 'fails' };
    if (undecided > 0) return { text: 'Not everything is decided', tone: 'unknown' };
    if (checks.results.length === 0) return { text: 'Nothing was checked', tone: 'unknown' };
    const certain = checks.results.every(({ assumptions, vacuous }) => assumptions.length === 0 && !vacuous);
    return certain
      ? { text: intended > 0 ? 'All is as intended' : 'Every check holds', tone: 'holds' }
      : { text: 'No problem found, with caveats', tone: 'caution' };
  });

  function statesText(count: string): string {
    const size =
      count.length > 12 ? `${count[0]}.${count[1]}e${count.length - 1}` : numberText(Number(count));
    return `${size} ${count === '1' ? 'configuration' : 'configurations'}`;
  }

  const facts = $derived.by(() => {
    const warnings = checks.automatic?.report?.warnings.length ?? 0;
    const states = checks.automatic?.report?.reachableStates;
    return [
      counted(checks.results.length, 'check'),
      intended > 0 && `${intended} intended`,
      undecided > 0 && `${undecided} unknown`,
      warnings > 0 && counted(warnings, 'warning'),
      states && statesText(states),
      checks.earlier && `${changed ? counted(changed, 'verdict') : 'no verdict'} changed`,
    ].filter(Boolean);
  });
</script>

<div class="summary" aria-busy={checks.busy}>
  {#if checks.busy && !checks.refreshing}
    {const { activity, fraction, states } = $derived(checks.progress ?? { activity: 'Checking' })}
    <div class="words">
      <strong>{activity}…</strong>
      <span>
        {#if states}{counted(states, 'configuration')} so far{:else if fraction}{Math.round(
            fraction * 100,
          )}%{:else}&nbsp;{/if}
      </span>
    </div>
    <button class="button" onclick={() => checks.cancel()}>Cancel</button>
    {#if fraction === undefined}
      <progress aria-label={activity}></progress>
    {:else}
      <progress aria-label={activity} value={fraction}></progress>
    {/if}
  {:else}
    <div class="words" role="status">
      <strong class={headline.tone}>{headline.text}</strong>
      <span>{facts.join(' · ')}</span>
    </div>
    {#if undecided > 0}<button class="button" onclick={() => checks.restart()}>Try again</button>{/if}
  {/if}
</div>

<style>
  .summary {
    position: relative;
    display: flex;
    align-items: center;
    gap: var(--space-3);
    padding: var(--space-3) var(--space-4);
    border-bottom: 1px solid var(--border);
  }

  .words {
    display: grid;
    flex: 1;
  }

  strong {
    font-size: var(--text-lg);
    font-weight: 620;
    letter-spacing: -0.01em;
  }

  span {
    color: var(--text-muted);
    font-size: var(--text-xs);
    font-variant-numeric: tabular-nums;
  }

  .fails {
    color: var(--fails);
  }

  .holds {
    color: var(--holds);
  }

  .caution {
    color: var(--caution);
  }

  progress {
    position: absolute;
    inset: auto 0 -1px;
    width: 100%;
    height: 3px;
    border: 0;
    appearance: none;
    background: none;
  }

  progress::-webkit-progress-bar {
    background: none;
  }

  progress::-webkit-progress-value {
    background: var(--accent);
  }

  progress::-moz-progress-bar {
    background: var(--accent);
  }

  progress:indeterminate {
    background: linear-gradient(var(--accent) 0 0) -50% 0 / 30% no-repeat;
    animation: sweep 1.4s var(--patience) infinite;
  }

  progress:indeterminate::-moz-progress-bar {
    background: none;
  }

  @keyframes sweep {
    to {
      background-position: 150% 0;
    }
  }
</style>
