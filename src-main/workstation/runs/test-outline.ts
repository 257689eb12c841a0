import type { CheckResult } from '../../core/check.ts'
import type { Masker } from '../../core/ports.ts'
import type { TestOutline } from '../../core/run.ts'
import { maskTestNames } from '../../secrets/masking.ts'

// A run is sent whole at each of its steps.
const MOST_MESSAGES = 30
const LONGEST_MESSAGE = 1500

export async function outlineOf(check: CheckResult, masker: Masker): Promise<TestOutline> {
  const { command, outcome, sandbox } = check
  const failed = await maskTestNames(
    check.tests.filter(({ status }) => status === 'failed'),
    [check],
    masker,
  )
  // Masked again, since a stored baseline may be older than what this run knows to be secret. Masked before
  // it is cut, since half a secret is no longer known as one.
  async function brief(text = '') {
    const masked = await masker.mask(text)
    const half = LONGEST_MESSAGE / 2
    return masked.length > LONGEST_MESSAGE
      ? `${masked.slice(0, half)}\n…\n${masked.slice(-half)}`.toWellFormed()
      : masked
  }
  return {
    command,
    outcome,
    sandbox,
    failing: failed.map(({ id }) => id),
    failures: await Promise.all(
      failed.slice(0, MOST_MESSAGES).map(async ({ id, message }) => ({ id, message: await brief(message) })),
    ),
    loadErrors: await Promise.all(
      check.loadErrors
        .slice(0, MOST_MESSAGES)
        .map(async ({ file, message }) => ({ file, message: await brief(message) })),
    ),
  }
}
