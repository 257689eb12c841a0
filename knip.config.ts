import type { KnipConfig } from 'knip'

export default {
  entry: [
    'src-main/clients/{cli,desktop}/main.ts',
    'src-main/**/*.worker.ts',
    'src-renderer/main.tsx',
    'src-vscode/extension.ts',
    // These are loaded by path: by a project's test runner, by Node or by Electron.
    'resources/**/*.{js,cjs,mjs}',
    'scripts/*.{js,ts}',
    'scripts/*/{main,seed-faults,history}.ts',
    'scripts/bench/*.mjs',
    'test/**/*-child.ts',
    'test/**/fixtures/*.ts',
  ],
  project: ['{bin,resources,scripts,src-*,test}/**/*.{js,cjs,mjs,ts,tsx}'],
  ignoreDependencies: [
    // Fonts and grammars, which are read as files.
    /^@fontsource/,
    'dejavu-fonts-ttf',
    /tree-sitter-/,
    // scripts/dist.ts runs it by its path.
    'electron-builder',
    // The editor provides it.
    'vscode',
    // The tests run these as a project's own tools.
    'mocha',
    'pnpm',
    'tape',
    'yarn',
  ],
  // Programs of the system, which no package provides.
  exclude: ['binaries'],
} satisfies KnipConfig
