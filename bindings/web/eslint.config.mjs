// For all of the checkout's JavaScript and TypeScript: .ci/stages/web runs it from the root.
import js from '@eslint/js';
import {defineConfig, globalIgnores} from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
    globalIgnores(['**/dist/', '**/generated/']),
    js.configs.recommended,
    {languageOptions: {globals: {...globals.browser, ...globals.node}}, rules: {eqeqeq: 'error', 'prefer-const': 'error'}},
    {
        files: ['**/*.ts'],
        extends: [typescript.configs.strictTypeChecked],
        languageOptions: {parserOptions: {projectService: true, tsconfigRootDir: import.meta.dirname}},
        rules: {'@typescript-eslint/explicit-function-return-type': ['error', {allowExpressions: true}]},
    },
);
