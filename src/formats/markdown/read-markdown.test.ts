import { expect, test } from 'vitest';
import { fileOf, read } from '../testing/models';

const text = `<h1>Notes</h1>

## Door

> \`\`\`mermaid
> stateDiagram-v2
>   [*] --> shut
> \`\`\`

## Lamp

### States

1. ~~~ plantuml
   [*] --> off
   off -> on -> off
   ~~~

## Calls

### States

<!--
@startuml
A -> B : hello
@enduml
-->

<!--
\`\`\`mermaid
stateDiagram-v2
[*] --> retired
\`\`\`
-->

::: mermaid
pie
:::

\`\`\`sh
# no heading
\`\`\`
`;

test('each block is a diagram, named by the nearest heading of its own', () => {
  const { behaviours } = read(fileOf(text, 'notes.md'));
  expect(behaviours.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    'stateMachine Door',
    'stateMachine Lamp',
    'interaction Calls',
  ]);
});

test("positions are the file's", () => {
  const { first, diagnostics } = read(fileOf(text, 'notes.md'));
  const at = ({ position }) => text.slice(position.from, position.to);
  expect([at(first.transitions[0]), first.transitions[0].position.line]).toEqual(['[*] --> shut', 7]);
  expect(diagnostics.map((diagnostic) => [diagnostic.code, at(diagnostic)])).toEqual([
    ['unread-line', 'off -> on -> off'],
    ['other-diagram', 'pie'],
  ]);
});

test('a file with no diagram does not stand in the way of a model', () => {
  const files = [fileOf('# Read me', 'README.md'), fileOf('stateDiagram\n[*] --> a', 'a.mmd')];
  expect(read(...files).diagnostics).toMatchObject([{ severity: 'warning', code: 'unknown-format' }]);
  expect(() => read(files[0])).toThrow('README.md has no state, sequence or activity diagram');
});
