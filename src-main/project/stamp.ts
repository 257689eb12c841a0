import type { Stats } from 'node:fs'

/** Changes whenever the file does. A program can set mtime back, but not ctime. */
export const stampOf = ({ size, mtimeMs, ctimeMs, ino }: Stats): string =>
  `${size}:${Math.trunc(mtimeMs * 1000)}:${Math.trunc(ctimeMs * 1000)}:${ino}`

/** null for a file so fresh that a second write could fall in the same tick of the file system's clock. */
export function settledStampOf(stats: Stats): string | null {
  const tickMs = stats.ctimeMs % 1000 === 0 ? 2000 : 20
  return Math.abs(Date.now() - stats.ctimeMs) > tickMs ? stampOf(stats) : null
}
