import { sameBytes } from '../../core/bytes.ts'
import { byteString, hasCrlf, withLineEnds } from '../../core/edits/byte-lines.ts'
import { Refusal } from '../../core/refusal.ts'
import { type FileEdit, isExecutable } from '../../core/revision.ts'
import { ABSENT, type Side } from '../git-checkout.ts'
import { absent, contentsOf } from '../git-trees.ts'
import type { UserGit } from '../user-git.ts'

export interface Repository {
  top: string
  /** The project's folder in it: empty, or a path that ends in a slash. */
  prefix: string
  git: UserGit
}

/** An edit's two sides as `git add` would store them. */
export interface StoredSides {
  edit: FileEdit
  path: string
  base: Side
  next: Side
  /** By more than its line ends. */
  converted: boolean
}

const gitMode = (executable: boolean): string => (executable ? '100755' : '100644')

export const writeBlob = ({ git }: Repository, bytes: Uint8Array): Promise<string> =>
  git(['hash-object', '-w', '--no-filters', '--stdin'], { input: bytes })

/** Whether git would check this blob out as exactly `bytes`. */
async function checksOutAs({ git }: Repository, { path, blob }: Side, bytes: Uint8Array): Promise<boolean> {
  const checkedOut = await git(['cat-file', '--filters', `--path=${path}`, blob], { encoding: 'latin1' })
  // The id that replaces this keyword is the blob's own, so it changes with every edit.
  const comparable = (text: string) => text.replace(/\$Id:[^$\n]*\$/g, '$Id$').replaceAll('\r\n', '\n')
  return comparable(checkedOut) === comparable(byteString(bytes))
}

/** Runs the user's clean filters, and refuses where one would change what was proved. */
export async function storedSides(
  repository: Repository,
  edit: FileEdit,
  inHead: Side,
): Promise<StoredSides> {
  const { top, git } = repository
  const { path } = inHead
  async function cleaned(bytes: Uint8Array | null, mode: number): Promise<Side> {
    if (!bytes) return absent(path)
    const blob = await git(['hash-object', '-w', `--path=${path}`, '--stdin'], { input: bytes })
    return { path, mode: gitMode(isExecutable(mode)), blob }
  }
  const [base, next] = await Promise.all([cleaned(edit.base, edit.baseMode), cleaned(edit.next, edit.mode)])
  const [last, bytes] = edit.next ? [next, edit.next] : [base, edit.base!]
  const content = await contentsOf(top, [last, inHead])
  const stored = content(last)
  const converted = !sameBytes(stored, bytes) && !sameBytes(stored, withLineEnds(bytes, '\n'))
  if (converted && next.mode !== ABSENT && !(await checksOutAs(repository, next, bytes)))
    throw new Refusal(
      'conflict',
      `A git filter changes ${path} as it is stored, so the commit would not hold what was proved. Give the file the form that the filter leaves, and prove it again.`,
    )
  if (converted || !hasCrlf(content(inHead))) return { edit, path, base, next, converted }
  // `git add` leaves the line ends of a file that git already holds with CRLF.
  const asItIs = async (side: Side, raw: Uint8Array | null) =>
    raw ? { ...side, blob: await writeBlob(repository, raw) } : side
  return { edit, path, base: await asItIs(base, edit.base), next: await asItIs(next, edit.next), converted }
}
