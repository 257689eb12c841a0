import { globSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { startChunks } from './scripts/start-chunks.ts'

const workers = globSync('src-main/**/*.worker.ts').map((file) => [basename(file, '.ts'), file] as const)
const doors = globSync('src-main/clients/{desktop,cli}/main.ts').map(
  (file) => [file.includes('desktop') ? 'desktop' : 'cli', file] as const,
)

// These are on the path to the first screen, and a few files load much faster than their hundreds.
const bundled = [
  'zod',
  'commander',
  'birpc',
  'p-limit',
  'kysely',
  'diff',
  'picomatch',
  'canonicalize',
  'env-paths',
  'jsonrepair',
  '@opentelemetry/api',
]

export default defineConfig({
  main: {
    build: {
      externalizeDeps: { exclude: bundled },
      rolldownOptions: {
        input: Object.fromEntries([...doors, ...workers]),
        // A worker's exports are its jobs.
        preserveEntrySignatures: 'allow-extension',
        // Some use cases are also imported by others.
        checks: { ineffectiveDynamicImport: false },
        // One flat folder, which `appFile` and `workerUrl` rely on.
        output: {
          format: 'es',
          entryFileNames: '[name].js',
          chunkFileNames: '[name]-[hash].js',
          comments: { jsdoc: false },
          codeSplitting: startChunks([...doors, ...workers].map(([, file]) => file)),
        },
      },
    },
  },
  preload: {
    build: {
      rolldownOptions: {
        input: { bridge: 'src-preload/bridge.ts' },
        // A sandboxed preload must be CommonJS.
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [react()],
    build: {
      minify: true,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 4000,
      rolldownOptions: {
        input: resolve('src-renderer/index.html'),
        // Each file is a round trip through the main process, so the first screen comes in one.
        output: { codeSplitting: { groups: [{ name: 'shell', tags: ['$initial'] }] } },
      },
    },
  },
})
