import { test } from 'vitest';
import { explicitEngine } from './explicit/explicit-engine';
import { hasSpin, spin } from './spin/testing/built-spin';
import { symbolicEngine } from './symbolic/symbolic-engine';
import { expectAgreement } from './testing/chart-agreement';

test('explicit agrees with the interpreter on random charts', () =>
  expectAgreement(explicitEngine, 30, { shortest: true }));

test('symbolic agrees with the interpreter on random charts', () => expectAgreement(symbolicEngine, 12));

test.skipIf(!hasSpin)('spin agrees with the interpreter on random charts', () => expectAgreement(spin, 1));
