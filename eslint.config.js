import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import globals from 'globals';
import ts from 'typescript-eslint';

const tests = ['**/*.test.ts', '**/testing/**', 'e2e/**'];

// Each stage of the pipeline, with the stages that it may import.
const stages = {
  source: [],
  model: ['source'],
  system: [],
  code: ['source', 'model'],
  formats: ['source', 'model', 'code'],
  diagram: ['source', 'model'],
  engines: ['source', 'system'],
  semantics: ['source', 'model', 'code', 'system'],
  properties: ['source', 'model', 'code', 'system', 'semantics'],
  trace: ['source', 'model', 'code', 'system', 'semantics', 'properties'],
  check: ['source', 'model', 'code', 'system', 'semantics', 'properties', 'trace', 'engines', 'formats'],
};
const folders = [...Object.keys(stages), 'ui', 'cli'];

const importDirection = Object.entries(stages).map(([stage, allowed]) => {
  const forbidden = folders.filter((folder) => folder !== stage && !allowed.includes(folder));
  const pattern = {
    regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
    message: `src/${stage} may import only from: ${allowed.join(', ') || 'itself'}.`,
  };
  return {
    files: [`src/${stage}/**`],
    ignores: tests,
    rules: { 'no-restricted-imports': ['error', { patterns: [pattern] }] },
  };
});

export default ts.config(
  { ignores: ['dist', 'wasm/build', 'static', 'test-results', 'playwright-report'] },
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: { 'no-eval': 'error', 'no-new-func': 'error', eqeqeq: 'error' },
  },
  {
    files: ['**/*.svelte', '**/*.svelte.ts'],
    languageOptions: { parserOptions: { parser: ts.parser } },
  },
  {
    files: ['**/*.ts', '**/*.svelte'],
    ignores: tests,
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  importDirection,
);
