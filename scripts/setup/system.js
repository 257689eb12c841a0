// System packages for a checkout's scripts. An installed copy only names what is missing.
import { existsSync } from 'node:fs'
import { missingLibraries, windowPackages } from './electron.js'
import { hasDisplay, isRoot, onPath, run, say } from './run.js'

const linux = process.platform === 'linux'

/** What goes in front of a command that opens windows. */
export const withDisplay = hasDisplay ? [] : ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24']

// Each of these gives the Debian packages that are missing for one purpose.

/** @param {string} electron */
export const forWindow = (electron) =>
  missingLibraries(electron).length === 0 ? [] : [...windowPackages, 'fonts-dejavu-core', 'fonts-liberation']

export const forVirtualDisplay = () =>
  hasDisplay || (onPath('xvfb-run') && onPath('xauth')) ? [] : ['xvfb', 'xauth']

export const forSandbox = () => (!linux || onPath('bwrap') ? [] : ['bubblewrap'])

export function forOptionalTests() {
  if (!linux) return []
  const hasPostgres = onPath('initdb') || existsSync('/usr/share/postgresql-common/pg_checksystem')
  return [
    ...(hasPostgres ? [] : ['postgresql']),
    ...(onPath('redis-server') ? [] : ['redis-server']),
    ...(onPath('pdftotext') ? [] : ['poppler-utils']),
  ]
}

/** Debian 13 and Ubuntu 24.04 renamed some libraries. @param {string} name */
const currentName = (name) =>
  name.startsWith('lib') && run('apt-cache', ['show', `${name}t64`], { stdio: 'ignore' })
    ? `${name}t64`
    : name

/** @param {string[]} packages */
const installArguments = (packages) => [
  'install',
  '-y',
  '--no-install-recommends',
  ...packages.map(currentName),
]

/** @param {string[]} packages */
const howToInstall = (packages) =>
  `On Debian or Ubuntu, run: sudo apt-get ${installArguments(packages).join(' ')}`

/**
 * Installs them as root, and otherwise prints the command. Returns whether they are there now.
 * @param {string[]} packages
 */
export function ensurePackages(packages) {
  if (packages.length === 0) return true
  if (!isRoot || !onPath('apt-get')) {
    say(`Some system packages are missing. ${howToInstall(packages)}`)
    return false
  }
  say(`Installing ${packages.join(', ')}`)
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  run('apt-get', ['update', '-qq'], { env })
  return run('apt-get', ['-qq', ...installArguments(packages)], { env })
}
