<script lang="ts">
  const { name, onrename }: { name: string; onrename: (name: string) => void } = $props();
  let renaming = $state(false);

  function finish(typed: string): void {
    if (renaming && typed.trim()) onrename(typed.trim());
    renaming = false;
  }
</script>

<h1>
  {#if renaming}
    <input
      class="field"
      aria-label="Project name"
      value={name}
      onblur={(event) => finish(event.currentTarget.value)}
      onkeydown={(event) => {
        if (event.key === 'Enter') event.currentTarget.blur();
        if (event.key === 'Escape') renaming = false;
      }}
      {@attach (input) => input.select()}
    />
  {:else}
    <button title="Rename" onclick={() => (renaming = true)}>{name}</button>
  {/if}
</h1>

<style>
  h1 {
    display: flex;
    min-width: 0;
    padding-left: var(--space-3);
    border-left: 1px solid var(--border-strong);
    font-size: var(--text-md);
    font-weight: 550;
  }

  button {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
    cursor: text;
  }

  button:hover {
    color: var(--accent);
  }
</style>
