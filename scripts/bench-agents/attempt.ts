// One agent's try at one bug, judged by the package's own suite.
import { join } from 'node:path'
import { buildCase, type Case } from '../../test/cases/cases.ts'
import { applyAll, review } from '../eval/countersign.ts'
import { inScratch } from '../eval/measure.ts'
import { isFalseProof, runSuite } from '../eval/referee.ts'
import { type Allowance, type Spent, startMeter } from './meter.ts'
import { installMini, type MiniSetting, runMini } from './mini-swe-agent.ts'

export const agents = ['countersign', 'mini-swe-agent'] as const

export interface Terms extends Allowance, MiniSetting {
  out: string
}

export interface Attempt extends Spent {
  id: string
  agent: (typeof agents)[number]
  /** The whole suite passes. */
  fixed: boolean
  /** It claimed a fix that the suite does not show. */
  falseSuccess: boolean
  /** In the agent's own words. */
  end: string
}

/** The budget is in turns and tokens, so that a slow machine changes no result. */
const NO_HURRY_SECONDS = 7200

export const attempt = (agent: Attempt['agent'], spec: Case, terms: Terms, transcript: string) =>
  inScratch(async (scratch, home): Promise<Attempt> => {
    const folder = join(scratch, spec.package)
    await buildCase(spec, folder)
    const before = await runSuite(home, folder)
    if (before.passes) throw new Error(`${spec.id} passes before any fix, so it measures nothing.`)
    const meter = await startMeter(terms.baseUrl, terms, transcript)
    const setting = { ...terms, baseUrl: meter.baseUrl, seconds: NO_HURRY_SECONDS }

    async function ours() {
      const run = await review(home, folder, setting)
      if (run.changes.some(({ proof }) => proof === 'proven')) await applyAll(home, run)
      const after = await runSuite(home, folder)
      return { fixed: after.passes, falseSuccess: isFalseProof(run, before, after), end: run.summary }
    }

    async function theirs() {
      const end = await runMini(installMini(join(terms.out, 'python')), home, folder, setting)
      const { passes } = await runSuite(home, folder)
      return { fixed: passes, falseSuccess: end === 'Submitted' && !passes, end }
    }

    try {
      const result = await (agent === 'countersign' ? ours() : theirs())
      if (meter.spent.turns === 0) throw new Error(`The model never answered ${agent}. ${result.end}`)
      return { id: spec.id, agent, ...meter.spent, ...result }
    } finally {
      meter.close()
    }
  })
