import { createHash } from 'node:crypto';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { activeStates, drop, load, noticeOf, reload, settled, share, verdictOf } from '../testing/page';
import { listProjects, moveToBin } from '../projects/project-store';
import { embedCode } from '../projects/sharing';
import { door, umlMachine } from '../testing/models';

afterEach(() => vi.restoreAllMocks());

async function opened(file = door()) {
  const shell = await load();
  await drop(shell, file);
  return shell;
}

async function type(shell, text) {
  shell.workspace.drafts.type(shell.workspace.project.files[0].name, text);
  await shell.workspace.drafts.read();
  await settled(shell);
}

describe('typing', () => {
  it('is stored at each key, before it has been read, and is not called saved until then', async () => {
    const shell = await opened();
    shell.workspace.drafts.type('door.scxml', door({ repaired: true }).text);
    expect([shell.autosave.status, shell.atRisk]).toEqual(['saving', true]);
    const { workspace } = await reload();
    await workspace.drafts.read();
    expect(new TextDecoder().decode(workspace.project.files[0].bytes)).toBe(door({ repaired: true }).text);
  });

  it('that cannot be read keeps the last model, and a link says which text it has', async () => {
    const shell = await opened();
    const { model } = shell.workspace;
    await type(shell, `${door().text}<`);
    expect(shell.workspace.model).toBe(model);
    expect(shell.workspace.drafts.problems[0].code).toBe('malformed-xml');
    await share(shell);
    expect(noticeOf(shell, 'caution').text).toContain('the text from before it');
  });

  it('leaves one version for a run of keys, and one more when much is removed', async () => {
    const shell = await opened();
    const grown = (count) => door().text + '\n'.repeat(count);
    for (const count of [1, 2, 3]) await type(shell, grown(count));
    await type(shell, '');
    const versions = await shell.autosave.versions();
    expect(versions.map(({ cause, project }) => [cause, project.files[0].bytes.length])).toEqual([
      ['cut', grown(3).length],
      ['edit', grown(0).length],
    ]);
    await shell.restore(versions[0]);
    expect(shell.workspace.project.draft).toBeUndefined();
    expect((await shell.autosave.versions())[0].project.draft.text).toBe('');
  });

  it('keeps the old verdicts on show until the new ones come, and never reports them', async () => {
    const shell = await opened();
    const { workspace } = shell;
    workspace.putProperty({ name: '', text: 'AG EF in(closed)' });
    await settled(shell);
    workspace.drafts.type('door.scxml', door({ repaired: true }).text);
    await workspace.drafts.read();
    expect([verdictOf(shell, 'AG EF in(closed)'), workspace.checks.report]).toEqual(['fails', undefined]);
    await type(shell, `${door({ repaired: true }).text}\n`);
    const result = workspace.checks.report.results.find(({ kind }) => kind === 'property');
    expect([result.verdict, workspace.checks.changeOf(result)]).toEqual(['holds', 'fails']);
  });
});

describe('a simulation', () => {
  async function simulated() {
    const shell = await opened();
    const { simulator, playback } = shell.workspace;
    await simulator.start();
    for (const event of ['press', 'obstacle']) {
      const { next: options } = await simulator.optionsAt(playback.step);
      await simulator.follow(options.find(({ summary }) => summary.includes(event)).run);
    }
    await settled(shell);
    return shell;
  }

  it('outlasts Simulate, a look at a result, and a reload', async () => {
    const shell = await simulated();
    await shell.workspace.simulator.start();
    expect(activeStates(shell)).toEqual(['jammed']);
    expect(activeStates(await reload())).toEqual(['jammed']);
    const again = await reload();
    again.workspace.choose(again.workspace.checks.results[0]?.id);
    await again.workspace.simulator.start();
    expect(again.workspace.playback.step).toBe(2);
  });

  it('that has only the numbers of its steps is shown as far as they fit', async () => {
    const shell = await simulated();
    const { run } = shell.workspace.simulator.saved;
    await shell.workspace.simulator.show({ run: { ...run, moves: [run.moves[0], ...run.moves] } });
    expect(activeStates(shell)).toEqual(['opening']);
    expect(shell.workspace.simulator.problems[0].message).toContain('first 1 of 3 steps');
  });

  it('is found again after an edit, as far as it still fits', async () => {
    const shell = await simulated();
    await type(
      shell,
      door().text.replaceAll('<transition', '<transition event="alarm" target="open"/><transition'),
    );
    await shell.workspace.simulator.start();
    expect(activeStates(shell)).toEqual(['jammed']);
    await type(shell, door().text.replace('obstacle', 'cat'));
    await shell.workspace.simulator.start();
    expect(activeStates(shell)).toEqual(['opening']);
    expect(shell.workspace.simulator.problems[0].message).toContain('before its step 2');
  });
});

it('a fix can be tried on a Mermaid copy, which lists its losses and leaves the original alone', async () => {
  const shell = await opened();
  shell.workspace.putProperty({ name: '', text: 'AG EF in(closed)' });
  await shell.copyAsSketch(shell.workspace.model.behaviours[0].id);
  await settled(shell);
  expect(verdictOf(shell, 'AG EF in(closed)')).toBe('fails');
  const text = new TextDecoder().decode(shell.workspace.project.files[0].bytes);
  const [loss] = noticeOf(shell, 'caution').items;
  expect(loss).toContain('SCXML');
  expect(text).toContain(`%% Unlike the original: ${loss}`);
  await type(shell, `${text}\njammed --> closed: reset`);
  expect(verdictOf(shell, 'AG EF in(closed)')).toBe('holds');
  const stored = (await listProjects()).map(({ project }) => [project.name, project.files[0].name]);
  expect(stored.sort()).toEqual([
    ['door as Mermaid', 'door.mmd'],
    ['door', 'door.scxml'],
  ]);
});

it('a removed property can be had back', async () => {
  const shell = await opened();
  shell.workspace.putProperty({ name: 'Mine', text: 'EF in(open)' });
  shell.workspace.removeProperty('EF in(open)');
  const again = await reload();
  await again.restore((await again.autosave.versions())[0]);
  expect(again.workspace.project.properties).toEqual([{ name: 'Mine', text: 'EF in(open)' }]);
});

it('work that could not be stored outlasts the first screen, and is stored once that is possible', async () => {
  const shell = await opened();
  const { id } = shell.autosave;
  const put = vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(() => {
    throw new DOMException('The quota has been exceeded.', 'QuotaExceededError');
  });
  shell.workspace.putProperty({ name: '', text: 'EF in(open)' });
  await settled(shell);
  shell.goHome();
  expect(shell.atRisk).toBe(true);
  put.mockRestore();
  await shell.openStored((await listProjects())[0]);
  shell.workspace.putProperty({ name: '', text: 'EF in(jammed)' });
  await settled(shell);
  expect(shell.atRisk).toBe(false);
  expect((await listProjects()).map((record) => [record.id, record.project.properties.length])).toEqual([
    [id, 2],
  ]);
});

it('a project that another tab put in the bin comes back when it is worked on', async () => {
  const shell = await opened();
  await moveToBin(shell.autosave.id);
  expect(await listProjects()).toEqual([]);
  await type(shell, door({ repaired: true }).text);
  expect(await listProjects()).toHaveLength(1);
});

describe('a link', () => {
  it('that was trimmed makes no second project when its sender reloads', async () => {
    const noise = Array.from({ length: 150 }, (_, at) => createHash('sha512').update(`${at}`).digest('hex'));
    const { name, text } = umlMachine('lamp.uml', 'Lamp', ['off', 'on']);
    const whole = `${text}<!-- ${noise} -->`;
    const link = await share(await opened({ name, text: whole }));
    expect(link.length).toBeLessThan(2000);
    const shell = await reload();
    await settled(shell);
    expect(shell.workspace.project.files[0].bytes).toHaveLength(whole.length);
    expect(await listProjects()).toHaveLength(1);
  });

  it('opens though mail has broken it into lines, and says what to do with its first line alone', async () => {
    const link = await share(await opened());
    const lines = link.match(/.{1,72}/g);
    for (const joint of ['\n', '\r\n> ', '=\n']) {
      const shell = await load();
      await shell.receiveText(`<${lines.join(joint)}>\n\nRegards`);
      expect(shell.workspace.project.name).toBe('door');
    }
    expect((await load(lines.join('%20'))).workspace.project.name).toBe('door');
    expect(noticeOf(await load(lines[0]), 'error').diagnostics[0].message).toContain('broke it into lines');
  });

  it('has embed code in which a name stays text', () => {
    expect(embedCode('http://localhost/#v1.1.A', '"><b>')).toBe(
      '<iframe src="http://localhost/?embed#v1.1.A" width="100%" height="640" title="&#34;&#62;&#60;b&#62;"></iframe>',
    );
  });
});
