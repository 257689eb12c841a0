import { commands, type ExtensionContext, workspace } from 'vscode'
import { applyCommands } from './commands/apply.ts'
import { modelCommands } from './commands/models.ts'
import type { Command, Parts } from './commands/parts.ts'
import { proveCommands } from './commands/prove.ts'
import { readingCommands } from './commands/reading.ts'
import { runCommands } from './commands/runs.ts'
import { sessionCommands } from './commands/session.ts'
import { taskCommands } from './commands/task.ts'
import { voteCommands } from './commands/votes.ts'
import { Diffs } from './editor/diffs.ts'
import { showFindings } from './editor/findings.ts'
import { showMarks } from './editor/marks.ts'
import { REPORT_SCHEME, Reports } from './editor/reports.ts'
import { REVISION_SCHEME } from './editor/revision-uri.ts'
import { watchFolders } from './editor/watch-folders.ts'
import { Host } from './host/host.ts'
import { reportingErrors } from './messages.ts'
import { State } from './state.ts'
import { showSideBar } from './views/side-bar.ts'
import { showStatusBar } from './views/status-bar.ts'

const all: Record<string, Command> = {
  ...proveCommands,
  ...runCommands,
  ...taskCommands,
  ...readingCommands,
  ...applyCommands,
  ...voteCommands,
  ...modelCommands,
  ...sessionCommands,
}

const needNoHost = ['showLog', 'setTavilyKey', 'chooseProgram', 'restart']

let running: Host | undefined

/** VS Code calls it when one of the commands or views is first used. */
export function activate(context: ExtensionContext): void {
  const host = (running = new Host(context))
  const state = new State(host)
  const parts: Parts = {
    host,
    state,
    diffs: new Diffs(state),
    reports: new Reports(host),
    secrets: context.secrets,
  }
  context.subscriptions.push(
    workspace.registerTextDocumentContentProvider(REVISION_SCHEME, parts.diffs),
    workspace.registerTextDocumentContentProvider(REPORT_SCHEME, parts.reports),
    ...showSideBar(state),
    ...showStatusBar(state),
    ...showMarks(state, parts.diffs),
    ...showFindings(state),
    ...watchFolders(state),
    ...Object.entries(all).map(([name, command]) =>
      commands.registerCommand(`countersign.${name}`, (from?: unknown) => {
        if (!needNoHost.includes(name)) host.start()
        return reportingErrors(() => command(parts, from))
      }),
    ),
  )
}

export const deactivate = () => running?.stop()
