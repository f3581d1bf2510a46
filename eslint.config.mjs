import nx from '@nx/eslint-plugin';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const mayImport = {
  pure: ['pure'],
  sdk: ['pure', 'sdk'],
  server: ['pure', 'server'],
  service: ['pure', 'server'],
  front: ['pure', 'server'],
  consumer: ['pure', 'sdk'],
  tool: ['pure', 'server', 'sdk'],
  test: ['pure', 'server', 'sdk', 'test'],
};
const notInRules = 'Rules are pure: pass it in as part of the command.';

export default defineConfig(
  { ignores: ['dist', '.nx', '.holdfast*', '**/node_modules', 'libs/client/src/schema.ts'] },
  tseslint.configs.recommended,
  {
    plugins: { '@nx': nx },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      '@nx/enforce-module-boundaries': [
        'error',
        {
          depConstraints: Object.entries(mayImport).map(([sourceTag, onlyDependOnLibsWithTags]) => ({
            sourceTag,
            onlyDependOnLibsWithTags,
          })),
        },
      ],
    },
  },
  {
    files: ['{apps,libs}/**/*.{ts,tsx}'],
    ignores: ['**/*.spec.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ['**/*.spec.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ExpressionStatement > CallExpression[callee.object.name="fc"][callee.property.name="assert"]',
          message: 'Await it, or the test passes whatever the property finds.',
        },
      ],
    },
  },
  {
    files: ['**/*.rules.ts', 'libs/{money,rules,contracts,ledger,stand-in}/src/**/*.ts'],
    ignores: ['**/*.spec.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: '^(?!\\.|@holdfast/(money|rules|contracts|ledger|stand-in)$|currency-codes$|luxon$)',
              message: notInRules,
            },
            { regex: '\\.(controller|entity|module|handlers|dto)$', message: notInRules },
          ],
        },
      ],
      'no-restricted-globals': [
        'error',
        ...['process', 'fetch', 'crypto', 'performance', 'setTimeout', 'setInterval', 'console'].map((name) => ({
          name,
          message: notInRules,
        })),
      ],
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now', message: notInRules },
        { object: 'DateTime', property: 'now', message: notInRules },
        { object: 'Math', property: 'random', message: notInRules },
      ],
      'no-restricted-syntax': [
        'error',
        { selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: notInRules },
        { selector: ':function[async=true]', message: 'Rules are synchronous.' },
      ],
    },
  },
);
