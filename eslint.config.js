import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
  { ignores: ['build*/', 'venv/', '**/dist/'] },
  js.configs.recommended,
  ...typescript.configs.strict.map((config) => ({ ...config, files: ['**/*.ts'] })),
  { rules: { eqeqeq: 'error', 'no-shadow': 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
  // Callbacks given to page.evaluate run in the browser.
  { files: ['tests/clients/page*.test.mjs', 'bench/page.mjs'], languageOptions: { globals: globals.browser } },
  {
    files: ['lib/ui/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-properties': ['error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => (
          { property, message: 'What an agent wrote must stay text: build nodes with el().' }))],
    },
  },
];
