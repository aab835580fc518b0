<script lang="ts">
  import type { Arrangement, Diagram } from '../../diagram/diagram';
  import type { ElementId } from '../../model/element';
  import { searchPlaces } from './highlights';

  interface Props {
    diagram: Diagram;
    compact: boolean;
    following: boolean;
    /** Something is active, so there is something to follow. */
    playing: boolean;
    onzoom: (factor: number) => void;
    onfit: () => void;
    onfound: (id: ElementId | undefined) => void;
    onarrange?: (arrangement: Arrangement) => void;
  }

  let {
    diagram,
    compact,
    following = $bindable(),
    playing,
    onzoom,
    onfit,
    onfound,
    onarrange,
  }: Props = $props();
  let query = $state('');
  let turn = $state(0);
  const matches = $derived(searchPlaces(diagram, query));
  const automatic = $derived(diagram.arrangement === 'automatic');

  function show(index: number): void {
    turn = (index + matches.length) % (matches.length || 1);
    onfound(matches[turn]?.id);
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Enter') show(turn + (event.shiftKey ? -1 : 1));
  }
</script>

{#snippet tool(label: string, path: string, onclick: () => void, pressed?: boolean)}
  <button type="button" aria-label={label} title={label} aria-pressed={pressed} {onclick}>
    <svg viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg>
  </button>
{/snippet}

<div class="toolbar">
  {#if !compact}<label class={['group search', { filled: query }]}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d="M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0zM10.3 10.3l3.2 3.2" />
      </svg>
      <input
        type="search"
        aria-label="Find in the diagram"
        placeholder="Find"
        bind:value={query}
        oninput={() => show(0)}
        {onkeydown}
      />
      <span aria-live="polite">
        {#if query.trim()}{matches.length ? `${turn + 1} of ${matches.length}` : 'None'}{/if}
      </span>
    </label>{/if}
  <div class="group">
    {#if playing}
      {@render tool(
        'Follow the active state',
        'M12.5 8a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0zM8 1.5v3M8 11.5v3M1.5 8h3M11.5 8h3M8 8h.01',
        () => (following = !following),
        following,
      )}
    {/if}
    {#if onarrange && diagram.hasGeometry}
      {@render tool(
        'Arrange automatically',
        'M6 2h4v3.5H6zM2 10.5h4V14H2zM10 10.5h4V14h-4zM8 5.5V8M4 10.5V8h8v2.5',
        () => onarrange(automatic ? 'author' : 'automatic'),
        automatic,
      )}
    {/if}
    {#if onarrange && diagram.patched}
      {@render tool(
        'Tidy up',
        'M2.5 13.5l7-7M11.5 2v4M9.5 4h4M5.5 2.5v2M4.5 3.5h2M12.5 9.5v2M11.5 10.5h2',
        () => onarrange(diagram.arrangement),
      )}
    {/if}
    {@render tool('Zoom out', 'M3.5 8h9', () => onzoom(1 / 1.3))}
    {@render tool('Zoom in', 'M3.5 8h9M8 3.5v9', () => onzoom(1.3))}
    {@render tool('Fit the diagram', 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10', onfit)}
  </div>
</div>

<style>
  .toolbar {
    position: absolute;
    inset: var(--space-2) var(--space-2) auto;
    display: flex;
    justify-content: end;
    gap: var(--space-2);
    pointer-events: none;
  }

  .group {
    display: flex;
    align-items: center;
    height: 2rem;
    padding: 2px;
    border: 1px solid var(--border);
    border-radius: 8px;
    background: var(--surface);
    color: var(--text-muted);
    font-size: var(--text-sm);
    pointer-events: auto;
  }

  .search {
    min-width: 0;
    margin-right: auto;
    gap: 6px;
    padding: 0 var(--space-2);
    white-space: nowrap;
  }

  .search:focus-within {
    border-color: var(--accent);
    outline: 1px solid var(--accent);
  }

  input {
    width: 3rem;
    min-width: 0;
    padding: 0;
    border: 0;
    outline: 0;
    background: none;
    color: var(--text);
  }

  input:focus,
  .filled input {
    width: 9rem;
  }

  button {
    display: grid;
    width: 26px;
    height: 26px;
    border-radius: 5px;
    place-items: center;
  }

  button:hover {
    background: var(--surface-muted);
    color: var(--text);
  }

  button[aria-pressed='true'] {
    background: var(--accent-soft);
    color: var(--accent);
  }

  svg {
    flex: none;
    width: 16px;
    height: 16px;
    fill: none;
    stroke: currentColor;
    stroke-linecap: round;
    stroke-linejoin: round;
    stroke-width: 1.4;
  }
</style>
