import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-shadow': 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
  // Callbacks given to page.evaluate run in the browser.
  { files: ['tests/clients/page.test.mjs', 'bench/page.mjs'], languageOptions: { globals: globals.browser } },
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
