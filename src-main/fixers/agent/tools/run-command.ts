import { z } from 'zod'
import { limits } from '../../../core/limits.ts'
import type { RefusedEdit } from '../../../core/ports.ts'
import type { FileEdit } from '../../../core/revision.ts'
import { count, firstFew } from '../../../core/words.ts'
import { runAndCapture } from '../editing/capture.ts'
import { MOST_OUTPUT_TOKENS, shortenPaths } from '../failures.ts'
import { clip } from '../tokens.ts'
import type { ToolContext } from '../tool-context.ts'
import { defineTool, lineNumber, Mistake } from './tool.ts'

const MOST_REFUSALS = 5

function describeWritten(written: FileEdit[]): string[] {
  const byKind = Map.groupBy(written, ({ base, next }) => (!base ? 'created' : next ? 'changed' : 'deleted'))
  const lines = [...byKind].map(
    ([kind, edits]) =>
      `It ${kind} ${firstFew(
        edits.map(({ path }) => path),
        8,
      )}.`,
  )
  const isScratch = byKind.has('created') && !byKind.has('deleted')
  return isScratch
    ? [...lines, 'New files become part of your change, so delete any that is scratch.']
    : lines
}

/** Tells the model, and the timeline. */
export function reportRefused({ editSession }: ToolContext, refused: RefusedEdit[]): string[] {
  for (const { path, reason } of refused)
    editSession.note({
      kind: 'tool',
      outcome: 'refused',
      text: `The edit to ${path} was undone`,
      detail: reason,
    })
  const rest = refused.length - MOST_REFUSALS
  return [
    ...refused.slice(0, MOST_REFUSALS).map(({ reason }) => `Undone: ${reason}`),
    ...(rest > 0 ? [`Undone too: ${count(rest, 'more file')}.`] : []),
  ]
}

const GIT_IS_A_TOOL = 'git does not work in a command. Call the git tool; to move a file, use mv.'

function hintFor(output: string, exitCode: number | null): string | null {
  if (/not a git repository/.test(output)) return GIT_IS_A_TOOL
  if (exitCode === 0) return null
  const isOffline = /name resolution|EAI_AGAIN|ENOTFOUND|resolve host|Network is unreachable/i.test(output)
  return isOffline ? 'There is no network, so nothing can be installed. Use what is here.' : null
}

export const runCommand = defineTool(
  'run_command',
  "Run a shell command in the project's folder, offline. stdin: a scratch script for it, as for python or node.",
  z.object({
    command: z.string().trim().min(1),
    stdin: z.string().optional(),
    seconds: lineNumber.optional(),
  }),
  async ({ command, stdin, seconds: asked }, context, room) => {
    if (/^git\s/.test(command)) throw new Mistake('git is a tool of its own', GIT_IS_A_TOOL)
    if (command.includes('\0'))
      throw new Mistake('a NUL character', 'Take the NUL character out of the command.')
    const seconds = Math.min(asked || limits.commandSeconds, limits.mostCommandSeconds)
    const { exitCode, problem, output, written, refused } = await runAndCapture(context, {
      command,
      stdin,
      seconds,
    })
    const printed = shortenPaths(await context.masker.mask(output), context.editSession).trimEnd()
    const lines = [
      clip(printed, Math.min(room - 100, MOST_OUTPUT_TOKENS)) || '[No output.]',
      problem ?? (exitCode !== 0 && `Exit code ${exitCode}.`),
      hintFor(printed, exitCode),
      ...describeWritten(written),
      ...reportRefused(context, refused),
    ]
    const detail = [
      problem ?? `exit code ${exitCode}`,
      written.length > 0 && `${count(written.length, 'file')} written`,
      refused.length > 0 && `${refused.length} undone`,
    ]
    return { text: lines.filter(Boolean).join('\n'), detail: detail.filter(Boolean).join(', ') }
  },
)
