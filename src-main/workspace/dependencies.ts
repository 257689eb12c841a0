import type { Dirent } from 'node:fs'
import { sha256 } from '../core/bytes.ts'
import { foldersAbove } from '../project/paths.ts'
import { settledStampOf } from '../project/stamp.ts'
import { packagesLeadingBack } from './back-references.ts'
import { entriesOf, hashFile, ifReadable, statsOf } from './disk.ts'
import { installedCopies, linkBuiltFiles } from './installed-copies.ts'
import type { Inventory } from './inventory.ts'
import { copyOf, FOLDER, linkToFile, type Place, repointed } from './layout.ts'
import type { Manifest } from './manifest.ts'

/** Tools write to these, so each workspace makes its own. */
const TOOL_CACHE = /^(\.(cache|vite|vite-temp|vitest|tmp|temp|gitignore)|__pycache__)$/

/** Real folders in the workspace, because what is in them may point back into the project. */
const OPENED_FOR_NODE = /(^|\/)node_modules\/(@[^/]+|\.bin)$/
const OPENED_FOR_PYTHON = /^(bin|Scripts|lib(64)?(\/(python|pypy)[^/]*)?(\/site-packages)?)$/i

/** Launchers, and the files by which Python finds a package that is installed editable. */
const NAMES_PROJECT =
  /\/(\.bin|bin|Scripts)\/[^/]+$|\.(pth|egg-link)$|\/(__editable__|_editable_impl)[^/]*\.py$/
const SMALL_FILE_BYTES = 1024 * 1024

/** Fills the inventory's linked folders entry by entry, so that a new file in one lands in the workspace. */
export function linkDependencies(place: Place, inventory: Inventory, manifest: Manifest): void {
  const { layout, linkedFolders } = inventory
  const ownCopies = installedCopies(place.top, inventory)
  const absolute = (path: string) => `${place.top}/${path}`
  const packageHashes: Manifest['packageHashes'] = new Map()

  /** A package is known by its package.json, and any other folder by the names in it. */
  function identityOf(folder: string): string {
    const file = absolute(`${folder}/package.json`)
    const stats = statsOf(file)
    if (!stats?.isFile()) {
      const names = entriesOf(absolute(folder)).map(({ name }) => name)
      return sha256(
        names
          .filter((name) => !TOOL_CACHE.test(name))
          .sort()
          .join('/'),
      )
    }
    const stamp = settledStampOf(stats)
    const known = manifest.packageHashes.get(folder)
    const hash =
      stamp !== null && known?.stamp === stamp ? known.hash : (ifReadable(() => hashFile(file)) ?? '')
    packageHashes.set(folder, { stamp, hash })
    return hash
  }

  function addFile(path: string, inCopiedPackage: boolean, copiedIfSmall: boolean) {
    const stats = statsOf(absolute(path))
    if (!stats?.isFile()) return
    const small = stats.size <= SMALL_FILE_BYTES
    if (inCopiedPackage || (small && copiedIfSmall)) {
      layout.set(path, copyOf(stats, { relocate: small && NAMES_PROJECT.test(path) }))
    } else layout.set(path, linkToFile(absolute(path), stats))
  }

  function linkAll(copied: ReadonlySet<string>) {
    const leadsToCopy = new Set([...copied, ...ownCopies.keys()].flatMap(foldersAbove))

    function addEntry(top: string, path: string, entry: Dirent, inCopiedPackage: boolean) {
      const source = ownCopies.get(path)
      if (source) layout.set(path, { kind: 'link', target: `${place.copy}/${source}`, identity: source })
      else if (entry.isSymbolicLink()) {
        const link = repointed(place, path)
        if (link) layout.set(path, link)
      } else if (!entry.isDirectory()) {
        addFile(
          path,
          inCopiedPackage,
          top.endsWith('node_modules') || NAMES_PROJECT.test(path) || entry.name.endsWith('.cfg'),
        )
      } else if (inCopiedPackage || copied.has(path)) open(top, path, entry.name !== 'node_modules')
      else if (leadsToCopy.has(path) || isOpened(top, path)) open(top, path, false)
      else layout.set(path, { kind: 'link', target: absolute(path), identity: identityOf(path) })
    }

    function open(top: string, folder: string, inCopiedPackage: boolean) {
      layout.set(folder, FOLDER)
      for (const entry of entriesOf(absolute(folder))) {
        if (!TOOL_CACHE.test(entry.name)) addEntry(top, `${folder}/${entry.name}`, entry, inCopiedPackage)
      }
    }

    for (const folder of linkedFolders) open(folder, folder, false)
  }

  const ownEntries = layout.size
  linkAll(new Set())
  const installed = [...layout].slice(ownEntries)
  const key = sha256(
    installed.map(([path, entry]) => path + (entry.kind === 'link' ? entry.identity : '')).join('\0'),
  )
  if (manifest.leadingBack.key !== key) {
    const folders = linkedFolders.filter((folder) => folder.endsWith('node_modules'))
    manifest.leadingBack = { key, packages: packagesLeadingBack(place.top, folders) }
  }
  if (manifest.leadingBack.packages.length > 0) linkAll(new Set(manifest.leadingBack.packages))
  for (const [path, source] of ownCopies) linkBuiltFiles(place.top, layout, path, source)
  manifest.packageHashes = packageHashes
}

const isOpened = (top: string, path: string) =>
  top.endsWith('node_modules')
    ? OPENED_FOR_NODE.test(path)
    : OPENED_FOR_PYTHON.test(path.slice(top.length + 1))
