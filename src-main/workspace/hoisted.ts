import { realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathInside } from '../platform/files.ts'
import { entriesOf, hashFile, ifReadable } from './disk.ts'
import type { Inventory } from './inventory.ts'
import { FOLDER, type Place } from './layout.ts'

/**
 * Node also finds packages in the folders above what was copied. The workspace has no such folders
 * above it, so they join its own `node_modules`, behind whatever is there.
 */
export function linkHoisted({ top, copy, prefix }: Place, { layout, linkedFolders }: Inventory): void {
  if (!layout.has(`${prefix}package.json`)) return

  function add(source: string, path: string) {
    const entries = entriesOf(source).filter(({ name }) => name === '.bin' || !name.startsWith('.'))
    if (entries.length === 0 || (layout.get(path) ?? FOLDER) !== FOLDER) return
    layout.set(path, FOLDER)
    for (const { name } of entries) {
      const [from, to] = [join(source, name), `${path}/${name}`]
      if (name === '.bin' || name.startsWith('@')) add(from, to)
      else if (!layout.has(to)) addLink(from, to)
    }
  }

  function addLink(from: string, to: string) {
    const real = ifReadable(() => realpathSync.native(from))
    if (real === null) return
    const inside = pathInside(top, real)
    const identity = inside ?? ifReadable(() => hashFile(join(real, 'package.json'))) ?? ''
    layout.set(to, { kind: 'link', target: inside === null ? real : join(copy, inside), identity })
  }

  for (let folder = top; dirname(folder) !== folder; folder = dirname(folder)) {
    add(join(dirname(folder), 'node_modules'), 'node_modules')
  }
  if (layout.get('node_modules') === FOLDER && !linkedFolders.includes('node_modules'))
    linkedFolders.push('node_modules')
}
