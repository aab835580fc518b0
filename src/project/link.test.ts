import fc from 'fast-check';
import { deflateSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { decodeLink, encodeLink, isLink } from './link';
import { newProject, sameContent } from './project';
import { readProjectFile, writeProjectFile } from './project-file';

const seed = 7;
const files = fc.array(
  fc.record({ name: fc.string({ unit: 'grapheme' }), bytes: fc.uint8Array({ maxLength: 200 }) }),
  {
    minLength: 1,
    maxLength: 3,
  },
);
const project = {
  ...newProject([
    { name: 'tür.scxml', bytes: new TextEncoder().encode('<scxml>\n<state id="zu"/></scxml>') },
  ]),
  properties: [{ name: 'Zu\nund "offen"', text: 'G in(zu)' }],
};
const place = { result: 'property:G in(zu)', step: 3 };
const codeOf = async (fragment) => (await decodeLink(fragment)).diagnostics[0]?.code;

describe('a link', () => {
  it('brings back any files, with the properties and the place', async () => {
    await fc.assert(
      fc.asyncProperty(files, async (files) => {
        const linked = { project: { ...project, files }, place };
        const fragment = await encodeLink(linked);
        expect(fragment).toMatch(/^v1\.\d+\.[\w-]+$/);
        expect(await decodeLink(fragment)).toEqual({ ok: true, value: linked, diagnostics: [] });
      }),
      { seed, numRuns: 30 },
    );
  });

  it('is known to be cut off wherever it is cut', async () => {
    const fragment = await encodeLink({ project, place });
    for (let length = 2; length < fragment.length; length++) {
      expect(isLink(fragment.slice(0, length))).toBe(true);
      expect(await codeOf(fragment.slice(0, length))).toBe('link-cut-off');
    }
  });

  it('survives the punctuation of the sentence around it', async () => {
    const fragment = await encodeLink({ project, place });
    expect((await decodeLink(`${fragment}).`)).value.project).toEqual(project);
  });

  it('never opens as another project when a character changes', async () => {
    const fragment = await encodeLink({ project, place });
    await fc.assert(
      fc.asyncProperty(fc.nat(fragment.length - 1), fc.string({ maxLength: 2 }), async (at, other) => {
        const outcome = await decodeLink(fragment.slice(0, at) + other + fragment.slice(at + 1));
        if (outcome.ok) expect(outcome.value).toEqual({ project, place });
        else expect(outcome.diagnostics[0].code).toMatch(/^link-/);
      }),
      { seed, numRuns: 300 },
    );
  });

  it('is refused when it is of a later version, or unpacks past the limit', async () => {
    const data = deflateSync(new Uint8Array(51 * 2 ** 20)).toString('base64url');
    expect(await codeOf('v2.4.AAAA')).toBe('link-version');
    expect(await codeOf(`v1.${data.length}.${data}`)).toBe('link-too-large');
  });
});

describe('a project file', () => {
  it('brings back any files', () => {
    fc.assert(
      fc.property(files, (files) => {
        expect(readProjectFile(writeProjectFile({ ...project, files }), 'a.json').value).toEqual({
          ...project,
          files,
        });
      }),
      { seed, numRuns: 30 },
    );
  });

  it('names the field that is wrong', () => {
    const text = writeProjectFile(project).replace('"auto"', '"fastest"');
    expect(readProjectFile(text, 'a.json').diagnostics[0].message).toMatch(/a\.json.*at engine/);
  });
});

it('two projects have the same content whatever their names, but not with one byte changed', () => {
  const [file] = project.files;
  expect(sameContent(project, { ...project, name: 'other' })).toBe(true);
  expect(sameContent(project, { ...project, files: [{ ...file, bytes: file.bytes.with(3, 0) }] })).toBe(
    false,
  );
  expect(sameContent(project, { ...project, properties: [] })).toBe(false);
});
