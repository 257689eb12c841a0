import type { Trial } from '../../core/ports.ts'
import { type Conversation, Stuck } from './conversation.ts'
import { isRedOnPurpose, RED_ON_PURPOSE } from './debugging/red-on-purpose.ts'
import { escalate } from './escalate.ts'
import { describeChecks, isFailing } from './failures.ts'
import { describeTextProtocol } from './model-client/text-calls.ts'
import { sections } from './prompts.ts'
import type { ToolContext } from './tool-context.ts'
import { specsOf } from './tools/tool.ts'

/** What the model must do: make the failing tests pass, make some edit, or only reply. None may break a check. */
export type Aim = 'tests' | 'edits' | 'reply'

const FAILED_BEFORE_ESCALATION = 2
const FAILED_BEFORE_GIVING_UP = 4
const MOST_FEEDBACK_TOKENS = 4000

/** Keeps the open edits if they stand on their own. Returns whether it did. */
async function keepIfSound({ drafter }: ToolContext, trial: Trial | null): Promise<boolean> {
  if (!trial || drafter.oneChange || trial.verdict.proof === 'failing') return false
  if (trial.verdict.proof !== 'proven' && isFailing(trial.tests)) return false
  await drafter.keep()
  return true
}

interface Standing {
  /** The trial of the edits that are still open. */
  open: Trial | null
  edited: boolean
  toldBefore: boolean
}

/** What the model is asked to do next, or null when nothing is left. */
async function nextRequest(
  context: ToolContext,
  aim: Aim,
  { open, edited, toldBefore }: Standing,
): Promise<string | null> {
  if (await isRedOnPurpose(context.editSession, open)) return RED_ON_PURPOSE
  if (open?.verdict.proof === 'failing')
    return 'Your open edits make things worse. Correct them, or call discard_edits.'
  const failing = isFailing(open ? open.tests : context.editSession.currentTests())
  if (aim === 'tests') return failing ? 'Find the cause and fix it with edit_file.' : null
  if (!edited)
    return aim === 'edits' && !toldBefore
      ? 'No file has changed. Make the edits with the tools, or say why none is needed.'
      : null
  return failing && open
    ? 'These failed before your edits too. Fix them if your work is meant to; otherwise say that you are done.'
    : null
}

/**
 * Lets the model work, measures what it did whenever it ends its turn, and sends failures back while that
 * helps. Whatever is open at the end stays open. Returns the model's last words.
 */
export async function attemptUntilDone(
  conversation: Conversation,
  context: ToolContext,
  aim: Aim,
): Promise<string> {
  const { editSession, masker, drafter, modelSession } = context
  const initial = await conversation.state()
  let lastTold: string | null = null
  let failures = 0
  for (;;) {
    const keptBefore = drafter.kept
    let words: string
    try {
      words = (await conversation.turn()).text
    } catch (error) {
      if (!(error instanceof Stuck) || !escalate(context, 'is stuck')) throw error
      conversation.say('That is going round in circles. Read the code again and try another way.')
      failures = 0
      continue
    }
    const trial = await drafter.trial()
    // Edits that leave its tests failing have more pressing feedback.
    const advice = aim === 'tests' && trial?.verdict.proof !== 'proven' ? null : await drafter.advice()
    const open = (await keepIfSound(context, trial)) ? null : trial
    const state = await conversation.state()
    const objection = await drafter.objection()
    const request = objection
      ? await masker.mask(objection)
      : await nextRequest(context, aim, {
          open,
          edited: state !== initial,
          toldBefore: lastTold !== null,
        })
    if (request === null && advice) {
      conversation.say(`Countersign ran the checks, and none broke.\n\n${await masker.mask(advice)}`)
      continue
    }
    // The checks take a while, and the requester may have spoken meanwhile.
    if (request === null && modelSession.steering.length > 0) continue
    if (request === null) return words

    const idle = state === lastTold
    if (idle && aim !== 'tests' && open?.verdict.proof !== 'failing') return words
    failures = drafter.kept > keptBefore ? 0 : failures + 1
    if (failures >= FAILED_BEFORE_ESCALATION && escalate(context, 'did not get the checks to pass'))
      failures = 0
    else if (idle || failures >= FAILED_BEFORE_GIVING_UP) return words

    const room = Math.min((await modelSession.room(conversation.tools)) / 4, MOST_FEEDBACK_TOKENS)
    const measured = `Countersign ran the checks. ${await describeChecks(open, editSession, masker, room)}`
    // Some servers drop the tools without a word, so a model that has made no call may not know of them.
    const knowsTools = modelSession.callsTools || (await modelSession.model()).facts.forgetsCalls
    const reminder = knowsTools ? '' : `\n\n${describeTextProtocol(specsOf(conversation.tools))}`
    const next = sections(request, advice && (await masker.mask(advice)))
    conversation.say(`${measured}\n\n${next}${reminder}`, request)
    lastTold = state
  }
}
