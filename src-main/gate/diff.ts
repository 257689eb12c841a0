import { z } from 'zod'
import { may } from '../core/approvals/roles.ts'
import { sameBytes, textOf } from '../core/bytes.ts'
import type { FileDiff } from '../core/change.ts'
import { foldRenames } from '../core/edits/line-diff.ts'
import type { FileEdit, Revision } from '../core/revision.ts'
import { maskEdits, newMasker } from '../secrets/masking.ts'
import { type Context, gateUseCase } from '../use-case/use-case.ts'
import { findChange } from './find-change.ts'
import { changeId } from './inputs.ts'
import { recordReveal } from './masking.ts'
import { revisionNumber, numberedRevision } from './read.ts'
import { summariseEdits } from './summarise.ts'

const SHOWN_BYTES = 5 * 1024 * 1024

const isOversized = ({ base, next }: FileEdit) => Math.max(base?.length ?? 0, next?.length ?? 0) > SHOWN_BYTES

/** What will not be shown need not be searched for secrets. */
const withoutOversized = (edit: FileEdit): FileEdit =>
  isOversized(edit)
    ? { ...edit, base: edit.base && new Uint8Array(), next: edit.next && new Uint8Array() }
    : edit

/** From the files as one revision leaves them to the files as another does. */
function editsBetween(from: FileEdit[], to: FileEdit[]): FileEdit[] {
  const byPath = (edits: FileEdit[]) => new Map(edits.map((edit) => [edit.path, edit]))
  const [older, newer] = [byPath(from), byPath(to)]
  const left = (edit: FileEdit | undefined, other: FileEdit) =>
    edit ? { bytes: edit.next, mode: edit.mode } : { bytes: other.base, mode: other.baseMode }
  return [...new Map([...older, ...newer])]
    .map(([path, either]) => {
      const [before, after] = [left(older.get(path), either), left(newer.get(path), either)]
      return { path, base: before.bytes, baseMode: before.mode, next: after.bytes, mode: after.mode }
    })
    .filter(
      ({ base, next, baseMode, mode }) => !sameBytes(base, next) || (next !== null && baseMode !== mode),
    )
}

/** The counts and hunks are those of the real `edits`. `shown` are the same edits, as this reader may see them. */
async function fileDiffs(edits: FileEdit[], shown: FileEdit[]): Promise<FileDiff[]> {
  const shownAt = new Map(shown.map((edit) => [edit.path, edit]))
  return (await summariseEdits(edits)).map(({ summary, hunks }, index) => {
    const real = edits[index]!
    const { base, next } = shownAt.get(real.path) ?? { base: null, next: null }
    const hidden = summary.binary ? 'binary' : isOversized(real) ? 'oversized' : null
    const text = (bytes: Uint8Array | null) => (bytes && !hidden ? textOf(bytes) : null)
    const masked = !hidden && !(sameBytes(base, real.base) && sameBytes(next, real.next))
    return { ...summary, before: text(base), after: text(next), hidden, hunks, masked }
  })
}

const input = z.object({
  id: changeId,
  revision: revisionNumber.optional(),
  against: revisionNumber.optional(),
})

async function readDiff(
  { id, revision, against }: z.output<typeof input>,
  context: Context,
  reveal: boolean,
) {
  const { store, actor } = context
  const change = await findChange(store.db, id, actor)
  const newer = await numberedRevision(store.db, change, revision)
  const older = against === undefined ? null : await numberedRevision(store.db, change, against)
  const compare = (to: FileEdit[], from: FileEdit[] | null) =>
    from ? editsBetween(from, to) : foldRenames(to)
  const edits = compare(newer.edits, older && older.edits)
  if (reveal) return { change, newer, files: await fileDiffs(edits, edits) }
  const masker = await newMasker(context.home)
  const ignored = [newer, older].flatMap((each) => each?.ignored ?? [])
  const mask = (each: Revision) =>
    maskEdits(masker, { ...each, ignored, edits: each.edits.map(withoutOversized) }, !may(actor.role, 'read'))
  const shown = compare(await mask(newer), older && (await mask(older)))
  return { change, newer, files: await fileDiffs(edits, shown) }
}

export const showDiff = gateUseCase({
  summary: "Show a revision's diff, against the project or against another revision. Secrets are masked.",
  attempt: "show a change's diff",
  needs: 'read_own',
  input,
  handler: async (request, context) => (await readDiff(request, context, false)).files,
})

export const revealDiff = gateUseCase({
  summary: "Show a revision's diff and commands with their secrets, and log that.",
  attempt: "reveal a change's secrets",
  needs: 'reveal',
  input,
  async handler(request, context) {
    const { change, newer, files } = await readDiff(request, context, true)
    await recordReveal(context, change, request.revision)
    return { files, commands: newer.commands }
  },
})
