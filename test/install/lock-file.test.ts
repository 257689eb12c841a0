import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'

// npm leaves the field out whenever it rewrites the lock file. Put it back: see docs/install.md.
test('the lock file tells npm that better-sqlite3 needs no compiling', () => {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'))
  expect(packages['node_modules/better-sqlite3'].gypfile).toBe(false)
})
