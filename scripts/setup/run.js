// Set-up runs before anything is installed, so it is plain JavaScript for Node 20 with no dependencies.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../../', import.meta.url))

export const inCheckout = existsSync(join(root, 'src-main'))

export const isRoot = process.getuid?.() === 0

export const hasDisplay =
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)

/** Where Node and Electron are fetched to. The package's own folder may be read-only. */
export const toolsFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'countersign')

/** Node's compiled form of the command line's code. Not in the temp folder, where another user could plant one. */
export const compiledFolder = join(toolsFolder, 'compiled')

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
  return spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0
}

/** @param {string[]} args @param {string} cwd */
export function npm(args, cwd) {
  mkdirSync(cwd, { recursive: true })
  // An npm that started this script passes its own options down, and these two would spoil an install.
  const flags = ['--global=false', '--dry-run=false', '--no-audit', '--no-fund', '--loglevel=error']
  return run('npm', [...args, '--prefix=.', ...flags], { cwd, shell: process.platform === 'win32' })
}
