import type { Change, ChangeAction } from '../contract.ts'
import { activeSide, sideAt } from '../editor/revision-uri.ts'
import { pick, tell } from '../messages.ts'
import { shownChange } from '../views/decision.ts'
import { type Parts, subjectOf } from './parts.ts'

type Revision = Pick<Change, 'id' | 'digest'>

async function pickChange({ host, state }: Parts, action?: ChangeAction): Promise<Change | undefined> {
  await state.refresh()
  if (host.failure) throw host.failure
  const all = [...state.awaiting, ...state.folders.flatMap(({ changes }) => changes)]
  const offered = all.filter(
    (change, index) =>
      all.findIndex(({ id }) => id === change.id) === index && !(action && change.refusals[action]),
  )
  if (offered.length === 0)
    return tell('info', state.problem ?? 'There is no change that this can be done to.')
  return pick(
    'Which change?',
    offered.map((value) => ({ label: value.title, description: value.standing, value })),
  )
}

/** The revision that the user is looking at: in the tab that the command came from, or the one that they opened last. */
export async function revisionInView(
  parts: Parts,
  from: unknown,
  action?: ChangeAction,
): Promise<Revision | undefined> {
  const opened = ({ id, digest }: Change) => ({ id, digest: parts.diffs.seen.get(id) ?? digest })
  const inRow = subjectOf(from).change
  const given = inRow ? opened(inRow) : sideAt(from)
  if (given) return given
  const inTab = activeSide()
  const shown = shownChange(parts.state)
  if (inTab && shown && inTab.id !== shown.id)
    return pick<Revision>('Which change?', [
      {
        label: 'The one in the editor',
        description: parts.state.changeWithId(inTab.id)?.title,
        value: inTab,
      },
      { label: 'The one in the side bar', description: shown.title, value: opened(shown) },
    ])
  if (inTab) return inTab
  const change = shown ?? (await pickChange(parts, action))
  return change && opened(change)
}

/** From the palette, nothing on the screen need say which change is meant. */
export const isInSight = ({ id }: Change, from: unknown) =>
  [subjectOf(from).change?.id, sideAt(from)?.id, activeSide()?.id].includes(id)

/** The change to act on, unless it has moved on from what the user saw, or the host would refuse. */
export async function changeFor(
  parts: Parts,
  from: unknown,
  action: ChangeAction,
): Promise<Change | undefined> {
  const seen = await revisionInView(parts, from, action)
  if (!seen) return undefined
  const change = await parts.host.call('change/show', { id: seen.id })
  if (change.digest !== seen.digest) return tellMovedOn(parts, change)
  const refusal = change.refusals[action]
  return refusal ? tell('warning', refusal) : change
}

export function tellMovedOn({ diffs }: Parts, change: Change): undefined {
  tell('warning', `"${change.title}" has a new revision since you opened it, so nothing was done.`, {
    'Show the Latest': () => diffs.open(change),
  })
}
