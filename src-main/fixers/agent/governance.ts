import { holdsCredentials } from '../../core/credential-files.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Question } from './api.ts'
import type { Message } from './model-client/messages.ts'
import type { ModelSession } from './model-session.ts'
import { governancePrompt, sections } from './prompts.ts'
import { clip } from './tokens.ts'

const EARLIER_MESSAGES = 12

function recordOf({ change, policy }: Question): string {
  const { title, status, stale, proof, decision, evidence, approvals, requirements, refusals, commands } =
    change
  const { pathRules, ...thresholds } = policy
  return JSON.stringify({
    title,
    status,
    stale,
    decision,
    stillNeeded: requirements.filter(({ met }) => !met),
    proof: {
      proof,
      reasons: evidence?.verdict.reasons,
      before: evidence?.verdict.before,
      after: evidence?.verdict.after,
    },
    thresholds,
    approvals: approvals.map(({ actor, role }) => ({ actor, role })),
    whyTheAskerMayNot: refusals,
    files: change.files.map(({ path, kind, added, removed }) => `${path}: ${kind}, +${added} -${removed}`),
    commands,
    author: change.author,
    requester: change.requester,
    pathRules: pathRules.map(({ glob, effect }) => `${effect} ${glob}`),
  })
}

/** The model gets no tool, so it can only explain. */
export async function answerQuestion(modelSession: ModelSession, asked: Question): Promise<string> {
  const { masker } = modelSession.options
  const model = await modelSession.model()
  const paths = asked.change.files.map(({ path }) => path)
  // In a diff, a line of an env file no longer looks like one, and so might not be masked.
  const diff = paths.some(holdsCredentials)
    ? ''
    : clip(await masker.mask(asked.diff), Math.min(model.room() * 0.25, 8000))
  const record = `<record>\n${clip(await masker.mask(recordOf(asked)), model.room() * 0.5)}\n</record>`
  const earlier = asked.history
    .slice(-EARLIER_MESSAGES)
    .map(({ role, text }): Message =>
      role === 'user' ? { role, content: text } : { role, content: text, calls: [] },
    )
  const { text } = await model.complete({
    messages: [
      { role: 'system', content: sections(governancePrompt, record) },
      ...earlier,
      {
        role: 'user',
        content: sections(diff && `<diff>\n${diff}\n</diff>`, asked.question),
        short: asked.question,
        files: diff ? paths : [],
      },
    ],
  })
  if (text) return text
  throw new Refusal(
    'unavailable',
    `${model.name} gave an empty answer. Ask again, or choose another model in Settings.`,
  )
}
