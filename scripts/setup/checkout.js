import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { ensureNode, linkNode } from './node.js'
import { npm, root, run, say, stop } from './run.js'

const BUILDER = 'node_modules/electron-vite/bin/electron-vite.js'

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

/** Builds the app if any source is newer than the last build. @param {string} node */
export function ensureBuild(node) {
  const sources = ['src-main', 'src-preload', 'src-renderer', 'scripts/setup'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  )
  const built = Math.min(modified('out/main/cli.js'), modified('out/renderer/index.html'))
  if (
    built > 0 &&
    [...sources, 'package.json', 'electron.vite.config.ts'].every((file) => modified(file) <= built)
  )
    return
  say('Building Countersign')
  if (!run(node, [BUILDER, 'build', '--logLevel=warn'])) stop('The build failed.')
}
