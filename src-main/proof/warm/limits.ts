import type { ProbedStep } from './harness-process.ts'

/** For tests whose needs are not known yet. */
export const FIRST_RUN = { fuel: 20_000_000, stepLimitMs: 5000 }

const LEAST_FUEL = 300_000
const LEAST_STEP_MS = 1500

/** How far steps may outgrow what they once needed before that counts as a hang. */
export function limitsFor(steps: readonly ProbedStep[], files: number) {
  const ended = steps.filter((step) => !step.hung)
  const fuel = ended.reduce((most, step) => Math.max(most, 20 * step.fuelUsed), LEAST_FUEL)
  const stepLimitMs = ended.reduce((most, step) => Math.max(most, 3 * step.durationMs), LEAST_STEP_MS)
  const totalMs = ended.reduce((sum, step) => sum + step.durationMs, 0)
  return { fuel, stepLimitMs, limitMs: 2 * stepLimitMs + 5 * totalMs + 300 * files }
}
