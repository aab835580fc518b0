import { expect, test } from 'vitest';
import { chartText } from '../../checks/testing/pipeline';
import { writeConfig } from '../../project/config';
import { isIntended } from '../../project/expectations';
import { asIntended, asUnintended } from '../state/intentions';
import {
  activeStates,
  drop,
  fileNames,
  load,
  noticeOf,
  press,
  reload,
  settled,
  share,
} from '../testing/page';

const door = {
  name: 'door.scxml',
  text: chartText(
    `<state id="shut"><transition event="open" target="wide"/><transition event="kick" cond="false" target="broken"/></state>
    <state id="wide"><transition event="close" target="shut"/></state><final id="broken"/>`,
    {},
    'door',
  ),
};
const lamp = {
  name: 'lamp.scxml',
  text: chartText('<state id="off"><transition event="press" target="off"/></state>', {}, 'lamp'),
};
const configOf = (...models) => ({ name: 'counterplay.json', text: JSON.stringify({ version: 1, models }) });
const unintended = ({ workspace }) =>
  [...workspace.judged.values()].filter((result) => result.verdict === 'fails' && !isIntended(result));

test('what is intended lasts through a reload, a link and a config, and can be taken back', async () => {
  let shell = await load();
  await drop(shell, door);
  shell.workspace.putProperty({ name: 'It stays shut', text: 'in(shut)' });
  await settled(shell);
  for (const finding of unintended(shell).filter(({ causedBy }) => !causedBy))
    shell.workspace.change(asIntended(shell.workspace.project, finding, 'On purpose'));
  await settled(shell);
  expect(unintended(shell)).toEqual([]);
  const config = { name: 'counterplay.json', text: writeConfig(shell.workspace.project) };
  expect(JSON.parse(config.text).models).toMatchObject([
    {
      files: ['door.scxml'],
      properties: [{ formula: 'in(shut)', expect: 'fails' }],
      accept: [{ kind: 'fires', reason: 'On purpose' }],
    },
  ]);

  for (const again of [reload, async () => load(await share(shell))]) {
    shell = await again();
    await settled(shell);
    expect([shell.workspace.judged.size > 5, unintended(shell)]).toEqual([true, []]);
  }
  const { workspace } = shell;
  for (const result of [...workspace.judged.values()].filter(isIntended))
    workspace.change(asUnintended(workspace.project, result, workspace.checks.results));
  expect(unintended(shell)).toHaveLength(3);
  await drop(shell, config);
  expect(unintended(shell)).toEqual([]);
});

test('a config opens its first model, and offers the others', async () => {
  const shell = await load();
  const properties = [{ name: 'Dark', formula: 'in(off)' }];
  await drop(
    shell,
    configOf(
      { files: ['gone.scxml', 'door.scxml'] },
      { each: ['src/**/d*.scxml'] },
      { name: 'Lamp', files: ['models/lamp.scxml'], properties },
    ),
    door,
    lamp,
  );
  expect([fileNames(shell), shell.workspace.project.properties]).toEqual([
    ['lamp.scxml'],
    [{ name: 'Dark', text: 'in(off)' }],
  ]);
  await press(shell, 'Open door.scxml');
  expect([fileNames(shell), shell.workspace.project.properties]).toEqual([['door.scxml'], []]);
});

test('a config for other files, or with a fault, changes nothing', async () => {
  const shell = await load();
  await drop(shell, door);
  const before = shell.workspace.project;
  await drop(shell, configOf({ files: ['lamp.scxml'] }));
  expect(JSON.stringify(noticeOf(shell, 'error'))).toContain('lamp.scxml');
  await drop(shell, configOf({ file: ['door.scxml'] }));
  expect(JSON.stringify(noticeOf(shell, 'error'))).toContain('no such key');
  expect(shell.workspace.project).toBe(before);
});

test.each(['run.log', 'run.jsonl', 'events.txt'])(
  '%s plays up to its impossible line, and is not stored',
  async (name) => {
    const shell = await load();
    await drop(shell, door);
    const lines = ['open', 'close', 'open', 'open'].map((event) =>
      name.endsWith('jsonl') ? JSON.stringify({ event }) : event,
    );
    await drop(shell, { name, text: lines.join('\r\n') });
    const { imported, playback } = shell.workspace;
    expect([imported.remarks.title, playback.step]).toEqual([`Line 4 of ${name} is impossible`, 3]);
    expect([activeStates(shell), fileNames(shell)]).toEqual([['wide'], ['door.scxml']]);
  },
);
