import { posix } from 'node:path'
import { ThemeIcon, Uri } from 'vscode'
import type { Change, ChangeAction, Job } from '../contract.ts'
import { REVISION_SCHEME } from '../editor/revision-uri.ts'
import type { Folder } from '../folder.ts'
import type { State } from '../state.ts'
import { paragraphs } from '../text.ts'
import { iconOf, type Node } from './tree.ts'

/** What the actor may do to it. A change that needs no approval may get one, but is not `awaited`. */
export const offersFor = ({ id, refusals }: Change, { awaiting }: State): string[] => [
  'change',
  ...(Object.keys(refusals) as ChangeAction[]).filter((action) => refusals[action] === null),
  ...(awaiting.some((change) => change.id === id) ? ['awaited'] : []),
]

const closedIcons: Partial<Record<Change['status'], string>> = {
  applied: 'check',
  undone: 'discard',
  rejected: 'close',
  skipped: 'circle-slash',
}

function changeNode(state: State, change: Change, folder?: Folder): Node {
  const { verdict, risk, standing, stale } = change
  const place = folder ? [] : [change.projectName, `by ${change.requester}`]
  const facts = change.open ? [stale ? 'Stale' : verdict.headline, risk.label] : [standing]
  const files = change.files.map(({ path, kind, renamedFrom, added, removed }) => ({
    key: path,
    label: posix.basename(path),
    description: `+${added} −${removed}  ${kind === 'modified' ? '' : `${kind} `}${path}`,
    tooltip: renamedFrom ? `${renamedFrom} → ${path}` : path,
    file: Uri.from({ scheme: REVISION_SCHEME, path: `/${path}` }),
    command: 'openChange',
    change,
    folder,
    path,
  }))
  const tone = stale || verdict.tone === 'bad' ? 'bad' : risk.tone
  return {
    key: change.id,
    label: change.title,
    description: [...facts, ...place].filter(Boolean).join(' · '),
    tooltip: paragraphs(
      change.title,
      change.reason,
      `${verdict.headline}. ${risk.label}: ${standing}.`,
      stale,
    ),
    icon: change.open ? iconOf(tone) : new ThemeIcon(closedIcons[change.status] ?? 'history'),
    command: 'openChange',
    offers: offersFor(change, state),
    children: files,
    change,
    folder,
  }
}

/** Without its progress, which would draw the rows again under the user's pointer. */
const jobNode = (job: Job): Node => ({
  key: job.id,
  label: job.title,
  icon: new ThemeIcon('loading~spin'),
  offers: ['job'],
  job,
})

function nodesOf(state: State, folder: Folder): Node[] {
  const { problem, jobs, changes } = folder
  const history = changes.filter(({ open }) => !open).map((change) => changeNode(state, change, folder))
  return [
    ...(problem ? [{ label: problem, icon: iconOf('bad') }] : []),
    // Oldest first, and jobs after them, so that what comes and goes moves no change under the pointer.
    ...changes
      .filter(({ open }) => open)
      .toReversed()
      .map((change) => changeNode(state, change, folder)),
    ...jobs.map(jobNode),
    ...(history.length > 0 ? [{ label: 'History', icon: new ThemeIcon('history'), children: history }] : []),
  ]
}

export function changeNodes(state: State): Node[] {
  const { folders, status } = state
  if (!status?.actor) return []
  if (folders.length === 1) return nodesOf(state, folders[0]!)
  return folders.map((folder) => ({
    key: folder.uri.fsPath,
    label: folder.name,
    tooltip: folder.uri.fsPath,
    icon: new ThemeIcon('root-folder'),
    offers: ['folder'],
    children: nodesOf(state, folder),
    expanded: true,
    folder,
  }))
}

export const approvalNodes = (state: State): Node[] =>
  state.awaiting.toReversed().map((change) => changeNode(state, change))
