// The first message of each kind of conversation in a review.
import type { Finding } from '../../../core/finding.ts'
import { excerpts } from '../excerpt.ts'
import { describeChecks, isFailing } from '../failures.ts'
import { describeFinding } from '../findings.ts'
import type { Message } from '../model-client/messages.ts'
import { guidanceSection, sections } from '../prompts.ts'
import { clip, thoseThatFit } from '../tokens.ts'
import type { ToolContext } from '../tool-context.ts'
import type { Leads } from './leads.ts'

export interface Brief {
  /** What the model is asked to do. */
  request: string
  code: { text: string; files: string[] }
  findings: readonly Finding[]
  withFailures: boolean
  guidance: string | undefined
  clues?: string[] | undefined
}

/** The share of the room that code may take, which leaves some for the failures and for the work itself. */
export const CODE_SHARE = 0.5
const MOST_LEADS = 8
const MOST_EXCERPT_TOKENS = 16_000

export async function codeAround({ view }: ToolContext, leads: Leads, room: number): Promise<Brief['code']> {
  const files = []
  for (const [path, focus] of [...leads].slice(0, MOST_LEADS)) {
    const file = await view.readIfPossible(path)
    if (file) files.push({ ...file, focus })
  }
  return excerpts(files, Math.min(room * CODE_SHARE, MOST_EXCERPT_TOKENS))
}

export async function opening(
  { editSession, masker }: ToolContext,
  brief: Brief,
  room: number,
): Promise<Message> {
  const { request, code, findings, withFailures, guidance } = brief
  const known = thoseThatFit(findings.map(describeFinding), Math.min(room * 0.1, 3000))
  const failing = withFailures && isFailing(editSession.currentTests())
  const clues = withFailures ? (brief.clues ?? []) : []
  const short = sections(
    clues.length > 0 && clip(clues.join('\n\n'), Math.min(room * 0.1, 2000)),
    known.length > 0 && `These problems are reported already:\n${known.join('\n')}`,
    failing && (await describeChecks(null, editSession, masker, Math.min(room * 0.15, 4000))),
    request,
  )
  return {
    role: 'user',
    content: sections(guidanceSection(guidance, room * 0.08), code.text, short),
    short,
    files: code.files,
  }
}
