<script lang="ts">
  import type { ScopeId } from '../../index';

  const { scope }: { scope: ScopeId } = $props();
  const END = 300;
  const EVENTS = [
    { name: 'Q', x: 45 },
    { name: 'R', x: 110 },
    { name: 'Q', x: 150 },
    { name: 'R', x: 195 },
    { name: 'Q', x: 245 },
  ];
  const PICTURES: Record<ScopeId, { events: string; spans: [number, number][]; caption: string }> = {
    global: { events: '', spans: [[0, END]], caption: 'The rule applies to the whole run.' },
    before: {
      events: 'R',
      spans: [[0, 110]],
      caption: 'The rule applies up to the first R, if R ever comes.',
    },
    after: { events: 'Q', spans: [[45, END]], caption: 'The rule applies from the first Q on.' },
    between: {
      events: 'QR',
      spans: [
        [45, 110],
        [150, 195],
      ],
      caption: 'The rule applies from each Q to the next R, if an R comes.',
    },
    'after-until': {
      events: 'QR',
      spans: [
        [45, 110],
        [150, 195],
        [245, END],
      ],
      caption: 'The rule applies from each Q to the next R, or for ever.',
    },
  };
  const { events, spans, caption } = $derived(PICTURES[scope]);
</script>

<figure>
  <svg viewBox="0 0 310 {events ? 32 : 18}" aria-hidden="true">
    {#each spans as [from, to] (from)}<rect x={from} y="3" width={to - from} height="12" rx="3" />{/each}
    <path d="M0 9H308m-5-4l5 4-5 4" />
    {#each EVENTS.filter(({ name }) => events.includes(name)) as { name, x } (x)}
      <path d="M{x} 1v16" />
      <text {x} y="29">{name}</text>
    {/each}
  </svg>
  <figcaption class="muted">{caption}</figcaption>
</figure>

<style>
  figure {
    margin-top: var(--space-1);
    font-size: var(--text-xs);
  }

  svg {
    display: block;
    max-width: 24rem;
  }

  rect {
    fill: var(--accent);
    opacity: 0.3;
  }

  path {
    fill: none;
    stroke: var(--diagram-line);
  }

  text {
    fill: var(--text);
    font-size: 9px;
    font-weight: 600;
    text-anchor: middle;
  }
</style>
