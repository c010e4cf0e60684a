import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['target', 'fuzz/target', '.tools', '**/.wrangler', 'pkg/dist', 'pkg/src/generated', 'www/dist']),
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'], 'no-eval': 'error', 'no-new-func': 'error', 'prefer-const': 'error' } },
  { files: ['**/*.{js,cjs}'], languageOptions: { globals: globals.node } },
  {
    files: ['tests/{browser,packaging}/**/*.js', 'examples/approvals/page/*.js'],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ['**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: {
        project: ['tsconfig.json', 'tsconfig.tools.json', 'www/tsconfig.json'],
        tsconfigRootDir: import.meta.dirname,
      },
    },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['pkg/src/**/*.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: ':matches(AwaitExpression, ForOfStatement[await=true]):not(:function *)',
          message: 'Top-level await breaks require() and several bundlers.',
        },
      ],
    },
  },
);
