import { fileURLToPath } from 'node:url'

/** Outside programs can't read an Electron archive, so a packaged app keeps what they need beside it. */
export const unpacked = (path: string): string => path.replace(/app\.asar(?=[\\/])/, 'app.asar.unpacked')

// This module sits two folders below the root both in src-main/platform and, once built, in out/main.
const root = '../../'

/** The absolute path of a file that ships with the app, such as `resources/icon.png`. */
export const appFile = (path: string): string =>
  unpacked(fileURLToPath(new URL(root + path, import.meta.url)))
