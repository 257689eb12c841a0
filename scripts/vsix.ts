// `node scripts/vsix.ts FILE`: bundles src-vscode into one script, and packs it with its manifest.
import { cp, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { createVSIX } from '@vscode/vsce'
import { build } from 'vite'
import product from '../package.json' with { type: 'json' }
import manifest from '../src-vscode/package.json' with { type: 'json' }
import { root } from './setup/run.js'

const out = resolve(process.argv[2]!)
const stage = await mkdtemp(join(tmpdir(), 'countersign-vsix-'))
const copied = {
  media: 'src-vscode/media',
  'README.md': 'src-vscode/README.md',
  'icon.png': 'resources/icon/window.png',
  'LICENSE.txt': 'LICENSE',
}

try {
  await build({
    root,
    configFile: false,
    logLevel: 'warn',
    ssr: { noExternal: true },
    build: {
      ssr: 'src-vscode/extension.ts',
      target: 'node20',
      outDir: stage,
      emptyOutDir: false,
      license: { fileName: 'THIRD-PARTY-NOTICES.md' },
      rolldownOptions: { external: ['vscode'], output: { format: 'cjs', entryFileNames: 'extension.cjs' } },
    },
  })
  for (const [name, from] of Object.entries(copied))
    await cp(join(root, from), join(stage, name), { recursive: true })
  const files = ['extension.cjs', 'THIRD-PARTY-NOTICES.md', ...Object.keys(copied)]
  await writeFile(
    join(stage, 'package.json'),
    JSON.stringify({ ...manifest, version: product.version, files }),
  )
  await mkdir(dirname(out), { recursive: true })
  await createVSIX({ cwd: stage, packagePath: out, dependencies: false, allowMissingRepository: true })
} finally {
  await rm(stage, { recursive: true, force: true })
}
