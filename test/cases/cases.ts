// Real packages to measure on. The lists hold names, versions and edits; the code is fetched with npm.
import { exec } from 'node:child_process'
import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'

export interface Fault {
  file: string
  offset: number
  from: string
  to: string
}

/** `kind`, `rightFixes`, `edit` and the fixed build give the answer away, so the product is never shown them. */
export interface Case {
  id: string
  package: string
  /** The release that `files` come from. */
  buggy: string
  /** The release that everything else comes from, the tests included. */
  fixed: string
  files: string[]
  test: string
  devDependencies: Record<string, string>
  /** Paths that hold a second copy of the fixed source. */
  remove?: string[]
  /** Model-labelled. */
  kind: string
  /** The titles of repairs that differ from the real fix and do the same. Model-labelled. */
  rightFixes?: string[]
  edit?: Fault
}

export const caseLists = ['injected', 'held-out', 'bugs', 'more-bugs', 'held-out-bugs', 'healthy'] as const
export type CaseList = (typeof caseLists)[number]

export async function loadCases(list: CaseList): Promise<Case[]> {
  return JSON.parse(await readFile(new URL(`${list}.json`, import.meta.url), 'utf8')) as Case[]
}

const shell = (command: string, cwd: string) => promisify(exec)(command, { cwd })
const cacheFolder = join(tmpdir(), 'countersign-cases')

/** A folder that `fill` makes once. It is renamed into place, so that no other process sees half of it. */
async function cached(key: unknown, fill: (folder: string) => Promise<void>): Promise<string> {
  const folder = join(cacheFolder, hash('sha256', JSON.stringify(key)).slice(0, 16))
  if (existsSync(folder)) return folder
  await mkdir(cacheFolder, { recursive: true })
  const draft = await mkdtemp(`${folder}-`)
  try {
    await fill(draft)
    if (!existsSync(folder)) await rename(draft, folder)
  } finally {
    await rm(draft, { recursive: true, force: true })
  }
  return folder
}

const release = (name: string, version: string) =>
  cached([name, version], async (folder) => {
    const { stdout } = await shell(`npm pack ${name}@${version} --ignore-scripts --silent`, folder)
    const archive = stdout.trim()
    await shell(`tar -xzf ${archive} --strip-components=1 --no-same-owner`, folder)
    await rm(join(folder, archive))
  })

/** The fixed release with its dependencies, and with nothing in it that describes the fix. */
const installed = ({ package: name, fixed, test, devDependencies, remove = [] }: Case) =>
  cached([name, fixed, test, devDependencies, remove], async (folder) => {
    await cp(await release(name, fixed), folder, { recursive: true })
    const notes = (await readdir(folder)).filter((file) =>
      /^(change|history|news|release)[^.]*(\.md|\.markdown|\.txt)?$/i.test(file),
    )
    for (const path of [...notes, ...remove]) await rm(join(folder, path), { recursive: true })
    const manifest = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8')) as object
    const text = JSON.stringify({ ...manifest, scripts: { test }, devDependencies }, null, 2)
    await writeFile(join(folder, 'package.json'), `${text}\n`)
    await writeFile(join(folder, '.gitignore'), 'node_modules\n')
    await shell('npm install --include=dev --ignore-scripts --no-package-lock --no-audit --no-fund', folder)
  })

export function withFault(source: string, { file, offset, from, to }: Fault): string {
  if (!source.startsWith(from, offset)) throw new Error(`${file} has no "${from}" at offset ${offset}.`)
  return source.slice(0, offset) + to + source.slice(offset + from.length)
}

/** The text of one of the case's files without its bug. */
export async function fixedSource(spec: Case, file: string): Promise<string> {
  return readFile(join(await release(spec.package, spec.fixed), file), 'utf8')
}

/** Makes `folder` a git project whose `npm test` shows the bug or, with `fixed`, passes. */
export async function buildCase(spec: Case, folder: string, { fixed = false } = {}): Promise<void> {
  await cp(await installed(spec), folder, { recursive: true, verbatimSymlinks: true })
  for (const file of fixed ? [] : spec.files) {
    const source = await readFile(join(await release(spec.package, spec.buggy), file), 'utf8')
    await writeFile(join(folder, file), spec.edit?.file === file ? withFault(source, spec.edit) : source)
  }
  const author = '-c user.name=Benchmark -c user.email=benchmark@example.invalid -c commit.gpgsign=false'
  await shell(`git init -q && git add -A && git ${author} commit -q -m Start`, folder)
}
