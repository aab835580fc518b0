// Run by deep-nests.test.ts in a process with a small stack. It prints what comes of each model.
import { chartText, findingsOf, sessionOf, sourceOf, textFile } from '../../checks/testing/pipeline';
import { limits } from '../../formats/limits';

const depth = limits.nesting - 4;
const levels = (count, text) => Array.from({ length: count }, (_, level) => text(level)).join('');

// Nothing leads to `never`. The history leads back to the bottom, through states and parallel states in turn.
const tagAt = (level) => (level % 2 ? 'parallel' : 'state');
const chart = chartText(`
  <state id="top">
    <history id="h" type="deep"/><transition event="out" target="away"/>
    ${levels(depth, (level) => `<${tagAt(level)} id="s${level}">`)}<state id="bottom"/>
    ${levels(depth, (level) => `</${tagAt(depth - 1 - level)}>`)}
  </state>
  <state id="away"><transition event="down" target="bottom"/></state>
  <state id="never"><transition event="back" target="h"/></state>`);

// The innermost state leaves before or after the region beside the nest, so x ends as 1 or 2, and never as 3.
const sketch = `@startuml
[*] --> top : / int x = 0
state top {
  [*] --> beside
  beside : exit / x = x * 2
  --
  [*] --> s0
  ${levels(depth / 2, (level) => `state s${level} {\n[*] --> s${level + 1}\n`)}
  s${depth / 2} : exit / x = x + 1
  ${levels(depth / 2, () => '}\n')}
}
top --> away : out
away --> one : go [x == 1]
away --> two : go [x == 2]
away --> never : go [x == 3]
@enduml`;

const outcomes = [];
for (const file of [textFile('chart.scxml', chart), textFile('sketch.puml', sketch)]) {
  const session = sessionOf(sourceOf(file));
  const report = await session.report({ timeoutSeconds: 1e6, engine: 'explicit' });
  const translations = [await session.translate('smv'), await session.translate('promela')];
  outcomes.push({
    unreachable: findingsOf(report, ({ kind }) => kind === 'reachable'),
    isTranslated: translations.every(({ ok }) => ok),
  });
}
console.log(JSON.stringify(outcomes));
