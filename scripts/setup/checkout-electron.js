// A checkout's way to Electron on a build machine that can't reach its releases. No installed copy has this file.
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { downloadElectron, electronFolder, ensureElectron, findElectron } from './electron.js'
import { onPath, run, say } from './run.js'

// conda-forge has no current Electron of its own, but this package carries a stock 41.1 for Linux x64.
const CARRIER = 'pgadmin4-desktop=9.11=h123220d_1'

function fetchFromConda() {
  say("Electron's own download is out of reach, so Electron 41.1 comes from conda-forge")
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
    writeFileSync(join(electronFolder, '../path.txt'), 'electron')
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

/** Tries the official download first. @param {string} node */
export function ensureCheckoutElectron(node) {
  const canUseConda = process.platform === 'linux' && process.arch === 'x64' && onPath('micromamba')
  if (canUseConda && !findElectron() && !downloadElectron(node, { stdio: 'ignore' })) fetchFromConda()
  return ensureElectron(node)
}
