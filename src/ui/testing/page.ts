// The page's state with no browser: the workers run in this thread, and the store and the history are in memory.
import 'fake-indexeddb/auto';
import { clear, createStore } from 'idb-keyval';
import { afterEach, beforeEach, vi } from 'vitest';
import { SessionWorker } from '../../../workers/session-worker';
import { Shell } from '../shell/shell.svelte';

vi.mock('comlink', () => ({ proxy: (one) => one, wrap: ({ api }) => api }));

const PAGE = 'http://localhost/';
const address = new URL(PAGE);
const visit = (state, _title, url) => {
  history.state = state;
  if (url !== undefined) address.href = new URL(url, address).href;
};
vi.stubGlobal('location', address);
vi.stubGlobal('history', { state: null, pushState: visit, replaceState: visit });
vi.stubGlobal('document', { baseURI: PAGE });
vi.stubGlobal('navigator', { clipboard: { writeText: async () => {} } });
vi.stubGlobal(
  'Worker',
  class {
    constructor(_url, { name }) {
      this.api = { session: new SessionWorker(), layout: { prepare() {}, plansOf() {} } }[name];
    }
    addEventListener() {}
    terminate() {}
  },
);

export const projectStore = createStore('counterplay', 'projects');
let shown;

async function leave() {
  shown?.workspace?.close();
  await shown?.autosave?.settled;
}

beforeEach(() => clear(projectStore));
afterEach(leave);

/** Loads the page anew, as a reload does. */
export async function reload() {
  await leave();
  shown = new Shell();
  await shown.route();
  shown.remember();
  return shown;
}

/** Loads the page at an address, as in a new tab. */
export function load(url = PAGE) {
  visit(null, '', url);
  return reload();
}

/** Each file is `{ name, text }` or `{ name, bytes }`. */
export async function drop(shell, ...files) {
  await shell.receiveFiles(files.map(({ name, text, bytes }) => new File([text ?? bytes], name)));
  await settled(shell);
}

/** Waits for the store and the checks. */
export async function settled(shell) {
  await Promise.all([shell.autosave, ...shell.unsaved].map((autosave) => autosave?.settled));
  shell.remember();
  await vi.waitUntil(() => !shell.workspace?.checks.busy && !shell.workspace?.resuming, {
    timeout: 100_000,
    interval: 2,
  });
}

export async function share(shell) {
  await shell.share();
  return location.href;
}

export const noticeOf = (shell, tone) => shell.notices.shown.find((notice) => notice.tone === tone);
export const fileNames = ({ workspace }) => workspace.project.files.map(({ name }) => name);
export const verdictOf = ({ workspace }, text) =>
  workspace.checks.results.find(({ subject }) => subject === text)?.verdict;

export function activeStates({ workspace }) {
  const machines = workspace.charts.all.filter(({ kind }) => kind === 'stateMachine');
  const active = workspace.playback.current.objects.flatMap((object) => object.active);
  return active
    .flatMap(({ name, element }) => (machines.some(({ elements }) => elements.has(element)) ? name : []))
    .sort();
}

export async function press(shell, label) {
  const actions = shell.notices.shown.flatMap((notice) => notice.actions ?? []);
  await actions.find((action) => action.label.startsWith(label)).run();
  await settled(shell);
}
