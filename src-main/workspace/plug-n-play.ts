// Yarn Plug'n'Play's map finds the global cache by paths relative to the project, which lead elsewhere from a copy.
import { join, relative, resolve, sep } from 'node:path'
import { bytesOf, textOf } from '../core/bytes.ts'
import { pathInside } from '../platform/files.ts'

export const isPackageMap = (path: string): boolean => /(^|\/)\.pnp\.(cjs|js|data\.json)$/.test(path)

/** `FOLDER/__virtual__/NAME/3/REST` stands for REST, three folders above FOLDER. */
const virtualPath = /^(.*)\/(__virtual__\/[^/]+)\/(\d+)\/(.*)$/

/** The map that was in the folder `from`, for the folder `to`. Packages under `top` were copied with it. */
export function relocatePackageMap(
  bytes: Uint8Array,
  { top, from, to }: Record<'top' | 'from' | 'to', string>,
): Uint8Array {
  function move(location: string): string {
    const [, folder = '.', virtual, depth = 0, rest = location] = virtualPath.exec(location) ?? []
    const target = resolve(from, folder, '../'.repeat(Number(depth)), rest)
    if (target === top || pathInside(top, target) !== null) return location
    const parts = relative(join(to, folder), target).split(sep)
    const names = parts.filter((part) => part !== '..')
    return `${(virtual ? [folder, virtual, parts.length - names.length, ...names] : parts).join('/')}/`
  }
  return bytesOf(textOf(bytes).replace(/(?<="packageLocation": ")[^"]+/g, move))
}
