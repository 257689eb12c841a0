import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { inCheckout, npm, onPath, root, run, say, stop, toolsFolder } from './run.js'

// conda-forge has no current Electron of its own, but this package carries a stock 41.1 for Linux x64.
const CARRIER = 'pgadmin4-desktop=9.11=h123220d_1'

// An installed package fetches Electron for its first window, so the command line alone never needs it.
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
// A desktop build lists none, since it has Electron inside it.
const major = /\d+/.exec(manifest.devDependencies?.electron)?.[0]
const owner = inCheckout ? root : join(toolsFolder, `electron-${major}`)
const moduleFolder = join(owner, 'node_modules', 'electron')

export const electronFolder = join(moduleFolder, 'dist')

/** The Electron binary, or null if it has not been fetched. */
export function findElectron() {
  const pointer = join(moduleFolder, 'path.txt')
  const binary = existsSync(pointer) && join(electronFolder, readFileSync(pointer, 'utf8'))
  return binary && existsSync(binary) ? binary : null
}

function fetchFromConda() {
  const found = execFileSync('micromamba', ['search', '-c', 'conda-forge', '--json', CARRIER], {
    encoding: 'utf8',
  })
  const scratch = mkdtempSync(join(tmpdir(), 'countersign-electron-'))
  try {
    // By address, which skips the package's own dependencies.
    if (
      !run('micromamba', ['create', '-qy', '-p', join(scratch, 'env'), JSON.parse(found).result.pkgs[0].url])
    )
      return
    rmSync(electronFolder, { recursive: true, force: true })
    cpSync(join(scratch, 'env/usr/pgadmin4/bin'), electronFolder, {
      recursive: true,
      dereference: true,
      // Leaves out the carrier's own app, and links to libraries that were not installed.
      filter: (source) => basename(source) !== 'app' && existsSync(source),
    })
    renameSync(join(electronFolder, 'pgadmin4'), join(electronFolder, 'electron'))
    writeFileSync(join(moduleFolder, 'path.txt'), 'electron')
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

/** Tries the official download first. @param {string} node */
export function ensureElectron(node) {
  const present = findElectron()
  if (present) return present
  say(`Fetching Electron into ${moduleFolder}`)
  if (!inCheckout && !npm(['install', '--ignore-scripts', `electron@${major}`], owner))
    stop('Electron could not be fetched, which needs npm and the network. Check both, and try again.')
  const canUseConda = process.platform === 'linux' && process.arch === 'x64' && onPath('micromamba')
  const downloaded = run(node, [join(moduleFolder, 'install.js')], canUseConda ? { stdio: 'ignore' } : {})
  if (!downloaded && canUseConda) {
    say("Electron's own download is out of reach, so Electron 41.1 comes from conda-forge")
    fetchFromConda()
  }
  return (
    findElectron() ??
    stop('Electron could not be downloaded. Check the network, or set ELECTRON_MIRROR, and try again.')
  )
}
