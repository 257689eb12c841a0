import { existsSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { npm, onPath, root, run, say, stop, toolsFolder } from './run.js'

const binary = process.platform === 'win32' ? 'node.exe' : 'node'
const link = join(root, 'node_modules', '.bin', binary)

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)

// The native modules need 22.12, and running TypeScript directly needs 22.18.
export const nodeIsNewEnough = major > 22 || (major === 22 && minor >= 18)

/** This Node if it will do; otherwise Node 24, fetched once into the user's cache folder. */
export function ensureNode() {
  if (nodeIsNewEnough) return process.execPath
  const folder = join(toolsFolder, 'node')
  const places = [link, join(folder, 'bin', binary), join(folder, 'node_modules', 'node', 'bin', binary)]
  if (!places.some(existsSync)) {
    say(
      `Countersign needs Node 22.18 or later, and this is ${process.versions.node}. Fetching Node 24 into ${folder}`,
    )
    const fromConda =
      onPath('micromamba') &&
      run('micromamba', ['create', '-qy', '-p', folder, '-c', 'conda-forge', 'nodejs=24'])
    // This package gets its binary in an install script.
    if (!fromConda) npm(['install', '--ignore-scripts=false', 'node@24'], folder)
  }
  return realpathSync(
    places.find(existsSync) ?? stop('Node 24 could not be fetched. Install it, and try again.'),
  )
}

/** Makes every npm script of this checkout use that Node. @param {string} node */
export function linkNode(node) {
  if (nodeIsNewEnough || existsSync(link) || process.platform === 'win32') return
  rmSync(link, { force: true })
  symlinkSync(node, link)
}
