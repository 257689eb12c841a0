// What a plan asks for that the tools would refuse.
import { posix } from 'node:path'
import { bytesOf } from '../../../core/bytes.ts'
import type { Plan } from '../../../core/model.ts'
import { Refusal } from '../../../core/refusal.ts'
import { isTestFile } from '../../../runners/test-files.ts'
import { guardTests } from '../../edit-guards.ts'
import type { PlanInput } from '../api.ts'
import { refuseCredentials } from '../project-view.ts'
import type { ReadingContext } from '../tool-context.ts'

export interface Obstacle {
  why: string
  file?: string
  steps: string[]
}

const rewrites = /\b(updat|chang|modif|rewrit|remov|delet|adjust|renam|replac|skip|relax|correct)\w*\b/i
const adds = /\b(add|append|new|creat|includ|cover|writ)/i

const naming = ({ steps }: Plan, path: string) => steps.filter((step) => step.includes(posix.basename(path)))

/** Tries the mildest edit there is, a new last line. */
async function whyRefused(path: string, files: string[], opened: Set<string>, context?: ReadingContext) {
  try {
    const resolved = (await context?.editSession.workspace.resolve(path)) ?? path
    const exists =
      files.includes(resolved) ||
      Boolean(await context?.editSession.workspace.read(resolved).catch(() => null))
    if (exists) refuseCredentials(resolved)
    if (exists) await context?.view.read(resolved)
    guardTests({ path: resolved, base: exists ? bytesOf('\n') : null, next: bytesOf('\n\n') }, opened)
    return null
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    return error.message.replace(/\. [^]*/, '.')
  }
}

export async function obstaclesTo(
  plan: Plan,
  input: PlanInput,
  context?: ReadingContext,
): Promise<Obstacle[]> {
  const opened = new Set(input.openedTests?.map((path) => posix.normalize(path)))
  const obstacles: Obstacle[] = []
  for (const file of plan.files) {
    const why = await whyRefused(file, input.files, opened, context)
    if (why) obstacles.push({ why, file, steps: naming(plan, file) })
    if (why || opened.has(file) || !isTestFile(file) || !input.files.includes(file)) continue
    const aboutTests = plan.steps.filter((step) => /\b(existing|old) (test|assert|expect)/i.test(step))
    const steps = [...naming(plan, file), ...aboutTests].filter(
      (step) => rewrites.test(step) && !adds.test(step),
    )
    if (steps.length > 0)
      obstacles.push({ why: `${file} may gain new tests, and its existing lines are off limits.`, steps })
  }
  return obstacles
}

/** The plan with those parts taken out, saying so. null when nothing is left. */
export function without(plan: Plan, obstacles: Obstacle[]): Plan | null {
  const files = plan.files.filter((path) => !obstacles.some(({ file }) => file === path))
  const steps = plan.steps.filter((step) => !obstacles.some((obstacle) => obstacle.steps.includes(step)))
  if (files.length === 0) return null
  return { ...plan, files, steps: [...steps, ...obstacles.map(({ why }) => `Left out: ${why}`)] }
}
