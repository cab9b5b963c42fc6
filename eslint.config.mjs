import { createRequire } from 'node:module';

// The tools are installed beside the tests, which leaves the root's package.json to the product.
const require = createRequire(new URL('tests/', import.meta.url));
const js = require('@eslint/js');
const globals = require('globals');

export default [
  { ignores: ['build*/', '**/node_modules/', 'fuzz/seeds/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-eval': 'error' } },
  { ignores: ['viewer/', 'hosts/page/'], languageOptions: { globals: globals.node } },
  { files: ['src/record/preload/bun.cjs'], languageOptions: { globals: { Bun: 'readonly' } } },
  { files: ['hosts/page/worker.js'], languageOptions: { globals: globals.worker } },
  { files: ['viewer/**', 'hosts/page/main.js'], languageOptions: { globals: globals.browser } },
];
