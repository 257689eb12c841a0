import { expect, test } from 'vitest'
import { defaultPolicy } from '../../src-main/core/decisions/default-policy.ts'
import { matchPathRules } from '../../src-main/core/decisions/path-rules.ts'

const effectOn = (path) => matchPathRules(defaultPolicy(false).pathRules, [path])[0]?.effect ?? null

test.each([
  'infra/prod/main.tf',
  'Infra/PROD/main.tf',
  'infra/prod/.hidden/.file',
  './infra//prod/x',
  'src/../infra/prod/x',
  'infra\\prod\\x',
  'infra./prod /x',
  'infra/prod',
])('%s is denied', (path) => expect(effectOn(path)).toBe('deny'))

test.each([
  '.github/workflows/ci.yml',
  '.gitlab-ci.yml',
  '.circleci/config.yml',
  '.github/CODEOWNERS',
  '.husky/pre-commit',
  '.env',
  'apps/web/.ENV.production',
  'certs/server.pem',
  'home/id_ed25519.pub',
  '.npmrc',
  'src/auth/session.ts',
  'src/auth.js',
  'db/migrations/001_users.sql',
  'db/migrate/001_users.rb',
  'packages/api/package-lock.json',
  'Cargo.lock',
  'go.sum',
  'infra/staging/main.tf',
  'services/api/Dockerfile',
])('%s is protected', (path) => expect(effectOn(path)).toBe('protect'))

test.each([
  'src/cart.js',
  'src/author.js',
  'src/environment.ts',
  'src/keyboard.js',
  'src/infra/cache.ts',
  'README.md',
  'package.json',
])('%s is under no rule', (path) => expect(effectOn(path)).toBeNull())

test.each([
  ['*.sql', 'deep/down/a.sql', true],
  ['billing', 'src/billing/tax.js', true],
  ['billing/', 'src/billing/tax.js', true],
  ['src/billing', 'src/billing/tax.js', true],
  ['src/billing', 'lib/src/billing/tax.js', false],
  ['/config.js', 'config.js', true],
  ['/config.js', 'src/config.js', false],
  ['./src/**', 'src/a.js', true],
  ['**', '.anything/at/all', true],
  ['café/**', 'cafe\u0301/menu.js', true],
  ['app/[id]/**', 'app/[id]/page.tsx', true],
  ['app/(admin)/**', 'app/(admin)/page.tsx', true],
])('the glob %s against %s: %s', (glob, path, matches) => {
  expect(matchPathRules([{ glob, effect: 'deny', reason: '' }], [path])).toHaveLength(matches ? 1 : 0)
})
