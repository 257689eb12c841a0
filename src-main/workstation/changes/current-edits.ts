import { isOpen } from '../../core/approvals/change-state.ts'
import { may, whyNot } from '../../core/approvals/roles.ts'
import type { Change } from '../../core/change.ts'
import { stepBetween } from '../../core/edits/edit-stack.ts'
import { Refusal } from '../../core/refusal.ts'
import { checkRevision } from '../../core/revision-rules.ts'
import { decodeRevision, digestOf, type FileEdit, type Revision } from '../../core/revision.ts'
import { type Layer, topOf } from '../../fixers/layers.ts'
import { rebaseEdits } from '../../project/rebase.ts'
import { valuesBehind } from '../../secrets/markers.ts'
import type { WorkstationContext } from '../context.ts'

/** It may come from another computer, so its paths are checked again, and its bytes and commands held to its digest. */
export async function revisionOf(context: WorkstationContext, change: Change): Promise<Revision> {
  const revision = await revisionToRead(context, change)
  if (!revision.masked) return revision
  throw new Refusal('forbidden', `"${change.title}" holds secrets. ${whyNot(context.actor, 'reveal')}`)
}

/** The same for showing it. A team's server masks it for a role that may not see secrets. */
export async function revisionToRead({ gate, actor }: WorkstationContext, change: Change): Promise<Revision> {
  const revision = decodeRevision(await gate('change.revision', { id: change.id, revision: change.revision }))
  checkRevision(revision)
  if (revision.masked && !may(actor.role, 'reveal')) return revision
  const commandsAreShown =
    revision.commands.length === change.commands.length &&
    revision.commands.every((command, index) => valuesBehind(change.commands[index]!, command))
  if (digestOf(revision) === change.digest && commandsAreShown && !revision.masked) return revision
  throw new Refusal(
    'conflict',
    `The stored content of "${change.title}" does not match its digest, so it is not used. Have an Admin verify the store.`,
  )
}

export function refuseBare({ bare }: Change): void {
  if (bare) throw new Refusal('conflict', 'This change is a bare patch. Prove it in its project first.')
}

/** Such a change follows its folder, so nothing else may edit it. */
export function refuseInPlace({ work }: Change): void {
  if (work)
    throw new Refusal('conflict', 'This work was proved in place. Edit it in its folder, and prove it again.')
}

/** The changes, each after those among them that it depends on, and otherwise oldest first. */
export function inOrder(changes: readonly Change[]): Change[] {
  const ordered = new Set<Change>()
  const visit = (change: Change, path: Change[]) => {
    for (const other of changes) {
      if (change.dependsOn.includes(other.id) && !path.includes(other)) visit(other, [...path, other])
    }
    ordered.add(change)
  }
  for (const change of changes.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt)))
    visit(change, [change])
  return [...ordered]
}

/** What a change depends on and the folder does not hold yet, as a stack on the folder as it is now. */
export async function layersUnder(
  context: WorkstationContext,
  change: Change,
  root: string,
): Promise<Layer[]> {
  const needed = await Promise.all(change.dependsOn.map((id) => context.gate('change.show', { id })))
  const layers: Layer[] = []
  for (const other of inOrder(needed.filter(isOpen))) {
    const under = topOf(layers)
    const top = await stackOn(root, under, (await revisionOf(context, other)).edits)
    layers.push({ change: other, under, top })
  }
  return layers
}

/** The stack `under` with these edits merged into it, against the folder as it is now. */
export async function stackOn(
  root: string,
  under: readonly FileEdit[],
  edits: FileEdit[],
): Promise<FileEdit[]> {
  const merged = await rebaseEdits(root, [[...under], edits])
  if ('conflict' in merged)
    throw new Refusal(
      'conflict',
      `${merged.conflict.reason} Make the edits again, on the files as they are now.`,
    )
  if (stepBetween(under, merged.edits).length > 0) return merged.edits
  throw new Refusal('conflict', 'The folder already holds these edits, so there is nothing left to change.')
}

/** The commands as they run. Those of a `Change` are for showing, and have their secrets masked. */
export const commandsOf = async (context: WorkstationContext, change: Change): Promise<string[]> =>
  change.commands.length === 0 ? [] : (await revisionOf(context, change)).commands
