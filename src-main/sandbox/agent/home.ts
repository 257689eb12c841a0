// The agent could write to this folder in earlier runs, so no link that it left there is ever followed.
import { lstat, mkdir, readFile, realpath, rm, symlink, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Rule } from '../profiles/access.ts'
import { shownOfHome } from '../scratch-home.ts'
import { keepRenewedLogin, type Settings } from './settings.ts'

/** Makes real folders down to `path`, and removes whatever is at it. */
async function clearWay(home: string, path: string): Promise<string> {
  const names = path.split('/')
  let at = home
  for (const name of names.slice(0, -1)) {
    at = join(at, name)
    if ((await lstat(at).catch(() => null))?.isDirectory()) continue
    await rm(at, { force: true })
    await mkdir(at)
  }
  await rm(join(home, path), { recursive: true, force: true })
  return join(home, path)
}

/** Fills the home in which an agent keeps its sessions from one run to the next. */
export async function furnishHome(
  home: string,
  settings: Settings,
  rules: Rule[],
  gitConfig: string,
): Promise<void> {
  // Toolchains look for themselves under HOME.
  for (const { path, inside } of await shownOfHome(rules)) await symlink(path, await clearWay(home, inside))
  const git = { path: '.gitconfig', bytes: await readFile(gitConfig) }
  for (const { path, source } of settings.folders) await symlink(source, await clearWay(home, path))
  for (const { path, bytes } of [git, ...settings.files])
    await writeFile(await clearWay(home, path), bytes, { mode: 0o600 })
}

/** Takes the copies out again, so that no login is left lying there. Call it once the agent has ended. */
export async function clearHome(home: string, { files }: Settings): Promise<void> {
  for (const file of files) {
    const copy = join(home, file.path)
    if ((await realpath(dirname(copy)).catch(() => null)) !== dirname(copy)) continue
    const stats = await lstat(copy).catch(() => null)
    if (stats?.isFile()) await keepRenewedLogin(file, await readFile(copy))
    await rm(copy, { recursive: true, force: true })
  }
}
