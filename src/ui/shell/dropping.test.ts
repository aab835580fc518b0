import { zipSync } from 'fflate';
import { describe, expect, it, vi } from 'vitest';
import { drop, fileNames, load, noticeOf, press, reload, settled, share } from '../testing/page';
import { SessionWorker } from '../../../workers/session-worker';
import { corpusFile, hasCorpus } from '../../formats/testing/corpus';
import { decodeLink } from '../../project/link';
import { listProjects } from '../projects/project-store';
import { chart, door, umlMachine } from '../testing/models';
import { pastedFile } from './receiver';

// No test here looks at a verdict, and those of the real models take long.
vi.spyOn(SessionWorker.prototype, 'check').mockRejectedValue(new Error('Not checked.'));

const property = { name: 'Mine', text: 'EF deadlock' };
const storedNames = async () => (await listProjects()).map(({ project }) => project.name).sort();
const textOf = ({ bytes }) => new TextDecoder().decode(bytes);

async function opened(...files) {
  const shell = await load();
  await drop(shell, ...files);
  shell.workspace.putProperty(property);
  await settled(shell);
  return shell;
}

describe('which project a dropped model belongs to', () => {
  it('a model in another format is another project, whatever its states are called', async () => {
    const shell = await opened(door());
    await drop(shell, umlMachine('door.uml', 'door', ['closed', 'opening', 'open', 'jammed']));
    expect(shell.workspace.project.properties).toEqual([]);
    expect(shell.notices.shown).toEqual([]);
    expect(await storedNames()).toEqual(['door', 'door']);
  });

  it.skipIf(!hasCorpus)('two real files with the same state names are two projects', async () => {
    const shell = await opened(corpusFile('xmi/argouml/ufsm-argouml.xmi'));
    await drop(shell, corpusFile('scxml/real/itemis-sync-join.scxml'));
    expect(await storedNames()).toEqual(['itemis-sync-join', 'ufsm-argouml']);
  });

  it.each([
    ['on the open project', false],
    ['on the first screen', true],
  ])(
    'an export with the same ids and many more states keeps the properties, dropped %s',
    async (_, goHome) => {
      const shell = await opened(umlMachine('model.uml', 'Lamp', ['off', 'on']));
      if (goHome) shell.goHome();
      await drop(shell, umlMachine('export 2.uml', 'Lamp', ['dark', 'lit', 'a', 'b', 'c']));
      expect(shell.workspace.project.properties).toEqual([property]);
      expect(fileNames(shell)).toEqual(['export 2.uml']);
      expect(await storedNames()).toEqual(['model']);
      const [{ cause, project }] = await (await reload()).autosave.versions();
      expect([cause, project.files[0].name]).toEqual(['files', 'model.uml']);
    },
  );

  it('asks when the names are the same and the ids are not, and overwrites nothing until told to', async () => {
    const shell = await opened(umlMachine('model.uml', 'StateMachine1', ['State1', 'State2'], 'first'));
    await drop(shell, umlMachine('model.uml', 'StateMachine1', ['State1', 'State2', 'State3'], 'second'));
    expect(noticeOf(shell, 'question').title).toBe('Is this a new version of “model”?');
    expect(await storedNames()).toEqual(['model', 'model']);
    await press(shell, 'Yes');
    expect(shell.workspace.project.properties).toEqual([property]);
    expect(textOf(shell.workspace.project.files[0])).toContain('State3');
    expect(await storedNames()).toEqual(['model']);
  });

  it('an update can be turned into a project of its own', async () => {
    const shell = await opened(door());
    await drop(shell, door({ repaired: true }));
    await press(shell, 'Open separately');
    const projects = (await listProjects()).map(({ project }) => [
      project.properties.length,
      textOf(project.files[0]),
    ]);
    expect(projects.sort()).toEqual([
      [0, door({ repaired: true }).text],
      [1, door().text],
    ]);
    shell.goHome();
    await drop(shell, door());
    expect(shell.workspace.project.properties).toEqual([property]);
    shell.goHome();
    await drop(shell, { ...door(), text: `${door().text}<!-- of which of the two? -->` });
    expect(noticeOf(shell, 'question')).toBeDefined();
  });
});

describe('files that belong together', () => {
  const parent = (more = '') =>
    chart(
      'parent',
      `<state id="calling"><invoke type="scxml" src="child.scxml"/></state><state id="b"/>${more}`,
    );
  const child = (more = '') => chart('child', `<state id="working"/><state id="resting"/>${more}`);

  it('a missing file joins, and each can then be replaced without the other', async () => {
    const shell = await opened(parent());
    await drop(shell, child());
    await drop(shell, { ...parent('<state id="c"/>'), name: 'parent (1).scxml' });
    await drop(shell, child('<state id="d"/>'));
    expect(fileNames(shell)).toEqual(['parent.scxml', 'child.scxml']);
    expect(shell.workspace.project.files.map(textOf)).toEqual([
      parent('<state id="c"/>').text,
      child('<state id="d"/>').text,
    ]);
  });

  it('one can be removed, unless no model is left', async () => {
    const shell = await opened(parent(), child());
    await shell.removeFile('child.scxml');
    expect(fileNames(shell)).toEqual(['parent.scxml']);
    expect((await shell.autosave.versions())[0].project.files).toHaveLength(2);
    await shell.removeFile('parent.scxml');
    expect(fileNames(shell)).toEqual(['parent.scxml']);
  });

  const layout = (remark = '') => ({
    name: 'lamp.notation',
    text: `<notation:Diagram xmlns:notation="http://www.eclipse.org/gmf/runtime/1.0.2/notation" name="${remark}"></notation:Diagram>`,
  });

  it('a layout stays when the model is replaced, and a cut-off one does not replace it', async () => {
    const shell = await opened(umlMachine('lamp.uml', 'Lamp', ['off', 'on']), layout());
    const cutOff = { name: 'lamp.notation', text: layout().text.slice(0, -9) };
    await drop(shell, cutOff);
    expect(noticeOf(shell, 'error').diagnostics[0].code).toBe('malformed-xml');
    await drop(shell, umlMachine('lamp.uml', 'Lamp', ['off', 'on', 'blown']), cutOff);
    expect(noticeOf(shell, 'caution').title).toBe('lamp.notation was not read');
    expect(shell.workspace.project.files.map(textOf)).toEqual([
      expect.stringContaining('blown'),
      layout().text,
    ]);
    await drop(shell, layout('moved'));
    expect(textOf(shell.workspace.project.files[1])).toBe(layout('moved').text);
  });

  it.skipIf(!hasCorpus)('a real model and its library are each replaced alone', async () => {
    const files = ['LevelCrossingSystem.uml', 'DAL.uml'].map((name) =>
      corpusFile(`xmi/papyrus/level-crossing/${name}`),
    );
    const edited = files.map((file) => ({ name: file.name, text: `${textOf(file)}<!-- edited -->` }));
    const shell = await opened(...files);
    for (const file of edited) await drop(shell, file);
    expect(shell.workspace.project.files.map(textOf)).toEqual(edited.map(({ text }) => text));
  });
});

describe('what is not read', () => {
  const notes = { name: 'notes.txt', text: 'The safe opens with 1234.' };
  const filesIn = async (link) => (await decodeLink(link.split('#')[1])).value.project.files;

  it('is not stored, names nothing and is not shared', async () => {
    const shell = await opened(notes, door());
    expect(noticeOf(shell, 'caution').title).toBe('notes.txt was not read');
    const [{ project }] = await listProjects();
    expect([project.name, project.files.length]).toEqual(['door', 1]);
    expect((await filesIn(await share(shell))).map(textOf)).toEqual([door().text]);
  });

  it('does not travel inside an archive', async () => {
    const members = Object.fromEntries(
      [notes, door()].map(({ name, text }) => [name, new TextEncoder().encode(text)]),
    );
    const shell = await opened({
      name: 'all.zip',
      bytes: zipSync({ ...members, 'secret.xml': Buffer.from('<secret/>') }),
    });
    expect((await filesIn(await share(shell))).map(textOf)).toEqual([door().text]);
  });
});

it('a file with no setting in it changes none, and one with settings can be undone', async () => {
  const shell = await opened(door());
  await drop(shell, { name: 'mine.json', text: '{ "validEnds": ["jammed"] }' });
  await drop(shell, { name: 'empty.json', text: '{}' });
  expect(noticeOf(shell, 'error').diagnostics[0].code).toBe('no-settings');
  expect(shell.workspace.project.settings.validEnds).toEqual(['jammed']);
  await drop(shell, { name: 'other.json', text: '{ "queues": {} }' });
  expect((await shell.autosave.versions())[0].project.settings.validEnds).toEqual(['jammed']);
  await press(shell, 'Undo');
  expect(shell.workspace.project.settings.validEnds).toEqual(['jammed']);
});

it('pasted text is named after its kind', () => {
  const kinds = {
    xml: '\n <scxml/>',
    json: '{"states": {}}',
    smv: '-- A counter\nMODULE main\n',
    mmd: 'stateDiagram-v2\n a --> b',
    md: '<h1>Door</h1>\n```mermaid\nstateDiagram\n```',
    puml: '@startuml\n@enduml',
    ts: 'export default createMachine({})',
    txt: 'hello',
  };
  for (const [extension, text] of Object.entries(kinds))
    expect(pastedFile(text).name).toBe(`pasted.${extension}`);
});
