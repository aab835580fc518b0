<script lang="ts">
  import { linesOfStep, type TranslatedModel } from '../../index';
  import type { Outcome } from '../../source/diagnostic';
  import { download } from '../widgets/download';
  import { askSession } from '../workers/workers';
  import type { Workspace } from '../state/workspace.svelte';
  import CodeView from './CodeView.svelte';

  const { workspace, language }: { workspace: Workspace; language: 'promela' | 'smv' } = $props();
  const LANGUAGES = {
    promela: { title: 'Promela', extension: 'pml' },
    smv: { title: 'SMV', extension: 'smv' },
  };

  const { title, extension } = $derived(LANGUAGES[language]);
  const { settings, properties, name } = $derived(workspace.project);
  let outcome = $state.raw<Outcome<TranslatedModel>>();
  const script = $derived(outcome?.ok ? outcome.value : undefined);
  const step = $derived(workspace.playback.current);
  const lit = $derived(script && step ? linesOfStep(script, step) : []);
  const pointed = $derived(
    Object.entries(script?.elementsByLine ?? {}).flatMap(([line, elements]) =>
      elements.some((element) => element === workspace.selectedElement) ? Number(line) : [],
    ),
  );

  /** A line that names no element selects the first that its command names. */
  function point(line: number): void {
    const lines = [line, ...(script?.commandLines.find((command) => command.includes(line)) ?? [])];
    workspace.select(lines.flatMap((each) => script?.elementsByLine[each] ?? []).at(0));
  }

  $effect(() => {
    const { model, source } = workspace;
    const [opened, texts, target] = [{ source, settings }, properties.map(({ text }) => text), language];
    let current = true;
    if (!model) return undefined;
    void askSession(opened, (session) => session.translate(target, texts)).then(
      (answer) => current && (outcome = answer),
    );
    return () => (current = false);
  });
</script>

<CodeView content={script} label={title} {lit} {pointed} onpoint={({ line }) => point(line)}>
  {#if outcome && !outcome.ok}
    <p role="alert">{outcome.diagnostics[0].message}</p>
  {:else}
    <p>{script ? 'Generated from the model. Choose a line to see it on the diagram.' : 'Translating…'}</p>
  {/if}
  <button
    class="button small"
    disabled={!script}
    onclick={() => script && download(`${name}.${extension}`, script.text, 'text/plain')}
  >
    Download .{extension}
  </button>
</CodeView>
