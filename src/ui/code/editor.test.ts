import { CompletionContext } from '@codemirror/autocomplete';
import { EditorState } from '@codemirror/state';
import { expect, it } from 'vitest';
import { fileOfText } from '../../formats/input-file';
import { readModel } from '../../formats/read-model';
import { verticesOf } from '../../model/state-machine';
import { completeName } from './completion';
import { elementAt } from './element-at';

const text = `stateDiagram-v2
  %% @var tries: 0..3 = 0
  state "Hard at work" as Busy
  [*] --> Idle
  Idle --> Busy: start
  Busy --> Idle: stop [tries < 3]
`;

it.each([
  ['Idle --> B', ['Idle', 'Busy']],
  ['Idle --> Busy: s', ['start', 'stop']],
  ['Idle --> Busy: stop [t', ['Idle', 'Busy', 'tries']],
  ['%% @end I', ['Idle', 'Busy']],
  ['%% I', []],
  ['%% @', ['@var', '@end', '@check', '@object']],
])('after “%s” the editor offers %j, and never the half-typed word itself', (line, offers) => {
  const kinds = { state: ['Idle', 'Busy', 'B'], event: ['start', 'stop', 's'], variable: ['tries'] };
  const names = Object.entries(kinds).flatMap(([kind, all]) => all.map((name) => ({ kind, text: name })));
  const state = EditorState.create({ doc: text + line });
  const { options } = completeName(new CompletionContext(state, state.doc.length, false), 'mermaid', names);
  expect(options.map(({ label }) => label)).toEqual(offers);
});

it('the cursor chooses a state on its name, and a transition anywhere else on its line', async () => {
  const [machine] = (await readModel([fileOfText('a.mmd', text)])).value.behaviours;
  const elements = [...verticesOf(machine), ...machine.transitions];
  const at = (word) => elementAt(elements, 'a.mmd', { offset: text.lastIndexOf(word) + 1, line: 6, word });
  expect([at('Busy').name, at('Idle').name]).toEqual(['Hard at work', 'Idle']);
  expect(at('stop').triggers[0].name).toBe('stop');
  expect(at('tries')).toBe(at('stop'));
});
