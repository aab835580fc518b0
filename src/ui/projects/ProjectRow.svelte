<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Project } from '../../project/project';
  import { contentsText } from './project-text';

  interface Props {
    project: Project;
    /** What follows its contents, such as a date. */
    remark: string;
    onopen?: () => void;
    /** Its buttons. */
    children: Snippet;
    /** Stands in for its name. */
    field?: Snippet;
  }
  const { project, remark, onopen, children, field }: Props = $props();
</script>

{#snippet words()}
  <strong>{project.name}</strong>
  <span>{contentsText(project)} · {remark}</span>
{/snippet}

<li>
  {#if field}
    {@render field()}
  {:else if onopen}
    <button class="words" onclick={onopen}>{@render words()}</button>
  {:else}
    <div class="words">{@render words()}</div>
  {/if}
  {@render children()}
</li>

<style>
  li {
    display: flex;
    align-items: center;
    min-height: 2.875rem;
    padding-right: var(--space-2);
  }

  li:not(:first-child) {
    border-top: 1px solid var(--border);
  }

  .words {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 var(--space-3);
    min-width: 0;
    padding: var(--space-3) var(--space-4);
    overflow-wrap: anywhere;
  }

  button:hover strong {
    color: var(--accent);
  }

  strong {
    font-weight: 600;
  }

  span {
    color: var(--text-muted);
    font-size: var(--text-xs);
  }
</style>
