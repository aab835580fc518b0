<script lang="ts">
  import type { Diagram } from '../../diagram/diagram';
  import type { ElementId } from '../../model/element';
  import { narrateDiagram } from './narration';

  let { diagram, active = [] }: { diagram: Diagram; active?: ElementId[] } = $props();

  const PAGE = 200;
  const entries = $derived(narrateDiagram(diagram));
  const activeIds = $derived(new Set(active));
  let count = $state(PAGE);
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section aria-label="The diagram in words" tabindex="0">
  <ul>
    {#each entries.slice(0, count) as { id, depth, heading, lines }, index (index)}
      <li style:margin-left="{Math.min(depth, 8) * 1.25}rem">
        <p class={{ sentence: !heading.includes('→') }}>
          {heading}{#if activeIds.has(id)}<strong>, active</strong>{/if}
        </p>
        {#if lines.length > 0}
          <ul class="muted">
            {#each lines as line, position (position)}<li>{line}</li>{/each}
          </ul>
        {/if}
      </li>
    {/each}
  </ul>
  {#if entries.length > count}
    <button type="button" class="button small" onclick={() => (count += PAGE)}>
      Show more ({entries.length - count} left)
    </button>
  {/if}
</section>

<style>
  section {
    height: 100%;
    padding: var(--space-2) var(--space-3);
    overflow: auto;
    background: var(--surface);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  section > ul {
    padding: 0;
    list-style: none;
  }

  section > ul > li {
    margin-bottom: var(--space-2);
  }

  li ul {
    padding-left: var(--space-5);
  }

  p {
    font-weight: 500;
  }

  .sentence::first-letter {
    text-transform: uppercase;
  }

  strong {
    color: var(--accent);
  }
</style>
