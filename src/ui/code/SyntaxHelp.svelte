<script lang="ts">
  const { language }: { language: 'mermaid' | 'plantuml' } = $props();
  const comment = $derived(language === 'mermaid' ? '%%' : "'");
  const lines = $derived([
    ['[*] --> Idle', 'where it starts'],
    ['Idle --> Busy: go', 'a transition, on an event'],
    ['A --> B: go [n < 3] / n = n + 1', 'with a guard and an effect'],
    ['Busy --> Idle: after 5s', 'a timer'],
    ['Done --> [*]', 'where it ends'],
    ['state Busy { … }', 'states inside a state; a line of -- parts its regions'],
    [`${comment} @var n: 0..3 = 0`, 'a variable; also bool, or {red, green}'],
    [`${comment} @end Archived`, 'resting here is no deadlock'],
    [`${comment} @check safe: !(in(A) && n > 2)`, 'a rule that must always hold'],
  ]);
</script>

<details>
  <summary>How to write it</summary>
  <dl>
    {#each lines as [code, meaning] (code)}
      <dt><code>{code}</code></dt>
      <dd>{meaning}</dd>
    {/each}
  </dl>
</details>

<style>
  details {
    flex: none;
    max-height: 60%;
    overflow: auto;
    border-top: 1px solid var(--border);
    font-size: var(--text-xs);
  }

  summary {
    padding: var(--space-2) var(--space-3);
    color: var(--text-muted);
  }

  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: var(--space-1) var(--space-4);
    margin: 0;
    padding: 0 var(--space-3) var(--space-3);
  }

  code {
    font-size: inherit;
  }

  dd {
    margin: 0;
    color: var(--text-muted);
  }
</style>
