import { join, resolve } from 'node:path'
import envPaths from 'env-paths'

/** Where all state lives, shared by the app and the command line. */
export function defaultHome(): string {
  return resolve(process.env.COUNTERSIGN_HOME || envPaths('countersign', { suffix: '' }).data)
}

/** Anything in it can be worked out again. */
export const cacheFolder = (home: string): string => join(home, 'cache')
