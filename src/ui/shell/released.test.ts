// The files in testing/0.1.0 were made with that release's page, and what it showed is noted with each link. Never change them.
import { readFileSync } from 'node:fs';
import { set } from 'idb-keyval';
import { expect, it } from 'vitest';
import {
  activeStates,
  drop,
  fileNames,
  load,
  projectStore,
  settled,
  share,
  verdictOf,
} from '../testing/page';
import { decodeLink } from '../../project/link';
import { bytesToSave } from '../../project/source-text';
import { listProjects } from '../projects/project-store';

const fixture = (name) => ({
  name,
  text: readFileSync(new URL(`../testing/0.1.0/${name}`, import.meta.url), 'utf8'),
});
const links = JSON.parse(fixture('links.json').text);

async function follow(fragment) {
  const shell = await load(`http://localhost/#${fragment}`);
  await settled(shell);
  return shell;
}

/** No coin is ever put in, so with that reading of its guard the gate stays locked. */
function expectGate(shell) {
  expect(fileNames(shell)).toEqual(['gate.scxml', 'notes.txt']);
  expect(shell.workspace.project.settings).toMatchObject({
    guards: { 'ticketIsValid()': 'coins > 0' },
    validEnds: ['gate.broken'],
  });
  expect(verdictOf(shell, '!in(unlocked)')).toBe('holds');
}

async function openStored(name) {
  for (const record of JSON.parse(fixture('stored.json').text)) {
    for (const file of record.project.files) file.bytes = new Uint8Array(Buffer.from(file.bytes, 'base64'));
    await set(record.id, record, projectStore);
  }
  const shell = await load();
  await shell.openStored((await listProjects()).find(({ project }) => project.name === name));
  await settled(shell);
  return shell;
}

it('a link opens with its settings and properties', async () => {
  expectGate(await follow(links.settings.fragment));
});

it.each(['copier result', 'copier simulation', 'cash result', 'cash simulation'])(
  'a link opens on its step: %s',
  async (name) => {
    const shell = await follow(links[name].fragment);
    expect(activeStates(shell)).toEqual(links[name].active);
    const notices = name.endsWith('simulation') ? ['simulation-from-numbers'] : [];
    expect(shell.workspace.simulator.problems.map(({ code }) => code)).toEqual(notices);
  },
);

it('a project file opens with its draft', async () => {
  const shell = await load();
  await drop(shell, fixture('gate.counterplay.json'));
  expectGate(shell);
  expect(shell.workspace.project.draft.text).toContain('<state id="half');
});

it('a stored project opens whole, and no longer shares its unread file', async () => {
  const shell = await openStored('gate');
  expectGate(shell);
  expect(shell.workspace.project.draft.text).toContain('<state id="half');
  const { project } = (await decodeLink((await share(shell)).split('#')[1])).value;
  expect(project.files.map(({ name }) => name)).toEqual(['gate.scxml']);
});

it('a settings file applies', async () => {
  const shell = await openStored('gate');
  await drop(shell, { name: 'none.json', text: '{ "guards": {} }' });
  expect(verdictOf(shell, '!in(unlocked)')).toBe('fails');
  await drop(shell, fixture('gate.settings.json'));
  expectGate(shell);
});

it('an edit that was stored as UTF-8 under a Latin-1 declaration reads right, and is saved with a true one', async () => {
  const shell = await openStored('porte');
  expect(verdictOf(shell, 'EF in(bloquée)')).toBe('holds');
  const saved = new TextDecoder().decode(await bytesToSave(shell.workspace.project.files[0]));
  expect(saved).toMatch(/^<\?xml version="1.0" encoding="UTF-8"\?>.*cassée/s);
});
