import type { Verdict } from '../../core/evidence.ts'
import type { Trial } from '../../core/ports.ts'
import { feedbackFor } from '../../core/strength.ts'
import type { ContextRef } from '../agent/api.ts'
import { sections } from '../agent/prompts.ts'
import { shortened } from './transcript.ts'

const FAILURES_QUOTED = 3

export interface Assignment {
  request: string
  context: ContextRef[]
  /** The existing tests that the user expects it to change. */
  openedTests: string[]
}

const placeOf = ({ path, startLine, endLine = startLine }: ContextRef) =>
  startLine ? `${path} (lines ${startLine} to ${endLine})` : path

export const openingPrompt = ({ request, context, openedTests }: Assignment, testCommand?: string): string =>
  sections(
    request,
    context.length > 0 && `Start from ${context.map(placeOf).join(', ')}.`,
    openedTests.length > 0 && `You may change the existing tests in ${openedTests.join(', ')}.`,
    `You are in a copy of the project. Leave your work in its files, and do not commit.${testCommand ? ` When you stop, it is checked with "${testCommand}", so add a test for what you change.` : ''}`,
  )

function withoutOpened(verdict: Verdict, opened: readonly string[]): Verdict {
  const asked = verdict.rewrites.filter(({ path }) => path && opened.includes(path)).map(({ test }) => test)
  return { ...verdict, rewritten: verdict.rewritten.filter((test) => !asked.includes(test)) }
}

/** What an agent is told when it stops, or null when the proof asks nothing of it. */
export function proofPrompt(
  { verdict, tests }: Pick<Trial, 'verdict' | 'tests'>,
  openedTests: readonly string[] = [],
): string | null {
  const feedback = feedbackFor(withoutOpened(verdict, openedTests))
  if (!feedback) return null
  const failures = [
    ...(tests?.tests ?? []).filter(({ id }) => verdict.regressed.includes(id)),
    ...(verdict.proof === 'failing' ? (tests?.loadErrors ?? []) : []).map(({ file, message }) => ({
      id: file ?? 'The suite',
      message,
    })),
  ]
  return sections(
    "Countersign ran the project's checks with and without this work, and it is not done yet.",
    feedback,
    ...failures
      .slice(0, FAILURES_QUOTED)
      .map(({ id, message }) => message && `${id} failed with:\n${shortened(message.trim(), 800)}`),
    'If something here should stay as it is, say why and stop.',
  )
}
