import { lstat, mkdir, readdir, readFile, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { pathInside } from '../platform/files.ts'
import { folderName, tryLock } from '../platform/lock.ts'
import { nullIfMissing } from '../project/missing.ts'
import { exists } from '../project/paths.ts'
import { runners } from '../runners/registry.ts'
import { workspaceJobs } from './jobs.ts'
import type { Place } from './layout.ts'
import { topOf } from './top.ts'

const KEPT_MS = 7 * 24 * 60 * 60 * 1000
const KEPT_SLOTS = 12

/** Holds the project's path, and is written at each use. */
const PROJECT_FILE = 'project'
/** Present while the slot is held, so a free slot that has it was left by a crash. */
const IN_USE_FILE = 'in-use'

/** Unlike /tmp, it is on disk and outlasts a restart. */
const SHARED_FOLDER = process.platform === 'win32' ? tmpdir() : '/var/tmp'

/** null when it can't be made, or is not this user's alone. */
async function privateFolder(): Promise<string | null> {
  const uid = process.getuid?.()
  const folder = join(SHARED_FOLDER, `countersign-${uid ?? 'copies'}`)
  await mkdir(folder, { mode: 0o700 }).catch(() => {})
  const stats = await lstat(folder).catch(() => null)
  const isPrivate = uid === undefined || (stats?.uid === uid && (stats.mode & 0o077) === 0)
  return stats?.isDirectory() && isPrivate ? realpath(folder) : null
}

/**
 * The folder for new slots, and then any that holds older ones. Many tools take a path with a dot folder in it,
 * such as ~/.local, for a hidden file: Express answers 404, and globs pass it over.
 */
async function slotFolders(home: string): Promise<[string, ...string[]]> {
  const real = await realpath(home)
  const inHome = join(real, 'workspaces')
  const outside = /[\\/]\./.test(real) ? await privateFolder() : null
  return outside ? [join(outside, folderName(real)), inHome] : [inHome]
}

/** Takes the project's first slot that no one holds, which is the one most likely to be up to date. */
export async function takeSlot(
  home: string,
  projectRoot: string,
  series = '',
): Promise<{ slot: string; place: Place; free: () => Promise<void> }> {
  const [[slots], top] = await Promise.all([slotFolders(home), topOf(projectRoot)])
  for (let index = 0; ; index++) {
    const name = `${folderName(projectRoot)}-${series}${index}`
    const lock = await tryLock(home, `workspace-${name}`)
    if (!lock) continue
    const slot = join(slots, name)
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
    const copy = join(slot, 'copy', basename(top) || 'root')
    const prefix = top === projectRoot ? '' : `${pathInside(top, projectRoot)}/`
    const buildFolders = runners.flatMap((runner) => runner.buildFolders ?? [])
    const place = {
      home,
      top,
      copy,
      prefix,
      git: join(slot, 'git'),
      manifest: join(slot, 'manifest'),
      buildFolders,
    }
    return { slot, place, free }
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
  const listed = (await slotFolders(home)).map(async (folder) =>
    ((await readdir(folder).catch(nullIfMissing)) ?? []).map((name) => join(folder, name)),
  )
  const slots = await Promise.all(
    (await Promise.all(listed)).flat().map(async (slot) => ({ slot, usedAt: await lastUsed(slot) })),
  )
  let room = KEPT_SLOTS
  for (const { slot } of slots.sort((a, b) => b.usedAt - a.usedAt)) {
    // Looking first leaves a good slot unlocked for a run that is starting.
    const keep = async () => room > 0 && (await isWorthKeeping(slot).catch(nullIfMissing))
    const lock = (await keep()) ? null : await tryLock(home, `workspace-${basename(slot)}`)
    try {
      if (lock && !(await keep())) await workspaceJobs.run('removeTree', [slot])
      else room--
    } finally {
      lock?.release()
    }
  }
}
