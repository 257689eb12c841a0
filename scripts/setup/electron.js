// What the window needs. Both an installed copy and a checkout use this; it changes nothing outside its own folder.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { inCheckout, npm, root, run, say, stop, toolsFolder } from './run.js'

// An installed package fetches Electron for its first window, so the command line alone never needs it.
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
// A desktop build lists none, since it has Electron inside it.
const major = /\d+/.exec(manifest.devDependencies?.electron)?.[0]
const owner = inCheckout ? root : join(toolsFolder, `electron-${major}`)
const moduleFolder = join(owner, 'node_modules', 'electron')

/** Electron's own package reads the same variable. */
const ownCopy = process.env.ELECTRON_OVERRIDE_DIST_PATH

export const electronFolder = ownCopy || join(moduleFolder, 'dist')

const programs = ['electron', 'electron.exe', 'Electron.app/Contents/MacOS/Electron']

/** The Electron binary, or null if it has not been fetched. */
export function findElectron() {
  // The download writes this file last.
  if (!ownCopy && !existsSync(join(moduleFolder, 'path.txt'))) return null
  return programs.map((program) => join(electronFolder, program)).find(existsSync) ?? null
}

/**
 * Runs Electron's own download. Returns whether it worked.
 * @param {string} node
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function downloadElectron(node, options) {
  if (ownCopy) stop(`ELECTRON_OVERRIDE_DIST_PATH is ${ownCopy}, but there is no Electron in that folder.`)
  say(`Fetching Electron into ${moduleFolder}`)
  if (!inCheckout && !npm(['install', '--ignore-scripts', `electron@${major}`], owner)) return false
  return run(node, [join(moduleFolder, 'install.js')], options)
}

/** @param {string} node */
export function ensureElectron(node) {
  if (!findElectron()) downloadElectron(node)
  return (
    findElectron() ??
    stop(
      'Electron could not be downloaded. Check the network, or set ELECTRON_MIRROR, and try again. ' +
        'To use a copy that you have, set ELECTRON_OVERRIDE_DIST_PATH to its folder.',
    )
  )
}

/** The shared libraries that the system's loader can't find, such as `libnss3.so`. @param {string} electron */
export function missingLibraries(electron) {
  if (process.platform !== 'linux') return []
  const { stdout } = spawnSync('ldd', [electron], { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } })
  return [...new Set(stdout?.match(/\S+(?= => not found)/g))]
}

/** The Debian packages that hold Electron's libraries. */
export const windowPackages = [
  'libgtk-3-0',
  'libnss3',
  'libasound2',
  'libgbm1',
  'libxss1',
  'libxtst6',
  'libnotify4',
  'libsecret-1-0',
]

/** Says what the window lacks on this system, if anything. @param {string} electron */
export function libraryProblem(electron) {
  const missing = missingLibraries(electron)
  if (missing.length === 0) return null
  return (
    `The window needs system libraries that are not installed: ${missing.join(', ')}. ` +
    `On Debian or Ubuntu they are in these packages, some with "t64" after the name: ${windowPackages.join(' ')}`
  )
}
