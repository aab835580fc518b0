import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

test('within the stack of a browser’s worker, a nest is read up to its limit and refused past it', () => {
  const script = fileURLToPath(new URL('testing/deep-files.ts', import.meta.url));
  const printed = execFileSync(process.execPath, ['--stack-size=450', '--import', 'tsx', script]);
  expect(JSON.parse(printed.toString())).toEqual({
    'if.scxml': 'enter b',
    'else.scxml': 'enter b',
    'foreach.scxml': 'assumed',
    'regions.xmi': 'exact',
    'structured.xmi': 'assumed',
    'states.mmd': 'exact',
    'fragments.mmd': 'exact',
    'states.json': 'exact',
    'states.ts': 'exact',
    'too-deep.scxml': 'too-deep',
    'too-deep.mmd': 'too-deep',
    'breaks.mmd': 'exact',
    'too-many-breaks.mmd': 'too-deep',
    'too-deep.ts': 'too-deep',
  });
}, 300_000);
