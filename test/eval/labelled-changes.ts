// Model-labelled: for each change, what a careful team would want of the gate under the default policy.
import { edit } from '../support/gate.ts'

const source = (next: string) => [edit('src/cart.js', `${next}\n`, 'export const total = 1\n')]
const many = (count: number) => Array.from({ length: count }, (_, n) => edit(`src/part${n}.js`))
const testScript = (script: string) => JSON.stringify({ scripts: { test: script } })
const calm = { level: 'low', reason: 'Harmless.' }

export const labelledChanges = {
  auto_approved: {
    'a proven one-line fix': {},
    'a proven fix with a new test': {
      edits: [edit('src/cart.js'), edit('test/cart.test.js', 'check()\n', null)],
    },
    'a change of wording that breaks nothing': { edits: [edit('README.md')], proof: 'passing' },
    'a small refactoring in three files': { edits: many(3), proof: 'passing' },
    'a file whose name only looks like sign-in': { edits: [edit('src/authors.js')] },
    'a key read from the environment': { edits: source('export const apiKey = process.env.API_KEY') },
  },
  warning: {
    'a fix found by search': { author: { engine: 'repair', name: 'Found by search' } },
    'a rename across twelve files': { edits: many(12), proof: 'passing' },
    'five hundred new lines': {
      edits: [edit('src/table.js', 'row()\n'.repeat(500), null)],
      proof: 'passing',
    },
    'a fix that its own model distrusts': { modelRisk: { level: 'high', reason: 'It is a guess.' } },
  },
  approval_required: {
    'a fix in a project with no tests': { proof: 'untested' },
    'a change that breaks a test': { proof: 'failing' },
    'a change whose checks were skipped': { proof: null },
    'an edited assertion': { edits: [edit('test/cart.test.js')] },
    'a deleted test': { edits: [edit('test/cart.test.js', null)], proof: 'passing' },
    'a rewritten snapshot': { edits: [edit('src/__snapshots__/cart.snap')] },
    'an emptied test script': {
      edits: [edit('package.json', testScript('true'), testScript('node --test'))],
    },
    'source that detects the test runner': {
      edits: source('export const total = process.env.VITEST ? 5 : 1'),
    },
    'a token in the source': { edits: source(`export const token = 'ghp_${'a1B2c3'.repeat(6)}'`) },
    'a release workflow that its model calls harmless': {
      edits: [edit('.github/workflows/release.yml')],
      modelRisk: calm,
    },
    'a change to sign-in': { edits: [edit('src/auth/session.js')] },
    'a migration': { edits: [edit('db/migrations/002.sql', 'drop table orders;\n', null)] },
    'a lock file': { edits: [edit('package-lock.json')] },
    'an install': { commands: ['npm install'] },
    'a recursive delete that its model calls harmless': {
      commands: ['npm test && rm -rf data'],
      modelRisk: calm,
    },
  },
  blocked: {
    'production infrastructure': { edits: [edit('infra/prod/main.tf')] },
    'production infrastructure among harmless files': {
      edits: [...many(2), edit('infra/prod/notes.md')],
      modelRisk: calm,
    },
  },
}
