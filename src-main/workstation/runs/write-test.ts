import { z } from 'zod'
import { isOpen } from '../../core/approvals/change-state.ts'
import type { Change } from '../../core/change.ts'
import type { Survivor } from '../../core/evidence.ts'
import { Refusal } from '../../core/refusal.ts'
import { count } from '../../core/words.ts'
import { missingTestFixer } from '../../fixers/agent/missing-test.ts'
import { topOf } from '../../fixers/layers.ts'
import { layersUnder, refuseBare, revisionOf, stackOn } from '../changes/current-edits.ts'
import { locate } from '../changes/locate.ts'
import { revisable } from '../changes/prove.ts'
import { someId, type WorkstationContext, workstationUseCase } from '../context.ts'
import { refuseUntrusted } from '../projects/trust.ts'
import { requiredEndpoint } from '../settings/current.ts'
import { ActiveRun } from './active-run.ts'
import { agentOf, runMasker } from './agent.ts'
import { fixing } from './fixing.ts'

const TEST_FILES_SHOWN = 2

function survivorOf({ title, evidence }: Change, place: number): Survivor {
  const survived = evidence?.verdict.mutants?.survived ?? []
  const survivor = survived[place - 1]
  if (survivor) return survivor
  const has =
    survived.length > 0 ? `only ${count(survived.length, 'surviving mutant')}` : 'no surviving mutant'
  throw new Refusal('not_found', `"${title}" has ${has}. Its proof lists them as unnoticed.`)
}

async function testFilesOn(context: WorkstationContext, { id }: Change, { path, line }: Survivor) {
  const evidence = await context.gate('change.evidence', { id })
  const ranges = evidence?.verdict.coverage?.runBy ?? []
  const named = ranges.find((range) => range.path === path && range.from <= line && line <= range.to)?.tests
  const tests = evidence?.checks.flatMap((check) => check.tests) ?? []
  const files = tests.flatMap(({ id: test, file }) =>
    file && (named?.includes(test) || named?.includes(file)) ? [file] : [],
  )
  return [...new Set(files)].slice(0, TEST_FILES_SHOWN)
}

async function startingPoint(context: WorkstationContext, change: Change, root: string) {
  const layers = await layersUnder(context, change, root)
  const top = await stackOn(root, topOf(layers), (await revisionOf(context, change)).edits)
  return { layers, revises: { change, top } }
}

export const writeTest = workstationUseCase({
  summary: 'Have the agent write a test that catches a surviving mutant. It is kept only if it does.',
  attempt: 'have the missing test written',
  needs: 'run',
  input: z.object({
    changeId: someId,
    digest: someId.optional(),
    survivor: z.int().min(1).default(1).describe("Its place in the verdict's list, counting from 1"),
  }),
  async handler(input, context) {
    const shown = await context.gate('change.show', { id: input.changeId })
    // Code that is in the folder already gets its test as a change of its own.
    const isInFolder = shown.status === 'applied' || (shown.work !== null && isOpen(shown))
    const change = isInFolder ? shown : await revisable(context, shown.id, input.digest)
    if (input.digest && input.digest !== change.digest)
      throw new Refusal('conflict', `"${change.title}" has a new revision. Choose from its mutants.`)
    refuseBare(change)
    const survivor = survivorOf(change, input.survivor)
    const endpoint = await requiredEndpoint(context)
    const { project, testCommand } = await locate(context, change)
    refuseUntrusted(project)
    const request = `Write the missing test for ${survivor.path}:${survivor.line}`
    return ActiveRun.start(context, project, { kind: 'task', request }, async (run, signal) => {
      run.update({ engines: ['agent'] })
      const masker = await runMasker(context, project, endpoint)
      const fixer = missingTestFixer(await agentOf(run, { endpoint, masker, signal }), {
        survivor,
        testFiles: await testFilesOn(context, change, survivor),
        revises: isInFolder ? null : change,
        onFinding: (finding) => run.addFinding(finding),
      })
      const start = isInFolder ? {} : await startingPoint(context, change, project.path)
      return fixing(run, { signal, masker, testCommand, ...start }, [fixer])
    })
  },
})
