import { SvelteMap } from 'svelte/reactivity';
import type { ElementId } from '../../model/element';
import type { Workspace } from '../state/workspace.svelte';
import { activeStates } from './active-states';
import { GREETINGS, readInspectorMessage, type StateValue } from './inspector-messages';

const MAX_MACHINES = 100;

interface LiveMachine {
  name: string;
  definition: string;
  value?: StateValue;
}

/** Shows the machines of an XState app that has opened or framed this page. Nothing but a greeting goes back. */
export class LiveLink {
  origin = $state<string>();
  /** By session id. */
  readonly machines = new SvelteMap<string, LiveMachine>();
  chosen = $state<string>();
  readonly #open: (file: File) => Promise<void>;

  constructor(open: (file: File) => Promise<void>) {
    this.#open = open;
  }

  /** Returns the function that stops listening. */
  listen(): () => void {
    const peer: Window | null = window.opener ?? (window.parent === window ? null : window.parent);
    const receive = (event: MessageEvent): void => {
      if (peer && event.source === peer) this.#receive(event);
    };
    window.addEventListener('message', receive);
    for (const greeting of GREETINGS) peer?.postMessage(greeting, '*');
    return () => window.removeEventListener('message', receive);
  }

  choose(session: string): void {
    const machine = this.machines.get(session);
    this.chosen = session;
    if (machine) void this.#open(new File([machine.definition], `${machine.name}.json`));
  }

  shownIn({ project }: Workspace): LiveMachine | undefined {
    const machine = this.machines.get(this.chosen ?? '');
    return machine && project.files[0].name === `${machine.name}.json` ? machine : undefined;
  }

  activeIn(workspace: Workspace, behaviour: ElementId): ElementId[] | undefined {
    const value = this.shownIn(workspace)?.value;
    const machine = workspace.model?.behaviours[0];
    return value && machine?.id === behaviour && machine.kind === 'stateMachine'
      ? activeStates(machine, value)
      : undefined;
  }

  #receive({ data, origin }: MessageEvent): void {
    const news = readInspectorMessage(data);
    if (!news) return;
    const { session, definition, value } = news;
    const known = this.machines.get(session);
    if (definition === undefined) {
      if (known) this.machines.set(session, { ...known, value });
      return;
    }
    const machine = describe(definition);
    if (!machine || (!known && this.machines.size >= MAX_MACHINES)) return;
    this.origin = origin;
    this.machines.set(session, { ...machine, value });
    if (this.chosen === undefined || (this.chosen === session && known?.definition !== machine.definition)) {
      this.choose(session);
    }
  }
}

/** The definition is laid out in lines, so that it reads well in the source pane. */
function describe(definition: string): LiveMachine | undefined {
  try {
    const parsed: { id?: unknown } = JSON.parse(definition);
    return {
      name: typeof parsed.id === 'string' ? parsed.id : 'machine',
      definition: JSON.stringify(parsed, null, 2),
    };
  } catch {
    return undefined;
  }
}
