<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleQuestionMark from '@lucide/svelte/icons/circle-question-mark';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import X from '@lucide/svelte/icons/x';
  import type { Notice, Notices } from '../state/notices.svelte';
  import { placeText } from '../widgets/place-text';
  import Spinner from '../widgets/Spinner.svelte';

  const { notices, opening, onstop }: { notices: Notices; opening?: string; onstop?: () => void } = $props();
  const MAX_CAUSES = 4;
  const SIGNS = {
    done: CircleCheck,
    question: CircleQuestionMark,
    caution: TriangleAlert,
    error: TriangleAlert,
  };

  function causesOf({ diagnostics = [] }: Notice): NonNullable<Notice['diagnostics']> {
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    return (errors.length > 0 ? errors : diagnostics).slice(0, MAX_CAUSES);
  }
</script>

<section class="notices" aria-label="Messages" aria-live="polite">
  {#if opening}
    <div class="notice opening">
      <Spinner /><span>Opening {opening}…</span>
      {#if onstop}<button class="button small" onclick={onstop}>Stop</button>{/if}
    </div>
  {/if}
  {#each notices.shown as notice (notice)}
    {const Sign = $derived(SIGNS[notice.tone])}
    <div class="notice {notice.tone}" role={notice.tone === 'error' ? 'alert' : 'status'}>
      <span class="sign">
        <Sign size={18} />
      </span>
      <div class="body">
        <strong>{notice.title}</strong>
        {#if notice.text}<p>{notice.text}</p>{/if}
        {#if notice.items}<ul>
            {#each notice.items as item, at (at)}<li>{item}</li>{/each}
          </ul>{/if}
        {#each causesOf(notice) as { message, position }, at (at)}
          <p>{message}</p>
          {#if position}<code class="muted">{placeText(position)}</code>{/if}
        {/each}
        {#if notice.code}
          <input
            class="field code"
            readonly
            aria-label={notice.title}
            value={notice.code}
            {@attach (input) => input.select()}
          />
        {/if}
        {#if notice.actions}
          <div class="actions">
            {#each notice.actions as { label, run } (label)}
              <button class="button small" onclick={() => (notices.dismiss(notice), run())}>{label}</button>
            {/each}
          </div>
        {/if}
      </div>
      <button class="button quiet icon small" aria-label="Dismiss" onclick={() => notices.dismiss(notice)}>
        <X size={14} />
      </button>
    </div>
  {/each}
</section>

<style>
  .notices {
    position: fixed;
    z-index: 20;
    top: 6.5rem;
    left: 50%;
    display: grid;
    justify-items: center;
    gap: var(--space-2);
    width: min(30rem, 100vw - 1rem);
    translate: -50%;
    pointer-events: none;
  }

  .notice {
    display: flex;
    align-items: start;
    gap: var(--space-3);
    padding: var(--space-3) var(--space-2) var(--space-3) var(--space-4);
    border: 1px solid var(--border-strong);
    border-radius: var(--radius-md);
    background: var(--surface);
    box-shadow: var(--shadow);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
    pointer-events: auto;
    animation: arrive 0.15s both;
  }

  /* Most files open too quickly to be worth a message. */
  .opening {
    align-items: center;
    padding-right: var(--space-4);
    animation-delay: 0.3s;
  }

  .body {
    display: grid;
    justify-items: start;
    gap: var(--space-1);
  }

  strong {
    font-size: var(--text-md);
    font-weight: 600;
  }

  ul {
    max-height: 40dvh;
    padding-left: var(--space-4);
    overflow: auto;
  }

  .actions {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-2);
    margin-top: var(--space-1);
  }

  .sign {
    display: flex;
    padding-top: 1px;
    color: var(--holds);
  }

  .error .sign {
    color: var(--fails);
  }

  .question .sign {
    color: var(--accent);
  }

  .caution .sign {
    color: var(--caution);
  }

  @keyframes arrive {
    from {
      visibility: hidden;
      opacity: 0;
      translate: 0 -0.5rem;
    }
  }
</style>
