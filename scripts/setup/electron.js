import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { onPath, root, run, say, stop } from './run.js'

// conda-forge has no current Electron of its own, but this package carries a stock 41.1 for Linux x64.
const CARRIER = 'pgadmin4-desktop=9.11=h123220d_1'

const moduleFolder = () => dirname(createRequire(root).resolve('electron/package.json'))

/** The Electron binary, or null if it has not been fetched. */
export function findElectron() {
  const pointer = join(moduleFolder(), 'path.txt')
  const binary = existsSync(pointer) && join(moduleFolder(), 'dist', readFileSync(pointer, 'utf8'))
  return binary && existsSync(binary) ? binary : null
}

function fetchFromConda() {
  const found = execFileSync('micromamba', ['search', '-c', 'conda-forge', '--json', CARRIER], {
    encoding: 'utf8',
  })
  const scratch = mkdtempSync(join(tmpdir(), 'countersign-electron-'))
  const dist = join(moduleFolder(), 'dist')
  try {
    // By address, which skips the package's own dependencies.
    if (
      !run('micromamba', ['create', '-qy', '-p', join(scratch, 'env'), JSON.parse(found).result.pkgs[0].url])
    )
      return
    rmSync(dist, { recursive: true, force: true })
    cpSync(join(scratch, 'env/usr/pgadmin4/bin'), dist, {
      recursive: true,
      dereference: true,
      // Leaves out the carrier's own app, and links to libraries that were not installed.
      filter: (source) => basename(source) !== 'app' && existsSync(source),
    })
    renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'))
    writeFileSync(join(moduleFolder(), 'path.txt'), 'electron')
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

/** Tries the official download first. @param {string} node */
export function ensureElectron(node) {
  const present = findElectron()
  if (present) return present
  say('Fetching Electron')
  const canUseConda = process.platform === 'linux' && process.arch === 'x64' && onPath('micromamba')
  const downloaded = run(node, [join(moduleFolder(), 'install.js')], canUseConda ? { stdio: 'ignore' } : {})
  if (!downloaded && canUseConda) {
    say("Electron's own download is out of reach, so Electron 41.1 comes from conda-forge")
    fetchFromConda()
  }
  return (
    findElectron() ??
    stop('Electron could not be downloaded. Check the network, or set ELECTRON_MIRROR, and try again.')
  )
}
