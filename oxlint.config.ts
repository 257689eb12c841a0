import { defineConfig } from 'oxlint'

const foundation = ['core', 'platform', 'languages']

/** Which folders of src-main each one may import, besides itself. A folder names only those above it. */
const mayImport: Record<string, string[]> = {
  core: [],
  platform: ['core'],
  languages: ['core', 'platform'],
  secrets: foundation,
  sandbox: foundation,
  project: foundation,
  store: foundation,
  reports: foundation,
  runners: [...foundation, 'sandbox'],
  workspace: [...foundation, 'project', 'runners'],
  analysis: [...foundation, 'secrets', 'runners'],
  proof: [...foundation, 'secrets', 'workspace', 'runners', 'analysis'],
  fixers: [...foundation, 'runners', 'proof'],
  'use-case': ['core', 'store'],
  gate: [...foundation, 'secrets', 'project', 'store', 'runners', 'analysis', 'use-case'],
  audit: [...foundation, 'secrets', 'store', 'reports', 'use-case', 'gate'],
  team: [...foundation, 'secrets', 'store', 'use-case', 'gate'],
}
mayImport.workstation = Object.keys(mayImport)
mayImport.host = Object.keys(mayImport)
mayImport.clients = ['core', 'platform', 'secrets', 'use-case', 'gate', 'workstation', 'host']

const layers = Object.keys(mayImport)

const electron = { group: ['electron'], message: 'Only clients/desktop/ and the preload import Electron.' }
const inputOutput = {
  regex: '^node:(fs|child_process|net|http|https|os|worker_threads)(/|$)',
  message: 'core/ holds pure rules and does no I/O.',
}

function layerRule(folder: string, allowed: string[], within = folder) {
  const forbidden = layers.filter((layer) => layer !== folder && !allowed.includes(layer))
  const upward = {
    regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
    message: `${folder}/ may import only: ${allowed.join(', ') || 'itself'}.`,
  }
  const patterns = [
    upward,
    ...(within === 'clients/desktop' ? [] : [electron]),
    ...(folder === 'core' ? [inputOutput] : []),
  ]
  return { files: [`src-main/${within}/**`], rules: restrictImports(patterns) }
}

function restrictImports(patterns: { message: string }[]) {
  return {
    'no-restricted-imports': ['error', { patterns }] as ['error', { patterns: { message: string }[] }],
  }
}

const mainSide = {
  group: [
    '**/src-{main,preload}/**',
    '!**/src-main/core/{attempt-facts,failures,test-groups,strength,behaviour,behaviour-notes,line-marks,job,run,regression,decisions/policy}.ts',
    '!**/src-main/core/audit/people.ts',
  ],
  allowTypeImports: true,
  message:
    'The renderer imports only types from the main side, and the pure names and wording of proofs and policies.',
}

const beyondContract = {
  group: ['**/src-{main,preload,renderer}/**', '**/scripts/**', '!**/src-main/clients/editor/contract.ts'],
  message: 'The extension is a thin client. It imports only the contract, which holds only types.',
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
    layerRule('clients', mayImport.clients, 'clients/desktop'),
    { files: ['src-vscode/**'], rules: restrictImports([beyondContract, electron]) },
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
