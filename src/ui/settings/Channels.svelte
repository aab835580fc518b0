<script lang="ts">
  import { counted } from '../../export/wording';
  import { MAX_OWN_QUEUE, parseDelay, type ModelSummary } from '../../index';
  import { WHEN_FULL, type ChannelSetting, type Settings } from '../../model/settings';
  import { withEntry } from './editing';
  import NumberEntry from './NumberEntry.svelte';
  import Section from './Section.svelte';
  import Tick from './Tick.svelte';

  interface Props {
    settings: Settings;
    bounds: ModelSummary['bounds'];
    onchange: (changes: Partial<Settings>) => void;
  }
  const { settings, bounds, onchange }: Props = $props();

  const FAULTS = {
    loses: 'may lose a message',
    duplicates: 'may duplicate one',
    reorders: 'may reorder them',
  } as const;
  const WHEN_FULL_WORDS = { cut: 'report it', drop: 'drop the message', block: 'the sender waits' };

  const channels = $derived(new Map(Object.entries(settings.channels ?? {})));
  const queues = $derived(
    bounds.flatMap(({ object, limit }) =>
      limit.kind === 'queue' && !limit.grows ? { object, ...limit } : [],
    ),
  );

  function change(object: string, changes: ChannelSetting): void {
    const set = Object.entries({ ...channels.get(object), ...changes }).filter(
      ([, value]) => value && value !== 'cut',
    );
    onchange({
      channels: withEntry(
        settings.channels ?? {},
        object,
        set.length > 0 ? Object.fromEntries(set) : undefined,
      ),
    });
  }

  function setDelay(object: string, input: HTMLInputElement): void {
    const delay = input.value.trim();
    input.setCustomValidity(
      delay === '' || parseDelay(delay) ? '' : 'Give a duration such as 50ms, or a range such as 0ms..2s.',
    );
    if (input.reportValidity()) change(object, { delay });
  }
</script>

{#if queues.length > 0}
  <Section
    title="Queues and channels"
    state={channels.size > 0 ? counted(channels.size, 'channel') : undefined}
    hint="How messages reach each object from the others. A queue grows to what the model needs, unless you set its size."
  >
    {#each queues as { object, capacity }, at (at)}
      {const channel = $derived(channels.get(object) ?? {})}
      <div role="group" aria-label="Channel to {object}">
        <NumberEntry
          label={object}
          value={Object.hasOwn(settings.queues, object) ? settings.queues[object] : capacity}
          min={1}
          max={MAX_OWN_QUEUE}
          onchange={(size) => onchange({ queues: withEntry(settings.queues, object, size) })}
        />
        <details open={channels.has(object)}>
          <summary class="muted">Faults and delay</summary>
          {#each Object.entries(FAULTS) as [fault, label] (fault)}
            <Tick
              {label}
              checked={channel[fault as keyof typeof FAULTS] === true}
              onchange={(on) => change(object, { [fault]: on })}
            />
          {/each}
          <label class="entry">
            <span>Delay</span>
            <input
              class="field"
              placeholder="such as 0ms..200ms"
              value={channel.delay ?? ''}
              onchange={(event) => setDelay(object, event.currentTarget)}
            />
          </label>
          <label class="entry">
            <span>When full</span>
            <select
              class="field"
              value={channel.whenFull ?? 'cut'}
              onchange={(event) => change(object, { whenFull: WHEN_FULL[event.currentTarget.selectedIndex] })}
            >
              {#each WHEN_FULL as choice (choice)}<option value={choice}>
                  {WHEN_FULL_WORDS[choice]}
                </option>{/each}
            </select>
          </label>
        </details>
      </div>
    {/each}
  </Section>
{/if}

<style>
  details {
    padding-left: var(--space-3);
  }

  summary {
    min-height: 1.5rem;
    font-size: var(--text-xs);
    cursor: pointer;
  }

  label .field {
    width: 10rem;
    margin-left: auto;
  }
</style>
