import { z } from 'zod'
import { bytesOf } from '../../../core/bytes.ts'
import { unifiedDiff } from '../../../core/edits/unified-diff.ts'
import type { CommittedFile } from '../../../core/ports.ts'
import { Refusal } from '../../../core/refusal.ts'
import { REGULAR_FILE } from '../../../core/revision.ts'
import { count, firstFew } from '../../../core/words.ts'
import { shortLine } from '../excerpt.ts'
import { splitLines } from '../project-view.ts'
import { clip, thoseThatFit, tokensIn } from '../tokens.ts'
import type { ToolContext } from '../tool-context.ts'
import { defineTool, lineNumber, Mistake, noSuchFile, type ToolResult } from './tool.ts'

const MOST_TOKENS = 4000
const LINES_AROUND = 10

/** Both sides are masked whole and then compared, since a line of a diff may no longer look like a secret. */
async function diffOf({ view }: ToolContext, { path, read }: CommittedFile): Promise<string> {
  const masked = async (bytes: Uint8Array | null) => bytes && bytesOf((await view.show(path, bytes)).text)
  try {
    const { base, next } = await read()
    const modes = { baseMode: REGULAR_FILE, mode: REGULAR_FILE }
    const diff = unifiedDiff([{ path, base: await masked(base), next: await masked(next), ...modes }])
    return diff.replace(/^diff --git .*\n/, '').trimEnd()
  } catch (error) {
    if (error instanceof Refusal) return `[${error.message}]`
    throw error
  }
}

async function diffs(
  context: ToolContext,
  all: CommittedFile[],
  within: string,
  room: number,
): Promise<ToolResult> {
  const files = all.filter(({ path }) => !within || `${path}/`.startsWith(`${within}/`))
  const parts: string[] = []
  let left = room
  for (const file of files) {
    if (left < 100) break
    parts.push(clip(await diffOf(context, file), left))
    left -= tokensIn(parts.at(-1)!)
  }
  const paths = files.map(({ path }) => path)
  const rest = paths.slice(parts.length)
  const more = rest.length > 0 ? [`[Give path for the others: ${firstFew(rest, 10)}]`] : []
  const text = [...parts, ...more].join('\n') || 'No file has changed.'
  return { text, detail: count(files.length, 'file'), files: paths.slice(0, parts.length) }
}

async function blame(context: ToolContext, path: string, line: number, room: number): Promise<ToolResult> {
  if (!path) throw new Mistake('no path', 'blame needs path and line.')
  const { workspace } = context.editSession
  const bytes = await workspace.read(path)
  if (!bytes) throw await noSuchFile(context, path)
  const lines = splitLines((await context.view.show(path, bytes)).text)
  if (line > lines.length) throw new Mistake('no such lines', `${path} has lines 1 to ${lines.length}.`)
  const commits = await workspace.history.blame(path, bytes)
  const first = Math.max(line - LINES_AROUND, 1)
  const rows = lines.slice(first - 1, line ? line + LINES_AROUND : undefined).map((text, index) => {
    const at = first - 1 + index
    const heading =
      index === 0 || commits[at] !== commits[at - 1] ? `[${commits[at] ?? 'not committed'}]\n` : ''
    return `${heading}${at + 1}| ${shortLine(text)}`
  })
  const shown = thoseThatFit(rows, line ? room : room / 4)
  const more = shown.length < rows.length ? '\n[Give line for another part.]' : ''
  return { text: shown.join('\n') + more, detail: `blame, ${count(shown.length, 'line')}`, files: [path] }
}

export const git = defineTool(
  'git',
  'diff: your edits. log: recent commits. blame: around a line. show: a commit.',
  z.object({
    command: z.enum(['diff', 'log', 'blame', 'show']),
    path: z.string().optional(),
    line: lineNumber.optional(),
    commit: z.string().optional(),
  }),
  async ({ command, path: given = '', line = 0, commit }, context, share) => {
    const { editSession, masker } = context
    const { history } = editSession.workspace
    const path = await editSession.workspace.resolve(given)
    const room = Math.min(share, MOST_TOKENS)
    if (command === 'blame') return blame(context, path, line, room)
    if (command === 'log') {
      const lines = await history.log(path || undefined)
      const text = clip(await masker.mask(lines.join('\n')), room) || 'No commit has changed it.'
      return { text, detail: `log, ${count(lines.length, 'commit')}` }
    }
    if (command === 'diff' && !commit) {
      const open = (await editSession.openEdits()).map((edit) => ({
        path: edit.path,
        read: async () => edit,
      }))
      return diffs(context, open, path, room)
    }
    const { description, files } = await history.show(commit || 'HEAD')
    const changes = await diffs(context, files, path, room * 0.8)
    return { ...changes, text: `${clip(await masker.mask(description), room * 0.2)}\n${changes.text}` }
  },
)
