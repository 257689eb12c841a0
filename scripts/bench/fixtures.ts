import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

export const fixturesFolder = join(realpathSync(tmpdir()), 'countersign-bench')

/** A folder that is made once, and kept for later runs. */
export async function fixture(name: string, make: (folder: string) => unknown): Promise<string> {
  const folder = join(fixturesFolder, name)
  if (existsSync(`${folder}.ready`)) return folder
  console.error(`Making ${folder}`)
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(folder, { recursive: true })
  await make(folder)
  writeFileSync(`${folder}.ready`, '')
  return folder
}

/** An empty folder, such as a new COUNTERSIGN_HOME. */
export function scratch() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), 'countersign-bench-')))
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true, maxRetries: 5 }) }
}

export function write(folder: string, path: string, content: string | Uint8Array): void {
  mkdirSync(dirname(join(folder, path)), { recursive: true })
  writeFileSync(join(folder, path), content)
}

export const modulePath = (index: number): string =>
  `src/area-${Math.floor(index / 1000)}/feature-${Math.floor(index / 20) % 50}/module-${index}.js`

export function commitAll(folder: string): void {
  const identity = ['-c', 'user.name=Benchmark', '-c', 'user.email=benchmark@example.com']
  for (const args of [['init'], ['add', '.'], ['commit', '--no-gpg-sign', '--message=Start']])
    execFileSync('git', [...identity, '-c', 'gc.auto=0', ...args], { cwd: folder, stdio: 'ignore' })
}

export const oneLinePatch = (path: string, before: string, after: string): string =>
  `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-${before}\n+${after}\n`
