import { basename, isAbsolute, relative, sep } from 'node:path'
import { Uri } from 'vscode'
import type { Activity, Change, FileMarks, Finding, Job, Project, Run } from './contract.ts'

/** What the host last said about one folder. */
export class Folder {
  readonly uri: Uri
  project: Project | null = null
  /** Why it could not be read. */
  problem: string | null = null
  changes: Change[] = []
  findings: Finding[] = []
  jobs: Job[] = []
  run: Run | null = null
  /** By index, so it has gaps until the lines from before this window followed the run have come. */
  activity: Activity[] = []
  /** The latest proof of the folder's own work. It is `outdated` once the files on disk are no longer those. */
  work: { change: Change; marks: FileMarks[]; outdated: boolean } | null = null

  constructor(uri: Uri) {
    this.uri = uri
  }

  get name(): string {
    return basename(this.uri.fsPath)
  }

  /** As a request names it. */
  get param(): { folder: string } {
    return { folder: this.uri.fsPath }
  }

  fileAt(path: string): Uri {
    return Uri.joinPath(this.uri, path)
  }

  /** null for what lies outside it. */
  pathOf({ scheme, fsPath }: Uri): string | null {
    const path = relative(this.uri.fsPath, fsPath)
    const parts = path.split(sep)
    return scheme !== 'file' || parts[0] === '..' || isAbsolute(path) ? null : parts.join('/')
  }
}
