// One project in a workspace of its own. Its folder is only read.
import { realpathSync } from 'node:fs'
import type { CheckResult } from '../../src-main/core/check.ts'
import type { Behaviour } from '../../src-main/core/evidence.ts'
import type { FileEdit } from '../../src-main/core/revision.ts'
import { compareBehaviour } from '../../src-main/proof/behaviour/compare-behaviour.ts'
import { CachedCheckRunner } from '../../src-main/proof/cached-check-runner.ts'
import { CheckTimes } from '../../src-main/proof/check-times.ts'
import { ChangedDependencies } from '../../src-main/proof/stages/dependencies.ts'
import { StoredResults } from '../../src-main/proof/stored-results.ts'
import { detectChecks } from '../../src-main/runners/detect.ts'
import { createCheckRunner } from '../../src-main/runners/runner.ts'
import { newMasker } from '../../src-main/secrets/masking.ts'
import { acquireWorkspace } from '../../src-main/workspace/workspaces.ts'

type Edits = readonly FileEdit[]

/** Enough for every input, so that no figure depends on the machine. */
const BUDGET_MS = 30 * 60 * 1000

export interface Trial {
  name: string
  under: Edits
  top: Edits
}

export type Bench = Awaited<ReturnType<typeof openBench>>

/** `earlier` is a run of its tests, which spares another. */
export async function openBench(
  clone: string,
  home: string,
  test: string | undefined,
  earlier?: CheckResult,
) {
  const root = realpathSync(clone)
  const { signal } = new AbortController()
  const detected = await detectChecks(root)
  const settings = { ...detected, commands: { test: test ?? detected.commands.test! } }
  const workspace = await acquireWorkspace(home, root, signal)
  const runner = await createCheckRunner({ root, home, settings })
  const nothing = () => {}
  const checks = new CachedCheckRunner(
    {
      workspace,
      runner,
      signal,
      masker: await newMasker(home),
      times: new CheckTimes(null),
      dependencies: new ChangedDependencies(workspace, async () => 'Nothing is installed here.'),
      onStart: nothing,
      onOutput: nothing,
      onStored: nothing,
      onResult: async () => {},
    },
    new StoredResults({ get: async () => null, set: async () => {} }, {}),
  )
  async function runTests(edits: Edits, timeLimitMs = BUDGET_MS): Promise<CheckResult> {
    await checks.load(edits)
    return runner.run('test', workspace, { signal, timeLimitMs })
  }
  const baseline = earlier ?? (await runTests([]))
  return {
    baseline,
    runTests,
    compare: ({ under, top }: Trial): Promise<Behaviour> =>
      compareBehaviour({
        checks,
        under,
        top,
        results: [baseline],
        shrinks: false,
        signal: AbortSignal.timeout(BUDGET_MS),
        deadline: performance.now() + BUDGET_MS,
      }),
    [Symbol.asyncDispose]: () => workspace.release(),
  }
}
