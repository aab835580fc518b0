<script lang="ts">
  import Lock from '@lucide/svelte/icons/lock';
  import Plus from '@lucide/svelte/icons/plus';
  import ProjectList from '../projects/ProjectList.svelte';
  import { listExamples } from './examples';
  import FilePicker from './FilePicker.svelte';
  import Illustration from './Illustration.svelte';
  import type { Launcher } from './launcher.svelte';

  const { launcher }: { launcher: Launcher } = $props();
</script>

<main>
  <section class="hero">
    <div class="pitch">
      <h1>Find the run that breaks your diagram.</h1>
      <p class="lead">
        Counterplay explores every behaviour of your model. It finds deadlocks, dead states and broken rules,
        and plays each counterexample on your own diagram.
      </p>
      <div class="drop-zone" data-drop-zone>
        <button class="button primary" onclick={() => launcher.use((shell) => shell.openNew())}>
          <Plus size={16} />New model
        </button>
        <FilePicker look="plain" onfiles={(files) => launcher.use((shell) => shell.receiveFiles(files))}>
          Choose files
        </FilePicker>
        <p>or drop or paste them</p>
        <p class="formats">
          Mermaid and PlantUML, also in Markdown · XState in TypeScript or JSON · draw.io · SCXML · SMV · UML
          from Papyrus, Enterprise Architect, MagicDraw, Umbrello, StarUML and others
        </p>
      </div>
      <p class="private">
        <Lock size={14} />Everything runs in this browser. Your files never leave your machine.
      </p>
    </div>
    <Illustration />
  </section>

  <ProjectList
    notices={launcher.notices}
    unsaved={launcher.loaded?.shell.unsaved ?? []}
    onopen={(record) => launcher.use((shell) => shell.openStored(record))}
    onreopen={(autosave) => launcher.use((shell) => shell.reopen(autosave))}
    ondownload={(project) => launcher.use((shell) => shell.download(project))}
  />

  <section aria-labelledby="examples">
    <h2 id="examples">Try an example</h2>
    {#await listExamples() then examples}
      <ul class="examples plain-list">
        {#each examples as example (example.id)}
          <li>
            <button onclick={() => launcher.use((shell) => shell.openExample(example))}>
              <strong>{example.title}</strong>
              <span>{example.description}</span>
              <small>{example.notation}</small>
            </button>
          </li>
        {/each}
      </ul>
    {:catch}
      <p class="muted">The examples could not be loaded. Check the connection and reload.</p>
    {/await}
  </section>
</main>
<footer>
  Counterplay is free software under the MIT licence. <a href="notices.txt">Third-party notices</a>
</footer>

<style>
  main {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 2.5rem;
    width: min(70rem, 100%);
    margin: 0 auto;
    padding: var(--space-6) var(--space-5);
  }

  .hero {
    display: grid;
    grid-template-columns: minmax(0, 1.1fr) minmax(0, 1fr);
    align-items: center;
    gap: 3.5rem;
  }

  .pitch {
    display: grid;
    gap: var(--space-4);
  }

  h1 {
    font-size: clamp(1.875rem, 4vw, 2.75rem);
    font-weight: 680;
    letter-spacing: -0.03em;
    line-height: 1.1;
    text-wrap: balance;
  }

  .lead {
    color: var(--text-muted);
    font-size: 1.0625rem;
  }

  .drop-zone {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-3);
    margin-top: var(--space-2);
    padding: var(--space-5);
    border: 1.5px dashed var(--border-strong);
    border-radius: var(--radius-lg);
    background: var(--surface);
  }

  .drop-zone :global(.button) {
    min-height: 2.5rem;
    padding: 0 var(--space-4);
    font-size: var(--text-md);
  }

  strong {
    font-weight: 600;
  }

  .formats {
    flex-basis: 100%;
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  .private {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  main :global(h2) {
    margin-bottom: var(--space-3);
    font-size: var(--text-lg);
  }

  .examples {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(15rem, 100%), 1fr));
    gap: var(--space-3);
  }

  .examples button {
    display: flex;
    flex-direction: column;
    gap: var(--space-1);
    width: 100%;
    height: 100%;
    padding: var(--space-4);
    border: 1px solid var(--border);
    border-radius: var(--radius-md);
    background: var(--surface);
    transition:
      border-color 0.15s,
      box-shadow 0.15s;
  }

  .examples button:hover {
    border-color: var(--accent);
    box-shadow: var(--shadow);
  }

  .examples span {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  small {
    margin-top: auto;
    padding-top: var(--space-2);
    color: var(--accent);
    font-size: var(--text-xs);
    font-weight: 550;
  }

  footer {
    padding: var(--space-5);
    color: var(--text-muted);
    font-size: var(--text-xs);
    text-align: center;
  }

  @media (width <= 860px) {
    main {
      padding: var(--space-4);
    }

    .hero {
      grid-template-columns: minmax(0, 1fr);
      gap: var(--space-5);
    }
  }
</style>
