<script lang="ts">
  import FileUp from '@lucide/svelte/icons/file-up';
  import { isTextEntry } from '../widgets/keyboard';
  import { warmDetector } from '../workers/workers';

  interface Props {
    onfiles: (files: File[]) => void;
    ontext: (text: string) => void;
    onfolder: (name: string) => void;
  }
  const { onfiles, ontext, onfolder }: Props = $props();

  /** Entering a child fires before leaving its parent, so this is 0 only outside the window. */
  let depth = $state(0);
  let startedHere = false;

  const wanted = (event: DragEvent): boolean =>
    !startedHere && (event.dataTransfer?.types.includes('Files') || !isTextEntry(event.target));

  function enter(event: DragEvent): void {
    if (event.dataTransfer?.types.includes('Files') && depth++ === 0) warmDetector();
  }

  function drop(event: DragEvent): void {
    depth = 0;
    if (!wanted(event) || !event.dataTransfer) return;
    event.preventDefault();
    event.stopPropagation();
    const files = [...event.dataTransfer.files];
    const text = event.dataTransfer.getData('text/plain');
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
    const folder = entries.find((entry) => entry?.isDirectory);
    if (folder) onfolder(folder.name);
    else if (files.length > 0) onfiles(files);
    else if (text.trim()) ontext(text);
  }
</script>

<svelte:window
  ondragstart={() => (startedHere = true)}
  ondragend={() => (startedHere = false)}
  ondragenter={enter}
  ondragleave={() => (depth = Math.max(depth - 1, 0))}
  ondragover={(event) => wanted(event) && event.preventDefault()}
  ondropcapture={drop}
/>

{#if depth > 0}
  <div class="veil"><FileUp size={32} /> Drop to open</div>
{/if}

<style>
  .veil {
    position: fixed;
    z-index: 30;
    inset: var(--space-3);
    display: grid;
    place-content: center;
    justify-items: center;
    gap: var(--space-3);
    border: 2px dashed var(--accent);
    border-radius: var(--radius-lg);
    background: color-mix(in srgb, var(--accent-soft) 92%, transparent);
    color: var(--accent);
    font-size: var(--text-xl);
    font-weight: 600;
    pointer-events: none;
  }
</style>
