import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import { pathInside } from '../platform/files.ts'
import { nullIfMissing } from '../project/missing.ts'
import { exists, resolveInProject } from '../project/paths.ts'
import { workspaceJobs } from './jobs.ts'

const KEPT_INSTALLS = 4
/** Lists an install's paths. It is there only while all of them are on the shelf. */
const INDEX = 'paths.json'

const remove = (path: string) => workspaceJobs.run('removeTree', [path])

/**
 * Dependencies that were installed in one workspace. They name its path, so they are kept beside it, and moved in
 * when they are wanted. The workspace knows nothing of them: put them away before its edits are set again.
 */
export class InstallShelf {
  readonly #root: string
  readonly #shelf: string
  /** The paths, relative to the workspace, of each install that is in it now. */
  readonly #out = new Map<string, string[]>()

  constructor({ root, slot }: { root: string; slot: string }) {
    this.#root = root
    this.#shelf = join(slot, 'installs')
  }

  /** False for a path that a manifest or a link leads out of the workspace. Nothing there is touched. */
  async #holds(path: string): Promise<boolean> {
    const inside = pathInside(this.#root, path)
    return (
      !!inside &&
      (await resolveInProject(this.#root, dirname(inside)).catch(() => null)) ===
        pathInside(this.#root, dirname(path))
    )
  }

  /** Takes the user's own dependencies, at these absolute paths, out of the workspace. They are only links. */
  async clear(paths: string[]): Promise<void> {
    for (const path of paths) if (await this.#holds(path)) await remove(path)
  }

  /** Moves the install named `key` into the workspace. False if there is none. */
  async bringIn(key: string): Promise<boolean> {
    const index = join(this.#shelf, key, INDEX)
    const listed = await readFile(index, 'utf8').catch(nullIfMissing)
    if (listed === null) return false
    const paths = JSON.parse(listed) as string[]
    await rm(index)
    for (const [at, path] of paths.entries()) {
      const [from, to] = [join(this.#shelf, key, String(at)), join(this.#root, path)]
      if (!(await exists(from)) || !(await this.#holds(to))) continue
      await mkdir(dirname(to), { recursive: true })
      await rename(from, to)
    }
    this.#out.set(key, paths)
    return true
  }

  /** Takes what was just installed at these absolute paths as the install named `key`. */
  async adopt(key: string, paths: string[]): Promise<void> {
    this.#out.set(
      key,
      paths.map((path) => relative(this.#root, path)),
    )
    const others = ((await readdir(this.#shelf).catch(nullIfMissing)) ?? []).filter(
      (name) => name === key || !this.#out.has(name),
    )
    const usedAt = new Map<string, number>()
    for (const name of others) usedAt.set(name, (await stat(join(this.#shelf, name))).mtimeMs)
    const unwanted = others.toSorted((a, b) => usedAt.get(b)! - usedAt.get(a)!).slice(KEPT_INSTALLS - 1)
    for (const name of new Set([key, ...unwanted])) await remove(join(this.#shelf, name))
  }

  async putAway(): Promise<void> {
    for (const [key, paths] of this.#out) {
      this.#out.delete(key)
      await mkdir(join(this.#shelf, key), { recursive: true })
      for (const [at, path] of paths.entries()) {
        const from = join(this.#root, path)
        if (await this.#holds(from))
          await rename(from, join(this.#shelf, key, String(at))).catch(nullIfMissing)
      }
      await writeFile(join(this.#shelf, key, INDEX), JSON.stringify(paths))
    }
  }
}
