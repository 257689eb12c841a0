import { z } from 'zod'
import { limits } from '../../../core/limits.ts'
import type { Trial } from '../../../core/ports.ts'
import { isRedOnPurpose, RED_ON_PURPOSE } from '../debugging/red-on-purpose.ts'
import { describeChecks, isFailing } from '../failures.ts'
import { clip } from '../tokens.ts'
import { defineTool, Mistake } from './tool.ts'

function claimsWhatItDidNotFix({ verdict, tests }: Trial, words: string): boolean {
  if (verdict.proof !== 'passing' || !isFailing(tests)) return false
  const named = tests.tests.some(
    ({ name, status }) => status === 'failed' && name.length > 8 && words.includes(name),
  )
  return named || /\b(fail\w*|broken|fix\w*( the)?) tests?\b|\btests?\b[^.]{0,30}\b(pass|fail)/i.test(words)
}

export const finishChange = defineTool(
  'finish_change',
  'Run all tests and propose your edits. commands: what the user must run afterwards, such as an install.',
  z.object({
    title: z.string().trim().min(1),
    reason: z.string().default(''),
    commands: z.array(z.string().min(1)).max(limits.commandsInChange).optional(),
  }),
  async (description, { editSession, masker, drafter }, room) => {
    const trial = await drafter.trial()
    if (!trial)
      throw new Mistake(
        'no open edits',
        'There are no open edits. Make the edit with edit_file first, or if you are done, reply with no tool call.',
      )
    const measured = await describeChecks(trial, editSession, masker, (room * 2) / 3 - 60)
    if (claimsWhatItDidNotFix(trial, `${description.title} ${description.reason}`)) {
      throw new Mistake(
        'it fixes no failing test',
        `Not finished, and your edits are still open. ${measured}`,
      )
    }
    drafter.described = description
    if (!drafter.pinsBehaviour && (await isRedOnPurpose(editSession, trial)))
      throw new Mistake(
        'the bug is reproduced, and not yet fixed',
        `Not finished. ${measured}\n${RED_ON_PURPOSE}`,
      )
    if (trial.verdict.proof === 'failing') {
      throw new Mistake(
        'a check regressed',
        `Not finished. Correct your open edits, or call discard_edits. ${measured}`,
      )
    }
    const objection = await drafter.objection()
    if (objection)
      throw new Mistake('not what was asked for', `Not finished. ${await masker.mask(objection)}`)
    const advice = await drafter.advice()
    if (!drafter.oneChange) await drafter.keep()
    const state = drafter.oneChange ? 'Accepted.' : 'Proposed.'
    const more = advice
      ? `\n\n${clip(await masker.mask(advice), room / 3)}\nThen call finish_change again.`
      : drafter.oneChange
        ? '\nNow reply with one sentence and no tool call.'
        : ''
    return { text: `${state} ${measured}${more}`, detail: trial.verdict.proof }
  },
)
