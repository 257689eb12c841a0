import { mkdir, realpath, symlink } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { pathInside } from '../platform/files.ts'
import { type Rule, shallowFirst } from './profiles/access.ts'

/**
 * Makes `folder` a home that holds links to what the rules show of the real one. Seatbelt can only refuse a file,
 * and tools such as git and Yarn give up on a refusal where they would do without a file that is not there.
 */
export async function makeScratchHome(folder: string, rules: Rule[]): Promise<string> {
  const home = await realpath(homedir()).catch(homedir)
  const linked: string[] = []
  await mkdir(folder)
  for (const { path, access } of shallowFirst(rules)) {
    const inside = access === 'read' && pathInside(home, path)
    if (!inside || linked.some((above) => pathInside(above, path) !== null)) continue
    await mkdir(dirname(join(folder, inside)), { recursive: true })
    await symlink(path, join(folder, inside))
    linked.push(path)
  }
  return folder
}
