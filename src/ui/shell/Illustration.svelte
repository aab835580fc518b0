<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleX from '@lucide/svelte/icons/circle-x';

  const states = [
    { name: 'closed', x: 50, y: 34 },
    { name: 'opening', x: 280, y: 34 },
    { name: 'open', x: 50, y: 150 },
    { name: 'blocked', x: 280, y: 150, faulty: true },
  ];
  const arrows = [
    { path: 'M26 56H48', label: '', x: 0, y: 0, taken: true },
    { path: 'M154 56H278', label: 'press', x: 216, y: 47, taken: true },
    { path: 'M332 78V148', label: 'obstacle', x: 364, y: 117, taken: true },
    { path: 'M296 78L152 150', label: 'done', x: 206, y: 108 },
    { path: 'M102 150V80', label: 'after 5 s', x: 70, y: 119 },
  ];
</script>

<div
  class="picture"
  role="img"
  aria-label="An example: a door's state machine, with the run that ends in a deadlock in the state blocked."
>
  <svg viewBox="0 0 420 222">
    <defs>
      {#each ['plain', 'taken'] as id (id)}
        <marker
          id="tip-{id}"
          class={id}
          viewBox="0 0 10 10"
          refX="9"
          refY="5"
          markerWidth="10"
          markerHeight="10"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M2 1L9 5L2 9" />
        </marker>
      {/each}
    </defs>
    <circle cx="18" cy="56" r="7" />
    {#each arrows as { path, label, x, y, taken } (path)}
      <g class={{ taken }}>
        <path d={path} marker-end="url(#tip-{taken ? 'taken' : 'plain'})" />
        <text {x} {y} class="label">{label}</text>
      </g>
    {/each}
    {#each states as { name, x, y, faulty } (name)}
      <g class={{ faulty }}>
        <rect {x} {y} width="104" height="44" rx="11" />
        <text x={x + 52} y={y + 27}>{name}</text>
      </g>
    {/each}
  </svg>
  <p class="fails">
    <CircleX size={16} /><b>Deadlock</b> <span>press, obstacle, and nothing leaves blocked</span>
  </p>
  <p class="holds"><CircleCheck size={16} /><b>All 4 states are reachable</b></p>
</div>

<style>
  .picture {
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow: var(--shadow);
  }

  svg {
    display: block;
    padding: var(--space-3) var(--space-4);
  }

  circle {
    fill: var(--text);
  }

  rect,
  path {
    fill: none;
    stroke: var(--diagram-line);
    stroke-width: 1.25;
    stroke-linejoin: round;
  }

  rect {
    fill: var(--diagram-node);
  }

  text {
    fill: var(--text);
    font-size: 13px;
    font-weight: 550;
    text-anchor: middle;
  }

  .label {
    fill: var(--text-muted);
    font-size: 11px;
    font-weight: 400;
  }

  .taken path {
    stroke: var(--accent);
    stroke-width: 2;
  }

  .taken .label {
    fill: var(--accent);
    font-weight: 550;
  }

  .faulty rect {
    fill: var(--fails-soft);
    stroke: var(--fails);
    stroke-width: 2;
  }

  p {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    padding: var(--space-3) var(--space-4);
    border-top: 1px solid var(--border);
    font-size: var(--text-sm);
  }

  b {
    color: var(--text);
    font-weight: 550;
  }

  span {
    color: var(--text-muted);
  }

  .fails {
    color: var(--fails);
  }

  .holds {
    color: var(--holds);
  }

  @media (width <= 860px) {
    .picture {
      display: none;
    }
  }
</style>
