import { mkdir, realpath, symlink } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { pathInside } from '../platform/files.ts'
import { type Rule, shallowFirst } from './profiles/access.ts'

/** What the rules show of the user's home, without what lies within another such path. */
export async function shownOfHome(rules: Rule[]): Promise<{ path: string; inside: string }[]> {
  const home = await realpath(homedir()).catch(homedir)
  const shown: { path: string; inside: string }[] = []
  for (const { path, access } of shallowFirst(rules)) {
    const inside = access === 'read' && pathInside(home, path)
    if (inside && shown.every((above) => pathInside(above.path, path) === null)) shown.push({ path, inside })
  }
  return shown
}

/**
 * Makes `folder` a home that holds links to what the rules show of the real one. Seatbelt can only refuse a file,
 * and tools such as git and Yarn give up on a refusal where they would do without a file that is not there.
 */
export async function makeScratchHome(folder: string, rules: Rule[]): Promise<string> {
  await mkdir(folder)
  for (const { path, inside } of await shownOfHome(rules)) {
    await mkdir(dirname(join(folder, inside)), { recursive: true })
    await symlink(path, join(folder, inside))
  }
  return folder
}
