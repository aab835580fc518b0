import { expect, it } from 'vitest';
import { fileOfText } from '../formats/input-file';
import { newProject } from './project';
import { MAX_VERSIONS, withVersion } from './versions';

it('past the limit, the first version and replaced files outlast small steps, and equal files are kept once', () => {
  const made = Array.from({ length: MAX_VERSIONS + 20 }, (_, at) => ({
    at,
    cause: at === 5 ? 'files' : 'edit',
    project: newProject([fileOfText('a.mmd', 'same')]),
  }));
  const kept = made.reduce(withVersion, []);
  expect(kept).toHaveLength(MAX_VERSIONS);
  expect([...kept.slice(0, 3), kept.at(-1)].map(({ at }) => at)).toEqual([0, 5, 22, MAX_VERSIONS + 19]);
  expect(new Set(kept.map(({ project }) => project.files[0].bytes)).size).toBe(1);
});
