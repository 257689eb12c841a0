import type { Change, FileSummary } from './change.ts'
import { pathsOf } from './decisions/facts.ts'
import type { FileEdit } from './revision.ts'
import { firstFew } from './words.ts'

function titleOf(paths: string[], { allAdded = false, allDeleted = false }): string {
  return `${allAdded ? 'Add' : allDeleted ? 'Delete' : 'Edit'} ${firstFew(paths, 2)}`
}

/** The store does not say who made a title, so a generated one is known by being what the files would give. */
function hasGeneratedTitle({ title, files }: Change): boolean {
  const paths = pathsOf({ files })
  // A renamed file's two paths need not be in the order that its edits had.
  const named = title.replace(/^\w+ | and \d+ more$/g, '').split(', ')
  const ordered = new Set([...named.filter((path) => paths.includes(path)), ...paths])
  const allAre = (wanted: FileSummary['kind']) => files.every(({ kind }) => kind === wanted)
  return title === titleOf([...ordered], { allAdded: allAre('added'), allDeleted: allAre('deleted') })
}

/** For edits that come without a title. One that someone gave an earlier revision stays. */
export function titleFor(edits: readonly FileEdit[], revises: Change | null): string {
  if (revises && !hasGeneratedTitle(revises)) return revises.title
  return titleOf(
    edits.map(({ path }) => path),
    {
      allAdded: edits.every(({ base }) => base === null),
      allDeleted: edits.every(({ next }) => next === null),
    },
  )
}
