import { readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { ensureNode, linkNode } from './node.js'
import { compiledFolder, npm, root, run, say, stop } from './run.js'

const BUILDER = 'node_modules/electron-vite/bin/electron-vite.js'
const SOURCES = ['src-main', 'src-preload', 'src-renderer', 'scripts/setup']

/** @param {string} path */
const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0

/** Installs the dependencies if the lock file is newer than they are. Returns a Node that can run them. */
export function ensureDependencies() {
  // npm writes the lock file a moment after its own record of an install.
  const outdated = modified('node_modules/.package-lock.json') + 2000 < modified('package-lock.json')
  if (outdated || !modified(BUILDER)) {
    say('Installing dependencies')
    // Every native module ships its binaries, so no install script is needed.
    if (!npm(['ci', '--ignore-scripts', '--include=dev'], root))
      stop('The dependencies could not be installed.')
  }
  const node = ensureNode()
  linkNode(node)
  return node
}

/**
 * Every command asks this of every source file, so it makes one system call for each.
 * @param {string} folder @param {number} time @returns {boolean}
 */
const changedSince = (folder, time) =>
  statSync(folder).mtimeMs > time ||
  readdirSync(folder, { withFileTypes: true }).some((entry) => {
    const path = `${folder}/${entry.name}`
    if (entry.isDirectory()) return changedSince(path, time)
    return (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > time
  })

/** Builds the app if any source is newer than the last build. @param {string} node */
export function ensureBuild(node) {
  const built = Math.min(modified('out/main/cli.js'), modified('out/renderer/index.html'))
  const outdated =
    ['package.json', 'electron.vite.config.ts', 'scripts/start-chunks.ts'].some(
      (file) => modified(file) > built,
    ) || SOURCES.some((folder) => changedSince(join(root, folder), built))
  if (built > 0 && !outdated) return
  // Each build names its files anew, so this would grow without end.
  rmSync(compiledFolder, { recursive: true, force: true, maxRetries: 3 })
  say('Building Countersign')
  if (!run(node, [BUILDER, 'build', '--logLevel=warn'])) stop('The build failed.')
}
