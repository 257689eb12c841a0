import { linesOf, withLf } from '../../core/edits/byte-lines.ts'
import { Refusal } from '../../core/refusal.ts'
import { isExecutable } from '../../core/revision.ts'
import { refuseLinkOrSubmodule } from '../edit-rules.ts'
import type { Mail } from './mail.ts'
import { pathInGitLine, pathsInPlainDiff, readFileLine, unquote } from './names.ts'
import { omissionIn } from './omissions.ts'

export interface PatchHunk {
  oldStart: number
  /** Each starts with its sign, and ends as the line does in the file. */
  lines: string[]
}

export interface FilePatch {
  kind: 'modify' | 'create' | 'delete' | 'rename' | 'copy'
  /** What the file's path may be, the likeliest first. */
  paths: string[]
  /** For a rename or a copy. */
  source: string | null
  /** null when the patch leaves the mode alone. */
  executable: boolean | null
  hunks: PatchHunk[]
  /** The lines of git's encoding of a binary file. */
  binary: string[] | null
  /** The ids, often shortened, that git gave the content before and after. */
  blobs: { old: string; new: string } | null
}

export interface Diff {
  files: FilePatch[]
  /** The first line that is neither part of a diff nor of a commit's message. */
  otherText: number | null
}

const GIT_HEADER =
  /^((?:old|new|new file|deleted file) mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) (.*)$/
const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/

const EMPTY_BLOBS = [
  'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391',
  '473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813',
]
const isNothing = (id: string) => /^0+$/.test(id) || EMPTY_BLOBS.some((empty) => empty.startsWith(id))

/** What version control, or a message that quotes a diff, puts between two files' diffs. */
const BETWEEN_FILES = /^(\s*$|```|~~~|-- ?$|diff |Index: |={4}|commit |[0-9a-f]{7,} )/

/** At most this many blank context lines are taken to have been trimmed from the end of a patch. */
const TRIMMED_CONTEXT = 3

class Parser {
  readonly #lines: string[]
  readonly #firstLine: number
  readonly #hasMessage: boolean
  #at = 0

  constructor({ body, firstLine, title }: Mail) {
    const lines = linesOf(body)
    // When even its own headers end in CRLF, the whole patch was converted on its way here.
    const converted = lines.find((line) => /^(diff |\+\+\+ )/.test(line))?.endsWith('\r\n')
    const ended = lines.map((line) => (line.endsWith('\n') ? line : `${line}\n`))
    this.#lines = converted ? ended.map(withLf) : ended
    this.#firstLine = firstLine
    this.#hasMessage = title !== null
  }

  diff(): Diff {
    const diff: Diff = { files: [], otherText: null }
    let interruption: Refusal | null = null
    let fileEnd = -1
    while (this.#at < this.#lines.length) {
      const byGit = this.#peek().startsWith('diff --git ')
      if (byGit || this.#atFileLines()) {
        if (interruption) throw interruption
        diff.files.push(byGit ? this.#gitFile() : this.#plainFile())
        fileEnd = this.#at
        continue
      }
      this.#refuseUnsupported()
      if (!BETWEEN_FILES.test(this.#peek())) {
        if (!this.#hasMessage) diff.otherText ??= this.#firstLine + this.#at
        if (this.#at === fileEnd && this.#peek(-1).trim() !== '')
          interruption = this.#refuse(
            `"${this.#peek().slice(0, 80)}" is no part of a diff, and may stand for a file's change. Make the patch with git diff --no-ext-diff`,
          )
      }
      this.#at++
    }
    return diff
  }

  #peek(ahead = 0): string {
    return this.#lines[this.#at + ahead]?.replace(/\r?\n$/, '') ?? ''
  }

  #take(): string {
    this.#refuseColour()
    this.#at++
    return this.#peek(-1)
  }

  #refuse(problem: string): Refusal {
    return new Refusal('invalid', `Line ${this.#firstLine + this.#at} of the patch: ${problem}.`)
  }

  #refuseColour(): void {
    if (this.#peek().includes('\x1b[')) this.#refuseUnsupported()
  }

  #refuseUnsupported(): void {
    const omission = omissionIn(this.#peek())
    if (omission) throw this.#refuse(omission)
  }

  #atFileLines(): boolean {
    return this.#peek().startsWith('--- ') && this.#peek(1).startsWith('+++ ')
  }

  #plainFile(): FilePatch {
    const [before, after] = [readFileLine(this.#take().slice(4)), readFileLine(this.#take().slice(4))]
    if (before.name === null && after.name === null)
      throw this.#refuse('no file is named. Make the patch again with git diff')
    const hunks = this.#hunks()
    const hasOnly = (sign: string) => hunks.every(({ lines }) => lines.every((line) => line.startsWith(sign)))
    const created = before.name === null || (before.atEpoch && !after.atEpoch && hasOnly('+'))
    const deleted = after.name === null || (after.atEpoch && !before.atEpoch && hasOnly('-'))
    const kind = created ? 'create' : deleted ? 'delete' : 'modify'
    return {
      kind,
      paths: pathsInPlainDiff(before.name, after.name),
      source: null,
      executable: null,
      hunks,
      binary: null,
      blobs: null,
    }
  }

  #gitFile(): FilePatch {
    const named = pathInGitLine(this.#take().slice('diff --git '.length))
    const headers = new Map<string, string>()
    while (GIT_HEADER.test(this.#peek())) {
      const [, name, value] = GIT_HEADER.exec(this.#take())!
      headers.set(name!, value!.replace(/ +$/, ''))
    }
    const plain = this.#atFileLines() ? this.#plainFile() : null
    const moved = (['rename', 'copy'] as const).find(
      (kind) => headers.has(`${kind} from`) && headers.has(`${kind} to`),
    )
    const path = moved ? unquote(headers.get(`${moved} to`)!) : named
    if (path === null)
      throw this.#refuse(
        'the file above has two names and no rename lines. Make the patch again with git diff',
      )
    const [, old, now, indexMode] = /^(\w+)\.\.(\w+)(?: (\d+))?/.exec(headers.get('index') ?? '') ?? []
    const blobs = old && now ? { old, new: now } : null
    const newMode = headers.get('new mode') ?? headers.get('new file mode')
    for (const mode of [indexMode, newMode, headers.get('old mode'), headers.get('deleted file mode')]) {
      refuseLinkOrSubmodule(path, mode ?? '')
    }
    const stated = headers.has('new file mode')
      ? 'create'
      : headers.has('deleted file mode')
        ? 'delete'
        : null
    const binary = this.#peek() === 'GIT binary patch' ? this.#binaryLines() : null
    const promisesContent = blobs !== null && !(isNothing(blobs.old) && isNothing(blobs.new))
    if (!plain && !binary && (promisesContent || headers.size === 0)) {
      this.#refuseUnsupported()
      throw this.#refuse(`the lines of ${path} are missing. Send the whole patch`)
    }
    return {
      kind: moved ?? stated ?? plain?.kind ?? 'modify',
      paths: [path],
      source: moved ? unquote(headers.get(`${moved} from`)!) : null,
      executable: newMode === undefined ? null : isExecutable(parseInt(newMode, 8)),
      hunks: plain?.hunks ?? [],
      binary,
      blobs,
    }
  }

  #binaryLines(): string[] {
    const block = () => {
      const lines: string[] = []
      for (this.#at++; this.#peek() !== '';) lines.push(this.#take())
      return lines
    }
    const forward = block()
    // The second block undoes the first.
    if (/^(literal|delta) \d+$/.test(this.#peek(1))) block()
    return forward
  }

  #hunks(): PatchHunk[] {
    const hunks: PatchHunk[] = []
    do {
      hunks.push(this.#hunk())
      while (this.#at < this.#lines.length && this.#peek().trim() === '') this.#at++
    } while (this.#peek().startsWith('@@'))
    const atSignature = /^--+ ?$/.test(this.#peek())
    // Context may follow too: what matters is a changed line that no hunk counts.
    let ahead = 0
    while (this.#peek(ahead).startsWith(' ')) ahead++
    if (/^[+-]/.test(this.#peek(ahead)) && !atSignature && !this.#atFileLines()) throw this.#miscounted()
    return hunks
  }

  #miscounted(): Refusal {
    return this.#refuse(
      'the hunk does not have the number of lines that its @@ line states. Make the patch again with git diff',
    )
  }

  #hunk(): PatchHunk {
    const header = HUNK_HEADER.exec(this.#peek())
    if (!header)
      throw this.#refuse(
        'a line such as "@@ -1,3 +1,4 @@" should be here. Make the patch again with git diff',
      )
    this.#at++
    let [oldLeft, newLeft] = [Number(header[2] ?? 1), Number(header[3] ?? 1)]
    const lines: string[] = []
    while (oldLeft > 0 || newLeft > 0) {
      const trimmed =
        oldLeft === newLeft && oldLeft <= TRIMMED_CONTEXT && lines.some((line) => line[0] !== ' ')
      if (this.#at >= this.#lines.length && !trimmed)
        throw this.#refuse('it ends in the middle of a hunk. Send the whole patch')
      // Editors strip the space from a blank context line.
      const line = this.#peek() === '' ? ` ${this.#lines[this.#at] ?? '\n'}` : this.#lines[this.#at]!
      if (line[0] !== '+') oldLeft--
      if (line[0] !== '-') newLeft--
      if (!/^[ +-]/.test(line) || oldLeft < 0 || newLeft < 0) throw this.#miscounted()
      const unended = this.#peek(1).startsWith('\\')
      lines.push(unended ? line.slice(0, -1) : line)
      this.#at += unended ? 2 : 1
    }
    return { oldStart: Number(header[1]), lines }
  }
}

export const parseDiff = (mail: Mail): Diff => new Parser(mail).diff()
