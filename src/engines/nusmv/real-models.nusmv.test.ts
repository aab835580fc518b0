import { describe, expect, test } from 'vitest';
import { checked, sourceOf } from '../../checks/testing/pipeline';
import { corpusFile, corpusManifest } from '../../formats/testing/corpus';
import { exampleFiles, examples } from '../../formats/testing/examples';
import { withCompanions, xmiModels } from '../../formats/testing/xmi-corpus';
import { defaultSettings } from '../../model/settings';
import { lower } from '../../semantics/lower';
import { isTimed } from '../../system/time/timers';

/** Models that are left out, each with the reason. */
const LEFT_OUT: Record<string, string> = {
  'scxmleditor-dining-philosophers.scxml': 'no engine can search it',
};

const models = [
  ...examples.map(({ id, properties }) => ({
    name: id,
    files: () => exampleFiles(id),
    properties: properties.map(({ text }) => text),
  })),
  ...corpusManifest('scxml/real/manifest.json').map(({ file }) => ({
    name: file,
    files: () => [corpusFile(`scxml/real/${file}`)],
  })),
  ...xmiModels.map(({ file }) => ({ name: file, files: () => withCompanions(file) })),
];

describe('a real NuSMV gives our verdicts on the SMV of', () => {
  test.for(models)('$name', async ({ name, files, properties }, { skip }) => {
    skip(name in LEFT_OUT, LEFT_OUT[name]);
    const source = sourceOf(...files());
    const [ours, theirs] = [
      await checked(source, properties),
      await checked(source, properties, { engine: 'nusmv', timeoutSeconds: 50 }),
    ];
    const late = new Set(
      theirs.results.filter(({ reasonCode }) => reasonCode === 'time-limit').map(({ id }) => id),
    );
    const verdicts = ({ results }) =>
      results.flatMap(({ id, verdict, reason }) => (late.has(id) ? [] : `${id} ${reason ?? verdict}`)).sort();
    expect(verdicts(theirs)).toEqual(verdicts(ours));
    // With timers, SMV cannot state every question, and those go to the explicit engine.
    const hasTimers = isTimed(lower(source.model, defaultSettings()).system);
    expect(theirs.results.filter(({ engine }) => engine !== 'nusmv' && !hasTimers)).toEqual([]);
    expect(theirs.results.some(({ engine }) => engine === 'nusmv')).toBe(theirs.results.length > 0);
    expect(theirs.diagnostics.filter(({ code }) => code === 'trace-rejected')).toEqual([]);
    skip(late.size > 0, `NuSMV ran out of time on ${late.size} questions`);
  });
});
