import { expect, test } from 'vitest';
import { example, exampleFiles } from '../../formats/testing/examples';
import { drop, load, settled } from '../testing/page';
import { withCompanions } from './companions';

async function cashMachineCounterexample() {
  const shell = await load();
  await drop(shell, ...exampleFiles('cash-machine'));
  const { workspace } = shell;
  const [property] = example('cash-machine').properties;
  workspace.putProperty(property);
  await settled(shell);
  workspace.choose(workspace.checks.results.find(({ subject }) => subject === property.text).id);
  return workspace;
}

const firedIn = ({ markMeanings }) => markMeanings.filter(({ kind }) => kind === 'fired');
const unseen = (step, charts) =>
  firedIn(step).filter(
    ({ object, element }) => !charts.some((chart) => chart.object === object && chart.elements.has(element)),
  );

test('all that fires in a step of the cash machine is on a diagram on show, in the overview and when following', async () => {
  const { charts, playback } = await cashMachineCounterexample();
  expect(playback.last).toBeGreaterThan(20);
  for (const isOverview of [true, false]) {
    if (!isOverview) [charts.key, charts.following] = [charts.objects[0].key, true];
    for (let step = 1; step <= playback.last; step++) {
      playback.goTo(step);
      charts.follow(playback.current.object);
      expect(unseen(playback.current, charts.shown), `step ${step}`).toEqual([]);
    }
  }

  // With no room to spare, a called activity is shown only while it runs.
  const crowd = [...charts.objects, ...charts.objects];
  const counts = playback.trace.steps.map((step) => {
    const shown = withCompanions(crowd, charts.all, step);
    expect(unseen(step, shown)).toEqual([]);
    return shown.length - crowd.length;
  });
  expect([counts[0], counts.at(-1)]).toEqual([0, 1]);

  charts.key = charts.objects[0].key;
  expect(charts.shown).toEqual([charts.objects[0]]);
});
