<script lang="ts">
  import { textWidth } from '../../diagram/text';
  import type { Box } from '../../model/element';

  const { badges }: { badges: { box: Box; text: string }[] } = $props();
  const HEIGHT = 16;
  const ICON = 17;
</script>

{#each badges as { box, text }, at (at)}
  {const width = $derived(ICON + textWidth(text, 'detail') + 6)}
  <g data-timer transform="translate({box.x + box.width - width + 6} {box.y - HEIGHT / 2 - 1})">
    <rect {width} height={HEIGHT} rx={HEIGHT / 2} />
    <circle cx="9" cy="8" r="4.25" />
    <path d="M9 5.5V8l1.75 1" />
    <text x={ICON} y="11.75">{text}</text>
  </g>
{/each}

<style>
  g {
    pointer-events: none;
  }

  rect {
    fill: var(--accent);
  }

  circle,
  path {
    fill: none;
    stroke: var(--on-accent);
    stroke-width: 1.1;
  }

  g text {
    fill: var(--on-accent);
    font-size: 10.5px;
  }
</style>
