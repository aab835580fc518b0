<script lang="ts">
  import type { Snippet } from 'svelte';
  import { warmDetector } from '../workers/workers';

  interface Props {
    onfiles: (files: File[]) => void;
    look: 'plain' | 'quiet';
    children: Snippet;
  }
  const { onfiles, look, children }: Props = $props();

  function pick({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    const files = [...(input.files ?? [])];
    // So that choosing the same file again, after a new export, counts as a change.
    input.value = '';
    if (files.length > 0) onfiles(files);
  }
</script>

<label class="button {look}">
  <input class="visually-hidden" type="file" multiple onclick={warmDetector} onchange={pick} />
  {@render children()}
</label>

<style>
  label {
    position: relative;
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }
</style>
