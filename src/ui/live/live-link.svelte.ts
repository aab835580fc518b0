import { SvelteMap } from 'svelte/reactivity';
import type { ElementId } from '../../model/element';
import type { Workspace } from '../state/workspace.svelte';
import { activeStates } from './active-states';
import { GREETINGS, readInspectorMessage, type StateValue } from './inspector-messages';

const MAX_MACHINES = 100;
/** A window that closes sends no word. */
const POLL_MILLISECONDS = 500;

interface LiveMachine {
  name: string;
  definition: string;
  value?: StateValue;
  stopped?: boolean;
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

  listen(): void {
    const peer: Window | null = window.opener ?? (window.parent === window ? null : window.parent);
    if (!peer) return;
    window.addEventListener('message', (event) => event.source === peer && this.receive(event));
    for (const greeting of GREETINGS) peer.postMessage(greeting, '*');
    setInterval(() => peer.closed && this.#stopAll(), POLL_MILLISECONDS);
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
    const { value, stopped } = this.shownIn(workspace) ?? {};
    const machine = workspace.model?.behaviours[0];
    return value && !stopped && machine?.id === behaviour && machine.kind === 'stateMachine'
      ? activeStates(machine, value)
      : undefined;
  }

  receive({ data, origin }: Pick<MessageEvent, 'data' | 'origin'>): void {
    const news = readInspectorMessage(data);
    if (!news) return;
    if (news === 'farewell') return this.#stopAll();
    const { session, definition, ...state } = news;
    const known = this.machines.get(session);
    if (definition === undefined) {
      if (known) this.machines.set(session, { ...known, ...state });
      return;
    }
    const machine = describe(definition);
    if (!machine) return;
    const shown = this.machines.get(this.chosen ?? '');
    for (const [other, { stopped }] of this.machines)
      if (stopped && other !== this.chosen) this.machines.delete(other);
    if (!known && this.machines.size >= MAX_MACHINES) return;
    this.origin = origin;
    this.machines.set(session, { ...machine, ...state });
    // Hot reloading, and React's strict mode, stop a machine and start it again in a new session.
    const succeeds = this.chosen === session || (shown?.stopped && shown.name === machine.name);
    if (!shown || (succeeds && shown.definition !== machine.definition)) this.choose(session);
    else if (succeeds) this.chosen = session;
  }

  #stopAll(): void {
    for (const [session, machine] of this.machines)
      if (!machine.stopped) this.machines.set(session, { ...machine, stopped: true });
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
