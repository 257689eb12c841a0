import * as fs from 'node:fs'
import { dirname, relative } from 'node:path'
import { sameBytes, sha256 } from '../core/bytes.ts'
import { modeOf } from '../project/files.ts'
import { foldersAbove } from '../project/paths.ts'
import { stampOf } from '../project/stamp.ts'
import { childPath, hashFile, ifReadable, removeMisnamed, removeTree, statsOf } from './disk.ts'
import type { Copy, Entry, Layout, Link, Place, Written } from './layout.ts'
import type { Placed } from './manifest.ts'
import { isPackageMap, relocatePackageMap } from './plug-n-play.ts'
import { relocate } from './relocate.ts'

/** Makes the workspace's folder match a layout. It never follows a link that it finds there. */
export class Mirror {
  readonly #place: Place
  readonly #placed: Map<string, Placed>
  #keepsOutput = false

  constructor(place: Place, placed: Map<string, Placed>) {
    this.#place = place
    this.#placed = placed
  }

  match(layout: Layout): void {
    const intact = new Set<string>()
    this.#keepsOutput = false
    this.#ensureFolder(this.#place.copy)
    this.#sweep('', layout, intact)
    const missing = [...layout].filter(([path, { kind }]) => kind !== 'output' && !intact.has(path))
    // Links go last, because Windows must know whether each leads to a folder.
    for (const [path, entry] of missing) if (entry.kind !== 'link') this.#put(path, entry)
    for (const [path, entry] of missing) if (entry.kind === 'link') this.#link(path, entry)
  }

  /** Changes one file and leaves the rest alone. */
  replace(path: string, entry: Written | null): void {
    for (const folder of ['', ...foldersAbove(path)]) this.#ensureFolder(this.#at(folder))
    removeTree(this.#at(path))
    // Python trusts its bytecode when a source has the same size and second as before.
    if (path.endsWith('.py')) removeTree(`${dirname(this.#at(path))}/__pycache__`)
    if (entry) this.#put(path, entry)
  }

  /** Whether a copy is still as it was placed. */
  isUntouched(path: string): boolean {
    const stats = statsOf(this.#at(path))
    return stats !== null && stampOf(stats) === this.#placed.get(path)?.stamp
  }

  readIntact(path: string): Uint8Array | null {
    return this.isUntouched(path) ? fs.readFileSync(this.#at(path)) : null
  }

  #at(path: string): string {
    return path === '' ? this.#place.copy : `${this.#place.copy}/${path}`
  }

  #ensureFolder(folder: string): void {
    const stats = statsOf(folder)
    if (!stats?.isDirectory()) {
      removeTree(folder)
      fs.mkdirSync(folder, { recursive: true })
    } else if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(folder, 0o755)
  }

  /** Removes whatever is not as the layout has it, and collects the rest. */
  #sweep(folder: string, layout: Layout, intact: Set<string>): void {
    for (const name of fs.readdirSync(this.#at(folder))) {
      const path = childPath(folder, name)
      const entry = layout.get(path)
      const stats = statsOf(this.#at(path))
      if (!stats) removeMisnamed(this.#at(folder))
      if (!entry || !stats || !this.#isIntact(path, entry, stats)) {
        removeTree(this.#at(path))
        continue
      }
      intact.add(path)
      if (entry.kind === 'output') this.#keepsOutput = true
      if (entry.kind === 'folder') this.#sweep(path, layout, intact)
    }
  }

  #isIntact(path: string, entry: Entry, stats: fs.Stats): boolean {
    if (entry.kind === 'folder' || entry.kind === 'output')
      return stats.isDirectory() && (stats.mode & 0o700) === 0o700
    if (entry.kind === 'written') {
      const same =
        stats.isFile() &&
        stats.nlink === 1 &&
        stats.size === entry.bytes.length &&
        modeOf(stats) === entry.mode
      return same && sameBytes(fs.readFileSync(this.#at(path)), entry.bytes)
    }
    const placed = this.#placed.get(path)
    if (placed?.stamp !== stampOf(stats)) return false
    if (entry.kind === 'link') return placed.source === entry.target
    if (!stats.isFile()) return false
    // A file that was too fresh to have a stamp is compared by content, once for each inventory.
    if (entry.stamp === null || placed.source !== entry.stamp) {
      const hash = ifReadable(() => hashFile(entry.from ?? `${this.#place.top}/${path}`))
      if (hash !== placed.hash || modeOf(stats) !== entry.mode) return false
      placed.source = entry.stamp ??= unsettled()
    }
    return true
  }

  #put(path: string, entry: Entry): void {
    if (entry.kind === 'folder') fs.mkdirSync(this.#at(path))
    if (entry.kind === 'written') this.#create(path, entry.bytes, entry.mode)
    if (entry.kind === 'copy' && ifReadable(() => this.#copy(path, entry)) === null) this.#placed.delete(path)
  }

  #create(path: string, bytes: Uint8Array, mode: number): void {
    fs.writeFileSync(this.#at(path), bytes, { flag: 'wx' })
    fs.chmodSync(this.#at(path), mode)
  }

  #copy(path: string, entry: Copy): void {
    const { top } = this.#place
    const [source, copy] = [entry.from ?? `${top}/${path}`, this.#at(path)]
    const { atime, mtime } = fs.statSync(source)
    let hash: string
    if (entry.relocate) {
      const bytes = fs.readFileSync(source)
      const moved = isPackageMap(path)
        ? relocatePackageMap(bytes, { top, from: dirname(source), to: dirname(copy) })
        : relocate(bytes, top, this.#place.copy)
      this.#create(path, moved, entry.mode)
      hash = sha256(relocate(bytes, top, ''))
    } else {
      fs.copyFileSync(source, copy, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE)
      hash = hashFile(copy)
    }
    // Build tools compare times. Output copied from the project must look as old or new as it does there, but
    // output kept from an earlier check must look older than any source that has changed since.
    const isOutputPutBack = entry.ignored && this.#placed.get(path)?.source === entry.stamp
    fs.utimesSync(copy, atime, this.#keepsOutput && !isOutputPutBack ? new Date() : mtime)
    this.#record(path, (entry.stamp ??= unsettled()), hash)
  }

  #link(path: string, { target }: Link): void {
    const link = this.#at(path)
    if (process.platform !== 'win32') {
      fs.symlinkSync(
        target.startsWith(`${this.#place.copy}/`) ? relative(dirname(link), target) || '.' : target,
        link,
      )
    } else if (ifReadable(() => fs.statSync(target))?.isFile()) {
      // Linking to a file takes a privilege on Windows. A junction to a folder does not.
      fs.copyFileSync(target, link)
    } else fs.symlinkSync(target, link, 'junction')
    this.#record(path, target, '')
  }

  #record(path: string, source: string, hash: string): void {
    this.#placed.set(path, { source, stamp: stampOf(fs.lstatSync(this.#at(path))), hash })
  }
}

/** Stands in for a stamp until the next inventory, and matches nothing in that one. */
const unsettled = () => `unsettled:${Math.random()}`
