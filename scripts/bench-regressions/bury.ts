// Rewrites the end of a real history so that one of its commits also makes a fault, which every later one keeps.
import { languageOf } from '../../src-main/languages/tokens.ts'
import { git } from '../bench-replay/copy.ts'
import { type Fault, textAt } from './faults.ts'

/** The files of a commit with the fault in them. null where it lacks the lines, or has them twice. */
export function withFault(copy: string, commit: string, { swaps }: Fault): Map<string, string> | null {
  const files = new Map<string, string>()
  for (const { path, from, to } of swaps) {
    const parts = (files.get(path) ?? textAt(copy, commit, path))?.split(from)
    if (parts?.length !== 2) return null
    files.set(path, parts.join(to))
  }
  return files
}

/** The fault, and a comment at the end of its first line: an edit with which `git revert` conflicts. */
export function commented(fault: Fault): Fault {
  const [first, ...rest] = fault.swaps
  const { path, from, to } = first!
  const [good, bad] = [from.split('\n'), to.split('\n').slice(0, -1)]
  const differing = bad.findIndex((line, at) => line !== good[at])
  const at = differing < 0 ? bad.length - 1 : differing
  const mark = languageOf(path) === 'python' ? '  #' : ' //'
  const lines = bad.with(at, `${bad[at]}${mark} see the changelog`)
  return { ...fault, swaps: [{ path, from, to: `${lines.join('\n')}\n` }, ...rest] }
}

const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`

/** `line` runs from the commit that makes the fault to the tip. From its middle on, the fault is as `later`. */
export function bury(copy: string, line: string[], fault: Fault, later: Fault) {
  const versions = line.map((commit, at) => withFault(copy, commit, at >= line.length / 2 ? later : fault))
  if (!versions.every((files) => files !== null)) return null
  const format = '--format=%T%x00%P%x00%an <%ae> %ad%x00%s'
  const commits = git(copy, ['log', '--no-walk=unsorted', '--date=raw', format, ...line]).split('\n')
  const listing = git(copy, ['ls-tree', '-z', line.at(-1)!, '--', ...versions[0]!.keys()])
  const modes = new Map(
    [...listing.matchAll(/(\d+) \w+ \w+\t([^\0]+)/g)].map(([, mode, path]) => [path, mode]),
  )
  const stream = commits.flatMap((commit, at) => {
    const [tree, parents = '', author, subject = ''] = commit.split('\0')
    const [first, ...merged] = parents.split(' ')
    return [
      `commit refs/buried\nmark :${at + 1}\nauthor ${author}\ncommitter ${author}\n${data(subject)}`,
      `from ${at === 0 ? first : `:${at}`}\n`,
      ...merged.map((parent) => `merge ${parent}\n`),
      `M 040000 ${tree} ""\n`,
      ...[...versions[at]!].map(([path, text]) => `M ${modes.get(path)} inline ${path}\n${data(text)}`),
      `\nget-mark :${at + 1}\n`,
    ]
  })
  const made = git(copy, ['fast-import', '--quiet', '--force'], { input: stream.join('') }).split('\n')
  return { culprit: made[0]!, tip: made.at(-1)! }
}
