import { readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { sha256 } from '../core/bytes.ts'
import { limits } from '../core/limits.ts'
import type { Workspace } from '../core/ports.ts'
import { Refusal } from '../core/refusal.ts'
import { changesSomething, type FileEdit, isExecutable } from '../core/revision.ts'
import { modeAfter, unchanged } from '../project/edit-rules.ts'
import { type FileState, notAFile, tooLarge } from '../project/files.ts'
import { listWithTracked } from '../project/list.ts'
import { foldersAbove, tidyPath } from '../project/paths.ts'
import { type ChangesOnDisk, changesOnDisk } from './capture.ts'
import { linkDependencies } from './dependencies.ts'
import { hashFile, ifReadable, statsOf } from './disk.ts'
import { EditedHead } from './edited-head.ts'
import { type GitSetting, gitSettingsOf } from './git-settings.ts'
import { linkHoisted } from './hoisted.ts'
import { type Inventory, takeInventory } from './inventory.ts'
import { type Layout, type Place, withEdits } from './layout.ts'
import { type Manifest, readManifest, writeManifest } from './manifest.ts'
import { Mirror } from './mirror.ts'
import { addRepository } from './repository.ts'

/** What the sandbox must know of a copy. */
export type Links = Pick<Workspace, 'linkedFolders' | 'outsideTargets'> & { gitObjects: string[] }

/** The project as it was last synced, and the edits on top of it. Paths in and out are the project's. */
export class WorkspaceTree {
  readonly links: Links
  readonly #place: Place
  readonly #listed: readonly string[]
  readonly #synced: Layout
  readonly #linkedFolders: string[]
  readonly #repositories: string[]
  readonly #manifest: Manifest
  readonly #mirror: Mirror
  readonly #head: EditedHead | null
  /** Every file edited since the sync, even if it was put back: the user may have changed the project's by now. */
  #touched = new Map<string, FileEdit>()

  /** `settings` are git's, in the project's folder. */
  static async sync(place: Place, settings: GitSetting[]): Promise<WorkspaceTree> {
    const { listed, tracked } = await listWithTracked(place.top)
    const inventory = takeInventory(place, new Set([...listed, ...tracked]))
    const stores = await Promise.all(
      inventory.repositories.map(async (folder) => {
        const own = folder === '' ? settings : await gitSettingsOf(`${place.top}/${folder}`)
        return addRepository(place, inventory.layout, folder, own)
      }),
    )
    const index = inventory.layout.get('.git/index')
    const atTop = stores[inventory.repositories.indexOf('')] ?? []
    const real = { index: index?.kind === 'copy' ? index.from : undefined, stores: atTop, settings }
    const head = atTop.length > 0 ? new EditedHead(place, real) : null
    const gitObjects = [...stores.flat(), ...(head ? [`${place.git}/objects`] : [])]
    return new WorkspaceTree(place, listed, inventory, { head, gitObjects })
  }

  private constructor(
    place: Place,
    listed: string[],
    inventory: Inventory,
    { head, gitObjects }: { head: EditedHead | null; gitObjects: string[] },
  ) {
    const { prefix } = place
    const manifest = readManifest(place.manifest)
    linkDependencies(place, inventory, manifest)
    linkHoisted(place, inventory)
    const { layout, linkedFolders, outsideTargets } = inventory
    this.#mirror = new Mirror(place, manifest.placed)
    this.#mirror.match(layout)
    for (const path of manifest.placed.keys()) if (!layout.has(path)) manifest.placed.delete(path)
    writeManifest(place.manifest, manifest)
    const fromProject = linkedFolders.map((folder) => posix.relative(`/${prefix}`, `/${folder}`))
    this.links = { linkedFolders: fromProject, outsideTargets, gitObjects }
    this.#place = place
    this.#listed = listed
      .filter((path) => path.startsWith(prefix) && layout.get(path)?.kind === 'copy')
      .map((path) => path.slice(prefix.length))
    this.#synced = layout
    this.#linkedFolders = linkedFolders
    this.#repositories = inventory.repositories
    this.#manifest = manifest
    this.#head = head
  }

  list(): string[] {
    const paths = new Set(this.#listed)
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
  async setEdits(edits: readonly FileEdit[], exposed: boolean): Promise<void> {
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
    const nothingToRemove = !exposed && this.#touched.size === 0 && edits.every(({ next }) => next)
    this.#touched = touched
    const inSubmodule = ({ path }: FileEdit) =>
      foldersAbove(path).some((folder) => this.#repositories.includes(folder))
    const forGit =
      (await this.#head?.entriesFor(this.#fromTop(this.edits()).filter((edit) => !inSubmodule(edit)))) ?? []
    if (nothingToRemove) {
      for (const edit of touched.values()) this.#put(edit)
      for (const [path, entry] of forGit) this.#mirror.replace(path, entry)
    } else
      this.#mirror.match(
        withEdits(this.#synced, this.#fromTop([...touched.values()]), forGit, this.#place.prefix),
      )
  }

  changesOnDisk(): Promise<ChangesOnDisk> {
    return changesOnDisk({
      root: `${this.#place.copy}/${this.#place.prefix}`,
      files: new Set(this.list()),
      kindAt: (path) => {
        const entry = this.#synced.get(this.#at(path))
        if (!entry || this.#touched.has(path)) return null
        return entry.kind === 'folder' &&
          !this.#linkedFolders.includes(this.#at(path)) &&
          posix.basename(path) !== '.git'
          ? 'folder'
          : 'closed'
      },
      isIntact: (path) => !this.#touched.has(path) && this.#mirror.isUntouched(this.#at(path)),
      stateOf: (path) => this.#expectedAt(path),
    })
  }

  hash(): string {
    const lines: string[] = []
    const file = (path: string, hash: string, mode: number) =>
      `${path}\0${isExecutable(mode) ? 'x' : '-'}${hash}`
    const edits = new Map(this.#fromTop(this.edits()).map((edit) => [edit.path, edit]))
    for (const { path, next, mode } of edits.values()) if (next) lines.push(file(path, sha256(next), mode))
    for (const [path, entry] of this.#synced) {
      if (entry.kind === 'link') lines.push(`${path}\0>${entry.identity}`)
      if (entry.kind !== 'copy' || entry.noise || edits.has(path)) continue
      const placed = this.#manifest.placed.get(path)
      if (placed) lines.push(file(path, placed.hash, entry.mode))
    }
    return sha256(lines.sort().join('\0'))
  }

  #at(path: string): string {
    return this.#place.prefix + path
  }

  #fromTop(edits: readonly FileEdit[]): FileEdit[] {
    return edits.map((edit) => ({ ...edit, path: this.#at(edit.path) }))
  }

  #put({ path, next, mode }: FileEdit): void {
    this.#mirror.replace(this.#at(path), next && { kind: 'written', bytes: next, mode })
  }

  #expectedAt(path: string): FileState | null {
    this.#refuseUnfit(unchanged(path, null), this.#touched)
    const edit = this.#touched.get(path)
    if (edit) return edit.next && { bytes: edit.next, mode: edit.mode }
    const placed = this.#manifest.placed.get(this.#at(path))
    if (placed && placed.hash !== ifReadable(() => hashFile(`${this.#place.top}/${this.#at(path)}`))) {
      // Taken against the newer file, the edit would undo the user's.
      throw new Refusal('conflict', `${path} has changed in the project's folder too. Make the edit again.`)
    }
    return this.#original(path)
  }

  #original(path: string): FileState | null {
    const at = this.#at(path)
    const entry = this.#synced.get(at)
    if (path === '' || (entry && entry.kind !== 'copy')) throw notAFile(path)
    if (!entry) return null
    const source = `${this.#place.top}/${at}`
    if ((statsOf(source)?.size ?? 0) > limits.fileBytes) throw tooLarge(path)
    const bytes = this.#mirror.readIntact(at) ?? ifReadable(() => readFileSync(source))
    if (!bytes) return null
    const placed = this.#manifest.placed.get(at)
    if (placed) placed.hash = sha256(bytes)
    return { bytes, mode: entry.mode }
  }

  #refuseUnfit({ path, next }: FileEdit, touched: ReadonlyMap<string, FileEdit>): void {
    if (next && next.length > limits.fileBytes) throw tooLarge(path)
    for (const folder of foldersAbove(path)) {
      const kind = this.#synced.get(this.#at(folder))?.kind ?? 'folder'
      if (kind === 'output' || this.#linkedFolders.includes(this.#at(folder))) {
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
