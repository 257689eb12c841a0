import { defineConfig } from 'oxlint'

const middle = ['project', 'checks', 'analysis', 'repair', 'agent', 'store', 'reports']
const doors = ['desktop', 'cli', 'http', 'mcp']
const layers = ['core', ...middle, 'service', ...doors]

/** Which folders of src-main each one may import, besides itself. */
const mayImport: Record<string, string[]> = {
  core: [],
  ...Object.fromEntries(middle.map((folder) => [folder, ['core']])),
  service: ['core', ...middle],
  ...Object.fromEntries(doors.map((folder) => [folder, ['core', 'service']])),
  // `countersign serve` and `countersign mcp` start the other two doors.
  cli: ['core', 'service', 'http', 'mcp'],
}

const electron = { group: ['electron'], message: 'Only desktop/ and the preload import Electron.' }
const inputOutput = {
  regex: '^node:(fs|child_process|net|http|https|os|worker_threads)(/|$)',
  message: 'core/ holds pure rules and does no I/O.',
}

function layerRule(folder: string, allowed: string[]) {
  const forbidden = layers.filter((layer) => layer !== folder && !allowed.includes(layer))
  const upward = {
    regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
    message: `${folder}/ may import only: ${allowed.join(', ') || 'itself'}.`,
  }
  const patterns = [
    upward,
    ...(folder === 'desktop' ? [] : [electron]),
    ...(folder === 'core' ? [inputOutput] : []),
  ]
  return { files: [`src-main/${folder}/**`], rules: restrictImports(patterns) }
}

function restrictImports(patterns: { message: string }[]) {
  return {
    'no-restricted-imports': ['error', { patterns }] as ['error', { patterns: { message: string }[] }],
  }
}

const mainSide = {
  regex: '/src-(main|preload)/',
  allowTypeImports: true,
  message: 'The renderer imports only types from the main side.',
}

export default defineConfig({
  plugins: ['eslint', 'typescript', 'unicorn', 'oxc', 'react', 'jsx-a11y'],
  categories: { correctness: 'error' },
  ignorePatterns: ['demo/**', 'test/**/fixtures/**'],
  rules: {
    'typescript/no-explicit-any': 'error',
    'typescript/ban-ts-comment': 'error',
    'react/no-danger': 'error',
    eqeqeq: 'error',
  },
  overrides: [
    ...Object.entries(mayImport).map(([folder, allowed]) => layerRule(folder, allowed)),
    {
      files: ['src-renderer/**'],
      rules: {
        ...restrictImports([mainSide, electron]),
        'react/rules-of-hooks': 'error',
        // The window's tests run axe, which wants a tabindex on what scrolls, and roles on virtual lists.
        'jsx-a11y/no-noninteractive-tabindex': 'off',
        'jsx-a11y/prefer-tag-over-role': 'off',
        // It does not know aria-description.
        'jsx-a11y/role-supports-aria-props': 'off',
        // It is about React Compiler, which is not used.
        'react/incompatible-library': 'off',
      },
    },
  ],
})
