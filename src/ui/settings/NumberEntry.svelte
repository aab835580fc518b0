<script lang="ts">
  interface Props {
    label: string;
    value: number;
    min: number;
    max: number;
    /** Gets only whole numbers within the range. */
    onchange: (value: number) => void;
  }
  const { label, value, min, max, onchange }: Props = $props();
</script>

<label class="entry">
  <span>{label}</span>
  <input
    class="field"
    type="number"
    required
    {min}
    {max}
    {value}
    onchange={({ currentTarget: input }) => input.reportValidity() && onchange(input.valueAsNumber)}
  />
</label>
