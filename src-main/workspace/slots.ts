import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { folderName, tryLock } from '../platform/lock.ts'
import { nullIfMissing } from '../project/missing.ts'
import { exists } from '../project/paths.ts'
import { workspaceJobs } from './jobs.ts'
import type { Place } from './layout.ts'

const KEPT_MS = 7 * 24 * 60 * 60 * 1000
const KEPT_SLOTS = 12

/** Holds the project's path, and is written at each use. */
const PROJECT_FILE = 'project'
/** Present while the slot is held, so a free slot that has it was left by a crash. */
const IN_USE_FILE = 'in-use'

const slotsIn = (home: string) => join(home, 'workspaces')

/** Takes the project's first slot that no one holds, which is the one most likely to be up to date. */
export async function takeSlot(
  home: string,
  projectRoot: string,
): Promise<{ place: Place; free: () => Promise<void> }> {
  for (let index = 0; ; index++) {
    const name = `${folderName(projectRoot)}-${index}`
    const lock = await tryLock(home, `workspace-${name}`)
    if (!lock) continue
    const slot = join(slotsIn(home), name)
    const free = () => rm(join(slot, IN_USE_FILE), { force: true }).finally(() => lock.release())
    try {
      await mkdir(slot, { recursive: true, mode: 0o700 })
      await Promise.all([
        writeFile(join(slot, PROJECT_FILE), projectRoot),
        writeFile(join(slot, IN_USE_FILE), ''),
      ])
    } catch (error) {
      lock.release()
      throw error
    }
    // Some tools name things after the project's folder, so the copy has the same name.
    const root = join(slot, 'copy', basename(projectRoot) || 'root')
    return { place: { home, projectRoot, root, manifest: join(slot, 'manifest') }, free }
  }
}

async function lastUsed(slot: string): Promise<number> {
  return (await stat(join(slot, PROJECT_FILE)).catch(nullIfMissing))?.mtimeMs ?? 0
}

async function isWorthKeeping(slot: string): Promise<boolean> {
  if (Date.now() - (await lastUsed(slot)) > KEPT_MS || (await exists(join(slot, IN_USE_FILE)))) return false
  return exists(await readFile(join(slot, PROJECT_FILE), 'utf8'))
}

/** Removes the workspaces that a crash left, that are old or too many, or whose project is gone. */
export async function cleanWorkspaces(home: string): Promise<void> {
  const names = (await readdir(slotsIn(home)).catch(nullIfMissing)) ?? []
  const slots = await Promise.all(
    names.map(async (name) => ({ name, usedAt: await lastUsed(join(slotsIn(home), name)) })),
  )
  let room = KEPT_SLOTS
  for (const { name } of slots.sort((a, b) => b.usedAt - a.usedAt)) {
    const slot = join(slotsIn(home), name)
    // Looking first leaves a good slot unlocked for a run that is starting.
    const keep = async () => room > 0 && (await isWorthKeeping(slot).catch(nullIfMissing))
    const lock = (await keep()) ? null : await tryLock(home, `workspace-${name}`)
    try {
      if (lock && !(await keep())) await workspaceJobs.run('removeTree', [slot])
      else room--
    } finally {
      lock?.release()
    }
  }
}
