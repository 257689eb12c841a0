import { join } from 'node:path'
import { sha256 } from '../../core/bytes.ts'
import type { CheckResult } from '../../core/check.ts'
import type { FileEdit } from '../../core/revision.ts'
import { type DependencySet, dependencySets, type InstallJob } from '../../runners/dependencies.ts'
import { InstallShelf } from '../../workspace/installs.ts'
import type { HeldWorkspace } from '../../workspace/workspaces.ts'

type Edits = readonly FileEdit[]

/** Runs an install in the workspace, and says why if it did not work or may not run. */
export type Installer = (job: InstallJob) => Promise<string | null>

/** Tests on other dependencies than a tree declares would say nothing about it. The message is for people. */
export class NotInstalled extends Error {}

interface Watched {
  set: DependencySet
  /** The declarations that the user's own install satisfies. */
  inFolder: Set<string>
}

/** Gives each tree of a change that alters dependencies the ones that it declares. */
export class ChangedDependencies {
  readonly #workspace: HeldWorkspace
  readonly #install: Installer
  #shelf: InstallShelf | undefined
  #watched: Watched[] = []
  #edits: Edits = []
  /** What was installed apart for each tree, by its hash. */
  readonly #apart = new Map<string, string>()
  readonly #fetched = new Set<string>()

  constructor(workspace: HeldWorkspace, install: Installer) {
    this.#workspace = workspace
    this.#install = install
  }

  /** While `work` runs, `load` heeds the dependencies that the two stacks of edits change. */
  async during<T>(under: Edits, top: Edits, work: () => Promise<T>): Promise<T> {
    try {
      const paths = [...under, ...top].map(({ path }) => path)
      const sets = await dependencySets(this.#workspace.projectRoot, paths)
      for (const set of sets) this.#watched.push(...(await this.#watch(set, under, top)))
      return await work()
    } finally {
      this.#watched = []
      if (this.#shelf) await this.load(this.#edits)
    }
  }

  async #watch(set: DependencySet, under: Edits, top: Edits): Promise<Watched[]> {
    const { inProject } = set
    if (!inProject) return [{ set, inFolder: new Set() }]
    const own = join(this.#workspace.projectRoot, set.folder)
    const satisfied = new Map<string, boolean>()
    for (const edits of [under, top]) {
      await this.#workspace.setEdits(edits)
      const folder = join(this.#workspace.root, set.folder)
      satisfied.set(await inProject.declared(folder), (await inProject.isInstalled?.(folder, own)) ?? false)
    }
    if (satisfied.size === 1 && satisfied.has(await inProject.declared(own))) return []
    const inFolder = [...satisfied.keys()].filter((declared) => satisfied.get(declared))
    // One install can't be of both, so a manifest has changed without its lock file.
    return [{ set, inFolder: new Set(inFolder.length === 1 ? inFolder : []) }]
  }

  /** Puts the edits in the workspace with their dependencies, and gives its tree's hash. */
  async load(edits: Edits): Promise<string> {
    this.#edits = edits
    await this.#shelf?.putAway()
    await this.#workspace.setEdits(edits)
    const treeHash = await this.#workspace.treeHash()
    const keys: string[] = []
    for (const watched of this.#watched) {
      const key = await this.#provide(watched)
      if (key?.isNew) return this.load(edits)
      if (key) keys.push(key.name)
    }
    this.#apart.set(treeHash, keys.join(''))
    return treeHash
  }

  /** Whether this tree ran with dependencies of its own. */
  wereApart(treeHash: string): boolean {
    return Boolean(this.#apart.get(treeHash)) || this.#fetched.has(treeHash)
  }

  /** Tells results of a tree with dependencies of its own from those with the user's. */
  resultsKey(treeHash: string): string {
    return treeHash + (this.#apart.get(treeHash) ?? '')
  }

  /** An install may rewrite the tree's files, so after a new one the tree is loaded again. */
  async #provide({ set, inFolder }: Watched): Promise<{ name: string; isNew: boolean } | null> {
    const { inProject, runner } = set
    if (!inProject) return null
    const [folder, own] = [this.#workspace.root, this.#workspace.projectRoot].map((root) =>
      join(root, set.folder),
    ) as [string, string]
    const declared = await inProject.declared(folder)
    if (inFolder.has(declared)) return null
    const name = sha256([folder, process.env.PATH, declared].join('\0')).slice(0, 24)
    const [command, paths, created, problem] = await Promise.all([
      runner.install?.(folder),
      inProject.paths(folder),
      inProject.create?.(folder),
      inProject.whyNot?.(own),
    ])
    if (problem) throw new NotInstalled(problem)
    const shelf = (this.#shelf ??= new InstallShelf(this.#workspace))
    await shelf.clear(paths)
    if (!command || (await shelf.bringIn(name))) return { name, isNew: false }
    if (this.#fetched.has(name)) throw new NotInstalled('A check has damaged their install.')
    this.#fetched.add(name)
    const both = [created?.command, command].filter(Boolean).join(' && ')
    await this.#run({ set, command: both, env: created?.env })
    await shelf.adopt(name, paths)
    return { name, isNew: true }
  }

  async #run(job: InstallJob): Promise<void> {
    const problem = await this.#install(job)
    if (problem !== null) throw new NotInstalled(problem)
  }

  /**
   * Some tools keep every version in one cache, and take what the tree declares. They only need to download what a
   * check found missing. True if they did, and the checks should run again.
   */
  async fetchFor({ outcome, problem }: CheckResult, treeHash: string): Promise<boolean> {
    if (outcome !== 'missing_dependencies' || this.#watched.length === 0) return false
    const sets = this.#watched.map(({ set }) => set).filter(({ inProject }) => !inProject)
    if (sets.length === 0) return false
    if (this.#fetched.has(treeHash)) throw new NotInstalled(problem ?? 'Some are still missing.')
    this.#fetched.add(treeHash)
    for (const set of sets) {
      const command = await set.runner.install?.(join(this.#workspace.root, set.folder))
      if (command) await this.#run({ set, command })
    }
    await this.load(this.#edits)
    return true
  }
}
