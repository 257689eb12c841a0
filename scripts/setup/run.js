// Set-up runs before anything is installed, so it is plain JavaScript for Node 20 with no dependencies.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../../', import.meta.url))

/** Set-up talks on stderr, which leaves stdout to the command that was asked for. @param {string} text */
export const say = (text) => console.error(text)

/** @param {string} message @returns {never} */
export function stop(message) {
  say(message)
  process.exit(1)
}

/** @param {string} program */
export const onPath = (program) =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)))

/**
 * Returns whether it succeeded.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options) {
  const shell = process.platform === 'win32' && program === 'npm'
  return spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], shell, ...options }).status === 0
}
