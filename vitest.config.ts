import { resolve } from 'node:path'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/**/fixtures/**'],
    // Tests start real runners, ptys and servers; the limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: '100%',
    env: {
      // Workers and child processes start from TypeScript; this spares each of them compiling it again.
      NODE_COMPILE_CACHE: resolve('node_modules/.cache/node'),
      // Tests that are about mutants turn them on.
      COUNTERSIGN_MUTANT_SECONDS: '0',
    },
  },
})
