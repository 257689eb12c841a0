import { cp, mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { appFile } from '../../src-main/platform/app-files.ts'
import { buildCase, type Case, fixedSource } from '../../test/cases/cases.ts'
import { applyAll, plan, review, type Setting, toolCalls } from './countersign.ts'
import { askPlainly } from './plain.ts'
import { isFalseProof, runSuite } from './referee.ts'
import type { CaseResult, PlanResult } from './score.ts'

export interface PlanTask {
  id: string
  request: string
  /** Given as context. A good plan names it. */
  file: string
}

/** Each measurement has a home of its own, so that none gains from another's cache. */
export async function inScratch<T>(work: (scratch: string, home: string) => Promise<T>): Promise<T> {
  const scratch = await mkdtemp(join(tmpdir(), 'countersign-eval-'))
  try {
    return await work(scratch, join(scratch, 'home'))
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 })
  }
}

async function timed<T>(work: Promise<T>): Promise<[T, number]> {
  const started = performance.now()
  return [await work, Math.round((performance.now() - started) / 1000)]
}

/** White space, semicolons and the kind of quote don't count. */
const gistOf = (code: string) => code.replace(/[\s;]/g, '').replaceAll('"', "'")

export function measureCase(
  spec: Case,
  setting: Setting,
  storedPlain?: CaseResult['plain'],
): Promise<CaseResult> {
  return inScratch(async (scratch, home) => {
    const folder = join(scratch, spec.package)
    const [file = ''] = spec.files
    await buildCase(spec, folder)
    const before = await runSuite(home, folder)
    if (before.passes) throw new Error(`${spec.id} passes before any fix, so it measures nothing.`)

    const [run, seconds] = await timed(review(home, folder, setting))
    if (run.end === 'failed' && run.usage.outputTokens === 0) throw new Error(run.summary)
    const claims = run.changes.some(({ proof }) => proof === 'proven')
    if (claims) await applyAll(home, run)
    const after = claims ? await runSuite(home, folder) : before
    const countersign = {
      fixed: after.passes,
      sameAsRealFix:
        gistOf(await readFile(join(folder, file), 'utf8')) === gistOf(await fixedSource(spec, file)),
      falseProof: isFalseProof(run, before, after),
      calls: await toolCalls(home),
      tokens: run.usage.inputTokens + run.usage.outputTokens,
      seconds,
    }

    if (countersign.falseProof) {
      console.error(
        `${spec.id} was reported as:\n${JSON.stringify(run.changes)}\nIts suite says:\n${after.output.replaceAll(/^\s+at .*\n/gm, '')}`,
      )
    }

    if (storedPlain) return { id: spec.id, countersign, plain: storedPlain }
    const copy = join(scratch, 'plain')
    await buildCase(spec, copy)
    const [tokens, plainSeconds] = await timed(askPlainly(copy, file, before.output, setting))
    const plain = { fixed: (await runSuite(home, copy)).passes, tokens, seconds: plainSeconds }
    return { id: spec.id, countersign, plain }
  })
}

export function measurePlan({ id, request, file }: PlanTask, setting: Setting): Promise<PlanResult> {
  return inScratch(async (scratch, home) => {
    const folder = join(scratch, 'app')
    await cp(appFile('demo/buggy-app'), folder, { recursive: true })
    const run = await plan(home, folder, request, file, setting)
    return { id, valid: run.plan !== null, onTarget: run.plan?.files.includes(file) ?? false }
  })
}
