<script lang="ts">
  import type { Assumption } from '../../index';
  import type { Settings } from '../../model/settings';

  interface Props {
    settings: Settings;
    replaceable: NonNullable<Assumption['replaceable']>;
    onchange: (changes: Partial<Settings>) => void;
  }
  const { settings, replaceable, onchange }: Props = $props();
  const HINTS = { guard: 'A condition, such as count < 3', effect: 'Statements, such as count++' };

  const { kind, text } = $derived(replaceable);
  const table = $derived(kind === 'guard' ? 'guards' : 'effects');

  function replace(reading: string): void {
    const others = Object.entries(settings[table]).filter(([key]) => key !== text);
    onchange({ [table]: reading ? { ...settings[table], [text]: reading } : Object.fromEntries(others) });
  }
</script>

{#key text}
  <input
    class="field code"
    aria-label="Reading of the {kind} {text}"
    placeholder={HINTS[kind]}
    value={Object.hasOwn(settings[table], text) ? settings[table][text] : ''}
    onchange={(event) => replace(event.currentTarget.value.trim())}
  />
{/key}

<style>
  input {
    font-size: var(--text-xs);
  }
</style>
