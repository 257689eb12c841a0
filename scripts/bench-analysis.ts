// `node scripts/bench-analysis.ts [FOLDER…]`: findings for each 1,000 lines of well-kept packages, or of these folders.
import { cp, mkdtemp, readFile, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { analyse } from '../src-main/analysis/analyse.ts'
import { roleOf } from '../src-main/analysis/file-kinds.ts'
import { appFile } from '../src-main/platform/app-files.ts'
import { folderCache } from '../src-main/platform/cache.ts'
import { scanProject } from '../src-main/project/scan.ts'
import { buildCase, loadCases } from '../test/cases/cases.ts'

const wellKept = [
  'react',
  '@tanstack/react-virtual',
  'zustand',
  'zod',
  'openai/src',
  '@xterm/xterm/src',
  'commander',
  'mocha',
  'pg',
  'postcss',
  'ajv/lib',
]

const folders = process.argv.slice(2).map((folder) => resolve(folder))
const { signal } = new AbortController()
const scratch = await realpath(await mkdtemp(join(tmpdir(), 'countersign-bench-')))

async function printNoise(name: string, root: string) {
  const { files } = await scanProject(root, { signal })
  const cache = folderCache(await mkdtemp(join(scratch, 'cache-')))
  const { findings } = await analyse(root, files, { signal, cache })
  let lines = 0
  for (const { path } of files)
    if (/(?<!\.d)\.([cm]?[jt]sx?|css|html|py)$/.test(path) && roleOf(path) === 'source')
      lines += (await readFile(join(root, path), 'utf8')).split('\n').length
  console.log(
    `| ${name} | ${lines.toLocaleString('en-US')} | ${findings.length} | ${((1000 * findings.length) / lines).toFixed(2)} |`,
  )
}

try {
  console.log('| Package | Lines of source | Findings | For 1,000 lines |\n|---|--:|--:|--:|')
  for (const folder of folders) await printNoise(basename(folder), folder)
  for (const spec of folders.length > 0 ? [] : await loadCases('healthy')) {
    await buildCase(spec, join(scratch, spec.id))
    await printNoise(spec.package, join(scratch, spec.id))
  }
  for (const name of folders.length > 0 ? [] : wellKept) {
    await cp(appFile(`node_modules/${name}`), join(scratch, name), { recursive: true })
    await printNoise(name, join(scratch, name))
  }
} finally {
  await rm(scratch, { recursive: true, force: true })
}
