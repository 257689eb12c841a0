import { access, readFile } from 'node:fs/promises'
import { isAbsolute, relative, sep } from 'node:path'

export const exists = (path: string): Promise<boolean> =>
  access(path).then(
    () => true,
    () => false,
  )

/** Without a BOM, and null when the file can't be read. */
export const readText = (path: string): Promise<string | null> =>
  readFile(path).then(
    (bytes) => new TextDecoder().decode(bytes),
    () => null,
  )

/** `path` from `folder` with forward slashes, or null when it lies outside. */
export function pathInside(folder: string, path: string): string | null {
  const inside = relative(folder, path)
  return inside.split(sep)[0] === '..' || isAbsolute(inside) ? null : inside.replaceAll(sep, '/')
}
