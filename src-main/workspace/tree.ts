import { readFileSync } from 'node:fs'
import { sha256 } from '../core/bytes.ts'
import { limits } from '../core/limits.ts'
import { Refusal } from '../core/refusal.ts'
import { changesSomething, type FileEdit, isExecutable } from '../core/revision.ts'
import { modeAfter, unchanged } from '../project/edit-rules.ts'
import { type FileState, notAFile, tooLarge } from '../project/files.ts'
import { listUnsorted } from '../project/list.ts'
import { foldersAbove, tidyPath } from '../project/paths.ts'
import { type ChangesOnDisk, changesOnDisk } from './capture.ts'
import { linkDependencies } from './dependencies.ts'
import { hashFile, ifReadable, statsOf } from './disk.ts'
import { linkHoisted } from './hoisted.ts'
import { takeInventory } from './inventory.ts'
import { FOLDER, type Layout, type Place } from './layout.ts'
import { type Manifest, readManifest, writeManifest } from './manifest.ts'
import { Mirror } from './mirror.ts'

/** The project as it was last synced, and the edits on top of it. */
export class WorkspaceTree {
  readonly linkedFolders: string[]
  readonly outsideTargets: string[]
  readonly #place: Place
  readonly #listed: ReadonlySet<string>
  readonly #synced: Layout
  readonly #manifest: Manifest
  readonly #mirror: Mirror
  /** Every file edited since the sync, even if it was put back: the user may have changed the project's by now. */
  #touched = new Map<string, FileEdit>()

  static async sync(place: Place): Promise<WorkspaceTree> {
    return new WorkspaceTree(place, new Set(await listUnsorted(place.projectRoot)))
  }

  private constructor(place: Place, listed: ReadonlySet<string>) {
    const manifest = readManifest(place.manifest)
    const inventory = takeInventory(place, listed)
    linkDependencies(place, inventory, manifest)
    linkHoisted(place, inventory)
    this.#mirror = new Mirror(place, manifest.placed)
    this.#mirror.match(inventory.layout)
    for (const path of manifest.placed.keys()) if (!inventory.layout.has(path)) manifest.placed.delete(path)
    writeManifest(place.manifest, manifest)
    this.linkedFolders = inventory.linkedFolders
    this.outsideTargets = inventory.outsideTargets
    this.#place = place
    this.#listed = listed
    this.#synced = inventory.layout
    this.#manifest = manifest
  }

  list(): string[] {
    const paths = new Set([...this.#listed].filter((path) => this.#synced.get(path)?.kind === 'copy'))
    for (const { path, base, next } of this.#touched.values()) {
      if (next === null) paths.delete(path)
      else if (base === null) paths.add(path)
    }
    return [...paths].sort()
  }

  edits(): FileEdit[] {
    return [...this.#touched.values()].filter(changesSomething).sort((a, b) => (a.path < b.path ? -1 : 1))
  }

  write(path: string, next: Uint8Array | null): void {
    const { renamedFrom, ...known } = this.#touched.get(path) ?? unchanged(path, this.#original(path))
    const edit = { ...known, next, ...(next && renamedFrom !== undefined && { renamedFrom }) }
    this.#refuseUnfit(edit, this.#touched)
    this.#put(edit)
    this.#touched.set(path, edit)
  }

  /** `exposed` says that a check may have written to the folder since the sync. */
  setEdits(edits: readonly FileEdit[], exposed: boolean): void {
    const touched = new Map<string, FileEdit>()
    for (const { path, base, baseMode } of this.#touched.values()) {
      if (base) touched.set(path, { path, base, baseMode, next: base, mode: baseMode })
    }
    for (const edit of edits) {
      const path = tidyPath(edit.path)
      const { base, baseMode } = touched.get(path) ?? unchanged(path, this.#original(path))
      const mode = base ? modeAfter(edit, baseMode) : edit.mode
      touched.set(path, { ...edit, path, base, baseMode, mode })
    }
    for (const edit of touched.values()) this.#refuseUnfit(edit, touched)
    const nothingToRemove = !exposed && this.#touched.values().every(({ base }) => base !== null)
    this.#touched = touched
    if (nothingToRemove) for (const edit of touched.values()) this.#put(edit)
    else this.#mirror.match(this.#layout())
  }

  changesOnDisk(): Promise<ChangesOnDisk> {
    return changesOnDisk({
      root: this.#place.root,
      files: new Set(this.list()),
      kindAt: (path) => {
        const entry = this.#synced.get(path)
        if (!entry || this.#touched.has(path)) return null
        return entry.kind === 'folder' && !this.linkedFolders.includes(path) ? 'folder' : 'closed'
      },
      isIntact: (path) => !this.#touched.has(path) && this.#mirror.isUntouched(path),
      stateOf: (path) => this.#expectedAt(path),
    })
  }

  hash(): string {
    const lines: string[] = []
    const file = (path: string, hash: string, mode: number) =>
      `${path}\0${isExecutable(mode) ? 'x' : '-'}${hash}`
    const edits = new Map(this.edits().map((edit) => [edit.path, edit]))
    for (const { path, next, mode } of edits.values()) if (next) lines.push(file(path, sha256(next), mode))
    for (const [path, entry] of this.#synced) {
      if (entry.kind === 'link') lines.push(`${path}\0>${entry.identity}`)
      if (entry.kind !== 'copy' || entry.noise || edits.has(path)) continue
      const placed = this.#manifest.placed.get(path)
      if (placed) lines.push(file(path, placed.hash, entry.mode))
    }
    return sha256(lines.sort().join('\0'))
  }

  #put({ path, next, mode }: FileEdit): void {
    this.#mirror.replace(path, next && { kind: 'written', bytes: next, mode })
  }

  #layout(): Layout {
    const layout = new Map(this.#synced)
    for (const { path, next, mode } of this.#touched.values()) {
      if (next === null) layout.delete(path)
      else {
        for (const folder of foldersAbove(path)) layout.set(folder, FOLDER)
        layout.set(path, { kind: 'written', bytes: next, mode })
      }
    }
    return layout
  }

  #expectedAt(path: string): FileState | null {
    this.#refuseUnfit(unchanged(path, null), this.#touched)
    const edit = this.#touched.get(path)
    if (edit) return edit.next && { bytes: edit.next, mode: edit.mode }
    const placed = this.#manifest.placed.get(path)
    if (placed && placed.hash !== ifReadable(() => hashFile(`${this.#place.projectRoot}/${path}`))) {
      // Taken against the newer file, the edit would undo the user's.
      throw new Refusal('conflict', `${path} has changed in the project's folder too. Make the edit again.`)
    }
    return this.#original(path)
  }

  #original(path: string): FileState | null {
    const entry = this.#synced.get(path)
    if (path === '' || (entry && entry.kind !== 'copy')) throw notAFile(path)
    if (!entry) return null
    const source = `${this.#place.projectRoot}/${path}`
    if ((statsOf(source)?.size ?? 0) > limits.fileBytes) throw tooLarge(path)
    const bytes = this.#mirror.readIntact(path) ?? ifReadable(() => readFileSync(source))
    if (!bytes) return null
    const placed = this.#manifest.placed.get(path)
    if (placed) placed.hash = sha256(bytes)
    return { bytes, mode: entry.mode }
  }

  #refuseUnfit({ path, next }: FileEdit, touched: ReadonlyMap<string, FileEdit>): void {
    if (next && next.length > limits.fileBytes) throw tooLarge(path)
    for (const folder of foldersAbove(path)) {
      const kind = this.#synced.get(folder)?.kind ?? 'folder'
      if (kind === 'output' || this.linkedFolders.includes(folder)) {
        throw new Refusal(
          'forbidden',
          `${path} is in dependencies or build output. Work on the project's own files instead.`,
        )
      }
      if (kind !== 'folder' || (next && touched.get(folder)?.next)) {
        throw new Refusal(
          'invalid',
          `${path} cannot be written, because ${folder} is not a folder. Use another path.`,
        )
      }
    }
  }
}
