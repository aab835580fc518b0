<script lang="ts">
  interface Props {
    label: string;
    note?: string;
    checked: boolean;
    onchange: (checked: boolean) => void;
  }
  const { label, note, checked, onchange }: Props = $props();
</script>

<label class="entry">
  <input type="checkbox" {checked} onchange={(event) => onchange(event.currentTarget.checked)} />
  <span>{label}</span>
  {#if note}<small class="muted">{note}</small>{/if}
</label>
