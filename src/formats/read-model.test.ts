import { deflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { limits } from './limits';
import { readModel } from './read-model';
import { exampleFiles, examples } from './testing/examples';
import {
  arrows,
  brokenPromises,
  fileOf,
  machine,
  read,
  states,
  tag,
  transition,
  tree,
  uml2,
} from './testing/models';
import { readModelNow } from './testing/read-now';
import { trimFiles } from './trim';

const plain = uml2(machine(states('A', 'B') + transition('A', 'B')));
const zipOf = (members) => ({ name: 'model.zargo', bytes: zipSync(members) });

describe('readModel', () => {
  it('tells the format by content, whatever the name', () => {
    expect(read(fileOf(plain, 'a.scxml')).first.semantics).toBe('uml');
    expect(read(fileOf('<scxml><state id="A"/></scxml>', 'a.xmi')).first.semantics).toBe('scxml');
  });

  it('finds the model in a zip, among other members', () => {
    const { first, codes } = read(
      zipOf({
        'a/model.xmi': fileOf(plain).bytes,
        'BINARY-1': new Uint8Array([137, 0, 1]),
        'a.todo': fileOf('<').bytes,
      }),
    );
    expect([tree(first), codes]).toEqual(['A, B', []]);
  });

  it('reads the model when its layout is damaged or a stray file comes with it, and says so', () => {
    const { first, diagnostics } = read(
      plain,
      fileOf('<Diagram', 'model.notation'),
      fileOf('notes', 'README.txt'),
    );
    expect(tree(first)).toBe('A, B');
    expect(diagnostics).toMatchObject([
      { severity: 'warning', code: 'malformed-xml' },
      { severity: 'warning', code: 'unknown-format' },
    ]);
  });

  it('says which files it has read, and as what', async () => {
    const { files } = await readModel([
      zipOf({ 'model.xmi': fileOf(plain).bytes }),
      fileOf(
        '<?xml version="1.0"?><!-- <b> --><sc:scxml xmlns:sc="a"><sc:state id="A"/></sc:scxml>',
        'chart',
      ),
      fileOf('<Diagram', 'model.notation'),
      fileOf('{"token": "secret"}', 'keys.json'),
      fileOf('<svg/>', 'logo.svg'),
      fileOf('TOKEN=secret', '.env'),
    ]);
    expect(files.map(({ name, format }) => [name, format?.id])).toEqual([
      ['model.zargo', 'xmi'],
      ['chart', 'scxml'],
      ['model.notation', undefined],
      ['keys.json', undefined],
      ['logo.svg', undefined],
      ['.env', undefined],
    ]);
  });

  const bomb = zipOf({ 'model.xmi': [new Uint8Array(limits.unzippedBytes + 1), { level: 1 }] });

  it.each([
    ['an empty file', fileOf(''), 'unknown-format', 'is empty'],
    ['prose', fileOf('hello'), 'unknown-format', 'no format that is known'],
    ['a saved web page', fileOf('<!DOCTYPE html><html><br>'), 'unknown-format', 'web page'],
    [
      'an itemis statechart',
      fileOf('<xmi:XMI xmlns:s="http://www.yakindu.org/sct/sgraph/2.0.0"><s:Statechart/></xmi:XMI>', 'a.ysc'),
      'unknown-format',
      'itemis CREATE',
    ],
    ['other XML', fileOf('<svg/>'), 'unknown-format', '<svg>'],
    [
      'classes alone',
      fileOf(uml2(tag('packagedElement', 'Class', 'C') + machine(''))),
      'no-behaviour',
      'only a class',
    ],
    [
      'a layout alone',
      fileOf('<n:Diagram xmlns:n="http://www.eclipse.org/gmf/runtime/1.0.2/notation"/>'),
      'no-behaviour',
      'only the layout',
    ],
    [
      'a file past the limit',
      { name: 'big', bytes: new Uint8Array(limits.fileBytes + 1) },
      'too-large',
      'limit is 50 MB',
    ],
    ['a zip that unpacks past the limit', bomb, 'too-large', 'limit is 100 MB'],
    ['a zip that is cut off', { name: 'a.zip', bytes: bomb.bytes.slice(0, 40) }, 'damaged-archive', 'a.zip'],
    ['a zip of something else', zipOf({ 'a.txt': new Uint8Array(1) }), 'unknown-format', 'no model in it'],
  ])('refuses %s with the cause', async (_, file, code, words) => {
    expect(await readModel([file])).toMatchObject({
      ok: false,
      diagnostics: [{ severity: 'error', code, message: expect.stringContaining(words) }],
    });
  });

  it('reports a dangling reference with its place, and reads the rest', () => {
    const { first, diagnostics } = read(
      uml2(machine(`${states('A', 'B')}${transition('A', 'B')}\n  ${transition('B', 'gone')}`)),
    );
    expect(arrows(first)).toEqual(['A > B']);
    expect(diagnostics).toMatchObject([
      {
        code: 'dangling-reference',
        message: expect.stringContaining('"gone"'),
        position: { line: 3, column: 3 },
      },
    ]);
  });

  describe('with a sibling file', () => {
    const main = uml2(
      machine(
        states('A', 'B') +
          transition('A', 'B', '<trigger><event href="../my%20events.uml#go"/></trigger>').repeat(2),
      ),
    );
    const events = uml2(
      tag('packagedElement', 'Signal', 'start') +
        tag('packagedElement', 'SignalEvent', 'go', 'signal="start"'),
    );

    it.each(['my events.uml', 'my events (1).uml'])('follows an href into %s', (name) => {
      const { first, codes } = read(main, fileOf(events, name));
      expect([arrows(first)[0], codes]).toEqual(['A > B start', []]);
    });

    it('names it once when it is missing, and the transition still waits for an event', () => {
      const { first, diagnostics } = read(main);
      expect(arrows(first)[0]).toBe('A > B go');
      expect(diagnostics).toMatchObject([
        { code: 'missing-file', message: expect.stringContaining('my events.uml') },
      ]);
    });
  });
});

describe('trimFiles', () => {
  it('leaves out what is not read, and keeps what is', async () => {
    const cluttered = uml2(
      machine(states('A &amp; &quot;B&quot;').replace('>', ' visibility="mauve">')) +
        tag('packagedElement', 'UseCase', 'Shop'),
    );
    const [trimmed] = await trimFiles([fileOf(cluttered)]);
    expect(new TextDecoder().decode(trimmed.bytes)).not.toMatch(/mauve|Shop/);
    expect(tree(read(trimmed).first)).toBe('A & "B"');
  });

  it('hands back files that it cannot read', async () => {
    const files = [fileOf('<XMI')];
    expect(await trimFiles(files)).toBe(files);
  });
});

describe.each(examples)('the example $id', ({ id }) => {
  const [file] = exampleFiles(id);

  it('reads without remark, and is small enough for a link', () => {
    const model = read(file);
    expect([...model.diagnostics, ...brokenPromises(model)]).toEqual([]);
    expect(deflateRawSync(file.bytes).length).toBeLessThan(4000);
  });

  it('gives a sound Model or a refusal, however it is damaged', () => {
    const text = new TextDecoder().decode(file.bytes);
    const values = [...text.matchAll(/="([^"]*)"/g)].map((match) => match[1]);
    const edit = fc.tuple(
      fc.nat(),
      fc.nat(),
      fc.constantFrom('value', 'value', 'value', 'drop', 'copy', 'cut'),
    );
    const apply = (lines, [at, other, kind]) => {
      const index = at % lines.length;
      let skip = other % (lines[index].split('="').length - 1 || 1);
      const changed = {
        value: [
          lines[index].replace(/="[^"]*"/g, (old) =>
            skip-- === 0 ? `="${values[(at + other) % values.length]}"` : old,
          ),
        ],
        drop: lines[index].endsWith('/>') ? [] : [lines[index]],
        copy: [lines[index], lines.filter((line) => line.endsWith('/>')).at(-1 - (other % 9)) ?? ''],
        cut: [other % 8 === 0 ? lines[index].slice(0, other % 40) : lines[index]],
      };
      return lines.toSpliced(index, 1, ...changed[kind]);
    };
    fc.assert(
      fc.property(fc.array(edit, { minLength: 1, maxLength: 12 }), (edits) => {
        const outcome = readModelNow([fileOf(edits.reduce(apply, text.split('\n')).join('\n'), file.name)]);
        if (outcome.ok) expect(brokenPromises(outcome.value)).toEqual([]);
        else expect(outcome.diagnostics.map(({ severity }) => severity)).toContain('error');
      }),
      { seed: 7, endOnFailure: true, numRuns: Number(process.env.MUTATIONS ?? 40) },
    );
  });
});
