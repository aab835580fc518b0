<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { download } from '../widgets/download';
  import { offersFor, type Exportable, type Offer } from './offers';

  const { exportable }: { exportable: () => Exportable } = $props();
  const id = $props.id();
  let isOpen = $state(false);
  const shown = $derived(isOpen ? exportable() : undefined);
  const groups = $derived(shown ? offersFor(shown) : []);
  let opener: HTMLElement;
  let menu: HTMLElement;
  let place = $state({ top: 0, right: 0 });
  let working = $state<string>();
  let failure = $state<string>();
  let remarks = $state<string[]>([]);

  function onbeforetoggle({ newState }: ToggleEvent): void {
    isOpen = newState === 'open';
    const { bottom, right } = opener.getBoundingClientRect();
    const { clientWidth } = document.documentElement;
    place = { top: bottom + 4, right: clientWidth - Math.max(right, Math.min(clientWidth, 248)) };
    [failure, remarks] = [undefined, []];
  }

  async function save({ label, file, type, make }: Offer): Promise<void> {
    [working, failure, remarks] = [label, undefined, []];
    try {
      download(file, await make((text) => remarks.push(text)), type);
      if (remarks.length === 0) menu.hidePopover();
    } catch (error) {
      failure = `${file} could not be made: ${error instanceof Error ? error.message : String(error)}`;
    } finally {
      working = undefined;
    }
  }
</script>

<button type="button" class="button quiet" popovertarget={id} bind:this={opener}>
  <Download size={15} />Export
</button>
<div
  {id}
  class="menu"
  popover="auto"
  role="group"
  aria-label="Exports"
  style:top="{place.top}px"
  style:right="{place.right}px"
  bind:this={menu}
  {onbeforetoggle}
>
  {#each groups as group, index (index)}
    <div>
      {#each group as offer (offer)}
        <button type="button" aria-busy={working === offer.label} onclick={() => save(offer)}>
          {offer.label}{working === offer.label ? '…' : ''}
        </button>
      {/each}
    </div>
  {/each}
  {#if !shown?.trace}<p class="muted">Open a trace to export its run and its table.</p>{/if}
  {#if remarks.length > 0}
    <div role="status">
      <p>The file was saved, but note:</p>
      {#each new Set(remarks) as remark (remark)}<p class="muted">{remark}</p>{/each}
    </div>{/if}
  {#if failure}<p class="failure" role="alert">{failure}</p>{/if}
</div>

<style>
  .menu {
    left: auto;
    width: 240px;
    max-height: 70vh;
    margin: 0;
    padding: 0;
    border: 1px solid var(--border);
    border-radius: var(--radius-md);
    background: var(--surface);
    box-shadow: var(--shadow);
    color: var(--text);
    font-size: var(--text-sm);
  }

  .menu > * {
    padding: var(--space-1);
  }

  .menu > * + * {
    border-top: 1px solid var(--border);
  }

  .menu button {
    display: block;
    width: 100%;
    padding: 6px var(--space-2);
    border-radius: var(--radius-sm);
  }

  .menu button:hover {
    background: var(--surface-muted);
  }

  .menu p {
    padding: var(--space-2) var(--space-3);
    font-size: var(--text-xs);
  }

  .failure {
    color: var(--fails);
  }
</style>
