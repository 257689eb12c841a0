import { type Dirent, statSync } from 'node:fs'
import { MB } from '../core/limits.ts'
import { pathInside } from '../platform/files.ts'
import { foldersAbove, VIRTUALENV_FILE } from '../project/paths.ts'
import { outputFolders } from './build-output.ts'
import { childPath, entriesOf, ifReadable, statsOf } from './disk.ts'
import { copyOf, FOLDER, type Layout, linkToFile, type Place, repointed } from './layout.ts'
import { isPackageMap } from './plug-n-play.ts'

/** Ignored files and folders beyond these are linked, not copied. */
const LARGE_FILE_BYTES = 100 * MB
const LARGE_FOLDER = { bytes: 500 * MB, entries: 20_000 }

/** Outside the project, in the rest of its repository, less is copied. */
const LARGE_FOLDER_AROUND = { bytes: 50 * MB, entries: 2000 }
const MOST_FILES_AROUND = 20_000

const CACHE_FOLDER =
  /(^|\/)(\.(cache|turbo|parcel-cache|pytest_cache|mypy_cache|ruff_cache|tox|nox|gradle|nyc_output|hypothesis)|\.(next|nx|angular)\/cache|coverage|htmlcov)$/

const NOISE =
  /(^|\/)(logs?|\.?te?mp|\.idea|\.vscode|test-results|playwright-report)\/|(\.(log(\.\d+)?|tmp|pid|sw[op]|eslintcache|tsbuildinfo|coverage|DS_Store)|Thumbs\.db|~)$/

/** Tools make these, and a change has no business in them, even where no ignore file says so. */
export const isToolFolder = (path: string): boolean =>
  /(^|\/)(\.git|node_modules|__pycache__)$/.test(path) ||
  (CACHE_FOLDER.test(path) && !path.endsWith('/coverage'))

export interface Inventory {
  layout: Layout
  /** Folders whose contents are to be linked. They are in the layout, but still empty. */
  linkedFolders: string[]
  /** Where the project's own links lead, when that is outside it. */
  outsideTargets: string[]
  /** The folders that hold a `.git`. */
  repositories: string[]
  /** The files that git tracks or that nothing ignores. */
  ownFiles: ReadonlySet<string>
}

function isLarge(folder: string, limit: typeof LARGE_FOLDER): boolean {
  const left = { ...limit }
  const folders = [folder]
  for (const each of folders) {
    const entries = entriesOf(each)
    if (entries.some(({ name }) => name === VIRTUALENV_FILE)) continue
    for (const entry of entries) {
      if (entry.isFile()) left.bytes -= statsOf(`${each}/${entry.name}`)?.size ?? 0
      else if (entry.isDirectory() && entry.name !== 'node_modules') folders.push(`${each}/${entry.name}`)
      if (--left.entries < 0 || left.bytes < 0) return true
    }
  }
  return false
}

/** Walks the project and decides what its workspace holds. `listed` are its own files. */
export function takeInventory(place: Place, listed: ReadonlySet<string>): Inventory {
  const layout: Layout = new Map()
  const linkedFolders: string[] = []
  const outsideTargets: string[] = []
  const repositories: string[] = []
  const listedFolders = new Set<string>()
  for (const path of listed) {
    if (!listedFolders.has(path.slice(0, path.lastIndexOf('/'))))
      foldersAbove(path).forEach((folder) => listedFolders.add(folder))
  }
  const ownData = pathInside(place.top, place.home)
  const absolute = (path: string) => `${place.top}/${path}`

  const isAround = (path: string) =>
    !`${path}/`.startsWith(place.prefix) && !place.prefix.startsWith(`${path}/`)
  const tooManyAround = place.prefix !== '' && [...listed].filter(isAround).length > MOST_FILES_AROUND
  // Such as a fixture for a module resolver.
  const isCommitted = (folder: string) =>
    listedFolders.has(folder) &&
    entriesOf(absolute(folder)).every(
      ({ name }) => listed.has(`${folder}/${name}`) || listedFolders.has(`${folder}/${name}`),
    )

  function addLinked(path: string) {
    layout.set(path, FOLDER)
    linkedFolders.push(path)
  }

  function addFile(path: string) {
    const stats = statsOf(absolute(path))
    if (!stats?.isFile()) return
    const ignored = !listed.has(path)
    const noise = ignored && NOISE.test(path)
    if (!ignored || stats.size <= LARGE_FILE_BYTES)
      layout.set(path, copyOf(stats, { ignored, noise, relocate: ignored && isPackageMap(path) }))
    else if (!noise) layout.set(path, linkToFile(absolute(path), stats))
  }

  function addFolder(path: string, insideIgnored: boolean) {
    const ignored = !listedFolders.has(path) && !place.prefix.startsWith(`${path}/`)
    if (path === ownData || (ignored && CACHE_FOLDER.test(path))) return
    const entries = entriesOf(absolute(path))
    const holds = (name: string) => entries.some((entry) => entry.name === name)
    if (holds(VIRTUALENV_FILE) || (tooManyAround && !ignored && isAround(path))) return addLinked(path)
    if (ignored && holds('CACHEDIR.TAG')) return
    // The outermost ignored folder was measured with all that is in it.
    if (
      ignored &&
      !insideIgnored &&
      isLarge(absolute(path), isAround(path) ? LARGE_FOLDER_AROUND : LARGE_FOLDER)
    ) {
      return NOISE.test(`${path}/`) ? void layout.set(path, FOLDER) : addLinked(path)
    }
    layout.set(path, FOLDER)
    addEntries(path, entries, ignored)
  }

  function addEntries(folder: string, entries: Dirent[], insideIgnored: boolean) {
    const names = entries.map(({ name }) => name)
    for (const path of outputFolders(place, folder, names, listedFolders))
      layout.set(path, { kind: 'output' })
    for (const entry of entries) {
      const path = childPath(folder, entry.name)
      if (entry.name === '.git') repositories.push(folder)
      if (entry.name === '.git' || entry.name === '__pycache__' || layout.has(path)) continue
      if (
        entry.name === 'node_modules' &&
        !isCommitted(path) &&
        ifReadable(() => statSync(absolute(path)))?.isDirectory()
      )
        addLinked(path)
      else if (entry.isDirectory()) addFolder(path, insideIgnored)
      else if (!entry.isSymbolicLink()) addFile(path)
      else {
        const link = repointed(place, path)
        if (link) layout.set(path, link)
        if (link && pathInside(place.copy, link.target) === null) outsideTargets.push(link.target)
      }
    }
  }

  addEntries('', entriesOf(place.top), false)
  return { layout, linkedFolders, outsideTargets, repositories, ownFiles: listed }
}
