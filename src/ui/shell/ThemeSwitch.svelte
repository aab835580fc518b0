<script lang="ts">
  import Moon from '@lucide/svelte/icons/moon';
  import Sun from '@lucide/svelte/icons/sun';
  import { get, set } from 'idb-keyval';
  import { onMount } from 'svelte';
  import { MediaQuery } from 'svelte/reactivity';

  const systemIsDark = new MediaQuery('prefers-color-scheme: dark');
  /** The user has asked for the opposite of the system's theme. */
  let chosen = $state<'light' | 'dark'>();
  const dark = $derived(chosen ? chosen === 'dark' : systemIsDark.current);
  const label = $derived(dark ? 'Light theme' : 'Dark theme');

  function toggle(): void {
    const opposite = dark ? 'light' : 'dark';
    chosen = dark === systemIsDark.current ? opposite : undefined;
    // Without storage the choice simply lasts until the next visit.
    set('theme', chosen).catch(() => {});
  }

  onMount(async () => (chosen = await get('theme').catch(() => undefined)));
  $effect(() => {
    document.documentElement.dataset.theme = chosen ?? 'system';
  });
</script>

<button class="button quiet icon" onclick={toggle} aria-label={label} title={label}>
  {#if dark}<Sun size={16} />{:else}<Moon size={16} />{/if}
</button>
