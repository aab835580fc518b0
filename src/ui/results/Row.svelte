<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import CirclePlay from '@lucide/svelte/icons/circle-play';
  import type { Snippet } from 'svelte';
  import type { Result } from '../../index';
  import VerdictSign from './VerdictSign.svelte';

  interface Props {
    /** A qualified verdict, `warning` or `waiting`. */
    standing: string;
    verdict?: Result['verdict'];
    title: string;
    /** The title is a formula. */
    code?: boolean;
    /** Shown beneath the title. */
    formula?: string;
    note?: string;
    /** The verdict that an earlier version of the model had, where it differs. */
    was?: string;
    hasTrace?: boolean;
    chosen?: boolean;
    /** For a row that opens onto others. */
    expanded?: boolean;
    onclick: () => void;
    children?: Snippet;
  }
  const {
    standing,
    verdict,
    title,
    code,
    formula,
    note,
    was,
    hasTrace,
    chosen,
    expanded,
    onclick,
    children,
  }: Props = $props();
  const label = $derived(verdict && standing.replace(/ if$/, ' if…'));
  /** The sign alone says a plain verdict. */
  const plain = $derived(standing === 'holds' || standing === 'fails');
</script>

<li class={{ chosen }}>
  <button data-verdict={verdict} aria-current={chosen || undefined} aria-expanded={expanded} {onclick}>
    <VerdictSign {standing} />
    <span class="words">
      <span class={['title', { code, strong: verdict === 'fails' && standing !== 'intended' }]}>{title}</span>
      {#if formula}<code class="note">{formula}</code>{/if}
      {#if note}<span class="note">{note}</span>{/if}
    </span>
    <span class="tags">
      {#if was}<span class="tag changed">{was === 'new' ? was : `was: ${was}`}</span>{/if}
      {#if label}<span class={[plain ? 'visually-hidden' : 'tag', { unknown: verdict === 'unknown' }]}>
          {label}
        </span>{/if}
      {#if hasTrace}<CirclePlay size={16} aria-hidden="true" />{/if}
      {#if expanded !== undefined}<ChevronRight size={16} class={expanded ? 'turned' : ''} />{/if}
    </span>
  </button>
  {@render children?.()}
</li>

<style>
  li {
    border-radius: var(--radius-sm);
  }

  .chosen {
    background: var(--accent-soft);
  }

  button {
    position: relative;
    display: flex;
    align-items: start;
    gap: 0.625rem;
    width: 100%;
    padding: 0.4375rem var(--space-2);
    border-radius: inherit;
  }

  li:not(.chosen) > button:hover {
    background: var(--surface-muted);
  }

  button > :global(.sign) {
    margin-top: 1px;
  }

  .words {
    display: grid;
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }

  .title {
    font-size: var(--text-sm);
    line-height: 1.25rem;
  }

  .strong {
    font-weight: 600;
  }

  .code {
    font-family: var(--font-mono);
    font-size: var(--text-xs);
  }

  .note {
    color: var(--text-muted);
    font-size: var(--text-xs);
  }

  code.note {
    overflow: hidden;
    font-size: 0.6875rem;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .chosen > button code.note {
    white-space: normal;
  }

  .tags {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    height: 1.25rem;
    color: var(--text-muted);
  }

  .tags :global(.turned) {
    rotate: 90deg;
  }

  .tag {
    padding: 0 0.4rem;
    border-radius: 1rem;
    background: var(--caution-soft);
    color: var(--caution);
    font-size: 0.6875rem;
    font-weight: 550;
    line-height: 1.125rem;
    white-space: nowrap;
  }

  .unknown {
    background: var(--surface-muted);
    color: var(--text-muted);
  }

  .changed {
    background: var(--accent);
    color: var(--on-accent);
  }
</style>
