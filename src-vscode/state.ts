import { EventEmitter, type Uri, workspace } from 'vscode'
import type { Change, Run, Status } from './contract.ts'
import { Folder } from './folder.ts'
import type { Host } from './host/host.ts'
import { HostFailure, type Notice } from './host/process.ts'
import { tell } from './messages.ts'
import { messageOf } from './text.ts'
import { coalesced } from './timing.ts'

/** A copy of what the host says, which everything on the screen is drawn from. */
export class State {
  readonly host: Host
  status: Status | null = null
  /** Why the store or the team's server could not be read. */
  problem: string | null = null
  awaiting: Change[] = []
  folders: Folder[] = []
  /** The change that the side bar explains, and that commands from the palette are about. */
  current: Change | null = null
  /** Reads everything again. It never starts the host. */
  readonly refresh = coalesced(() => this.#read(), 200)
  readonly #changed = new EventEmitter<void>()
  readonly onChange = this.#changed.event
  readonly #draw = coalesced(async () => this.#changed.fire(), 100)

  constructor(host: Host) {
    this.host = host
    host.notices.event((notice) => this.#hear(notice))
    host.changed.event((what) => (what === 'ended' ? this.#forget() : void this.refresh()))
    this.followWorkspace()
  }

  /** In Restricted Mode there are none: even git, run in a folder, can run that folder's code. */
  followWorkspace(): void {
    const open = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : []
    this.folders = this.folders.filter(({ uri }) => workspace.getWorkspaceFolder(uri))
    for (const { uri } of open) if (uri.scheme === 'file') this.folderAt(uri)
    void this.refresh()
  }

  /** A workspace folder, or a repository inside one. */
  folderAt(uri: Uri): Folder {
    const known = this.folders.find((folder) => folder.pathOf(uri) === '')
    if (known) return known
    const folder = new Folder(uri)
    this.folders.push(folder)
    return folder
  }

  /** The innermost. */
  folderHolding(uri: Uri | undefined): Folder | undefined {
    const holding = this.folders.filter((folder) => uri && folder.pathOf(uri) !== null)
    return holding.sort((a, b) => b.uri.path.length - a.uri.path.length)[0]
  }

  /** Several, where the workspace holds several clones of its project. */
  foldersOf({ id, projectId }: Change): Folder[] {
    const listing = this.folders.filter(({ changes }) => changes.some((change) => change.id === id))
    return listing.length > 0 ? listing : this.folders.filter(({ project }) => project?.id === projectId)
  }

  changeWithId(id: string): Change | undefined {
    const all = [this.current, ...this.awaiting, ...this.folders.flatMap(({ changes }) => changes)]
    return all.find((change) => change?.id === id) ?? undefined
  }

  select(change: Change | null): void {
    this.current = change
    void this.#draw()
  }

  follow(folder: Folder, run: Run): void {
    const known = folder.run?.id === run.id
    // An answer can be older than a notification that overtook it.
    if (known ? folder.run?.end && !run.end : (folder.run?.startedAt ?? '') > run.startedAt) return
    folder.run = run
    void this.#draw()
    if (known) return
    const timeline: Folder['activity'] = (folder.activity = [])
    this.host.call('run/activity', { id: run.id }).then(
      (earlier) => {
        for (const line of earlier) timeline[line.index] = line
        void this.#draw()
      },
      (error: unknown) => this.host.log.appendLine(messageOf(error)),
    )
  }

  #hear([name, params]: Notice): void {
    if (name === 'changed') return void this.refresh()
    if (name === 'message') return tell('info', params.text)
    if (name === 'output') return this.host.log.append(params.text)
    for (const folder of this.folders.filter(({ project }) => project?.folder === params.folder)) {
      if (name === 'jobs') folder.jobs = params.jobs
      if (name === 'run') this.follow(folder, params)
      if (name === 'activity' && folder.run?.id === params.runId)
        folder.activity[params.activity.index] = params.activity
    }
    void this.#draw()
  }

  #forget(): void {
    this.status = this.current = this.problem = null
    this.awaiting = []
    for (const folder of this.folders) Object.assign(folder, new Folder(folder.uri))
    void this.#draw()
  }

  async #read(): Promise<void> {
    const { host } = this
    if (!host.wanted) return this.#draw()
    try {
      const status = await host.call('status', {})
      if (status.actor)
        await Promise.all([this.#readGate(), ...this.folders.map((one) => this.#readFolder(one))])
      else this.#forget()
      this.status = status
      this.problem = null
    } catch (error) {
      this.problem = error instanceof HostFailure ? null : messageOf(error)
    }
    void this.#draw()
  }

  async #readGate(): Promise<void> {
    const { host, current } = this
    const [awaiting, now] = await Promise.all([
      host.call('change/awaiting', {}),
      current && host.call('change/show', { id: current.id }).catch(() => null),
    ])
    this.awaiting = awaiting
    if (this.current === current) this.current = now
  }

  async #readFolder(folder: Folder): Promise<void> {
    const { host } = this
    try {
      folder.project ??= await host.call('project/open', folder.param)
      const { run: runBefore } = folder
      const [changes, findings, run, work] = await Promise.all([
        host.call('change/list', folder.param),
        host.call('finding/list', folder.param),
        host.call('run/latest', folder.param),
        this.#readWork(folder),
      ])
      Object.assign(folder, { changes, findings, work, problem: null })
      // A notification that came meanwhile is newer than the answer.
      if (run && folder.run === runBefore) this.follow(folder, run)
      const { jobs: jobsBefore } = folder
      const jobs = await host.call('job/list', folder.param)
      if (folder.jobs === jobsBefore) folder.jobs = jobs
    } catch (error) {
      if (error instanceof HostFailure) throw error
      folder.problem = messageOf(error)
    }
  }

  async #readWork(folder: Folder): Promise<Folder['work']> {
    const change = await this.host.call('work/latest', folder.param)
    if (!change) return null
    const marks = await this.host.call('change/marks', { id: change.id })
    const outdated = !(await this.host.call('work/matches', { ...folder.param, id: change.id }))
    return { change, marks, outdated }
  }
}
