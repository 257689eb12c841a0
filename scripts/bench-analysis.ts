// `node scripts/bench-analysis.ts speed [FILES]`: analysis beside oxlint alone, on source from node_modules.
// `node scripts/bench-analysis.ts noise`: findings for each 1,000 lines of well-kept packages.
import { spawnSync } from 'node:child_process'
import { cp, glob, mkdtemp, readFile, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { analyse } from '../src-main/analysis/analyse.ts'
import { roleOf } from '../src-main/analysis/file-kinds.ts'
import { appFile } from '../src-main/core/app-files.ts'
import { folderCache } from '../src-main/project/cache.ts'
import { scanProject } from '../src-main/project/scan.ts'
import { buildCase, loadCases } from '../test/cases/cases.ts'

const ROUNDS = 3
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

const { signal } = new AbortController()
const scratch = await realpath(await mkdtemp(join(tmpdir(), 'countersign-bench-')))
const installed = (path: string) => appFile(`node_modules/${path}`)
const newCache = async () => folderCache(await mkdtemp(join(scratch, 'cache-')))

async function medianMs(work: () => unknown): Promise<number> {
  const times: number[] = []
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now()
    await work()
    times.push(performance.now() - start)
  }
  return Math.round(times.toSorted((a, b) => a - b)[ROUNDS >> 1] ?? 0)
}

async function speed(wanted: number) {
  const root = join(scratch, 'project')
  const all = await Array.fromAsync(
    glob('**/*.{js,mjs,cjs,ts,tsx}', { cwd: installed(''), withFileTypes: true }),
  )
  const paths = all
    .filter((entry) => entry.isFile() && !/\.(d|min)\./.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .toSorted()
  // Evenly spread, with a margin for those that the scan leaves out as generated.
  const step = Math.max(1, Math.floor(paths.length / (wanted * 1.3)))
  for (const [index, path] of paths.entries())
    if (index % step === 0)
      await cp(path, join(root, `part-${index % 100}`, `${index}.${path.split('.').at(-1)}`))
  const files = (await scanProject(root, { signal })).files.slice(0, wanted)
  const plain = join(scratch, 'plain')
  for (const { path } of files) await cp(join(root, path), join(plain, path))

  const args = [installed('oxlint/dist/cli.js'), '--format=json']
  const alone = await medianMs(() => spawnSync(process.execPath, args, { cwd: plain, stdio: 'ignore' }))
  let cache = await newCache()
  const first = await medianMs(async () =>
    analyse(plain, files, { signal, cache: (cache = await newCache()) }),
  )
  const again = await medianMs(() => analyse(plain, files, { signal, cache }))
  const megabytes = (files.reduce((sum, { size }) => sum + size, 0) / 1e6).toFixed(1)
  console.log(`${files.length} files, ${megabytes} MB; the median of ${ROUNDS} runs`)
  console.log(
    `oxlint alone ${alone} ms; analysis ${first} ms (${(first / alone).toFixed(1)}x); again ${again} ms`,
  )
}

async function printNoise(name: string, root: string) {
  const { files } = await scanProject(root, { signal })
  const { findings } = await analyse(root, files, { signal, cache: await newCache() })
  let lines = 0
  for (const { path } of files)
    if (/(?<!\.d)\.([cm]?[jt]sx?|css|html)$/.test(path) && roleOf(path) === 'source')
      lines += (await readFile(join(root, path), 'utf8')).split('\n').length
  console.log(
    `| ${name} | ${lines.toLocaleString('en-US')} | ${findings.length} | ${((1000 * findings.length) / lines).toFixed(2)} |`,
  )
}

async function noise() {
  console.log('| Package | Lines of source | Findings | For 1,000 lines |\n|---|--:|--:|--:|')
  for (const spec of await loadCases('healthy')) {
    await buildCase(spec, join(scratch, spec.id))
    await printNoise(spec.package, join(scratch, spec.id))
  }
  for (const name of wellKept) {
    await cp(installed(name), join(scratch, name), { recursive: true })
    await printNoise(name, join(scratch, name))
  }
}

try {
  await (process.argv[2] === 'noise' ? noise() : speed(Number(process.argv[3] ?? 5000)))
} finally {
  await rm(scratch, { recursive: true, force: true })
}
