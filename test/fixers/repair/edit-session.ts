import { stepBetween } from '../../../src-main/core/edits/edit-stack.ts'
import { scanProject } from '../../../src-main/project/scan.ts'
import { judge } from '../../../src-main/proof/verdict.ts'
// A real workspace, runner and proof, with the gate and the comparison of behaviour left out.
import { detectChecks } from '../../../src-main/runners/detect.ts'
import { createCheckRunner } from '../../../src-main/runners/runner.ts'
import { acquireWorkspace } from '../../../src-main/workspace/workspaces.ts'

export async function openEditSession(
  home,
  root,
  { signal = new AbortController().signal, baselineLimitMs } = {},
) {
  const workspace = await acquireWorkspace(home, root, signal)
  const held = [workspace]
  const checks = await createCheckRunner({ root, home, settings: await detectChecks(root) })
  const runTests = (timeLimitMs?: number) => checks.run('test', workspace, { signal, timeLimitMs })
  const changes = []
  const notes = []
  let kept = []
  let current = await runTests(baselineLimitMs)
  let lastTrial
  const editSession = {
    workspace,
    checks,
    signal,
    currentTests: () => current,
    openEdits: async () => stepBetween(kept, await workspace.edits()),
    async trial() {
      const tests = await runTests()
      const verdict = judge({
        before: [current],
        after: [tests],
        flaky: new Set(),
        gaming: [],
        overwritten: [],
      })
      return (lastTrial = { verdict, tests, others: [] })
    },
    async keep(draft) {
      changes.push({ ...draft, proof: lastTrial.verdict.proof, edits: await editSession.openEdits() })
      kept = await workspace.edits()
      current = lastTrial.tests
      return { changeId: String(changes.length), trial: lastTrial }
    },
    behaviour: async () => ({ compared: [] }),
    discard: () => workspace.setEdits(kept),
    async fork() {
      const fork = await acquireWorkspace(home, root, signal)
      held.push(fork)
      await fork.setEdits(kept)
      return fork
    },
    note: (activity) => notes.push(activity),
    progress: () => {},
  }
  const { files } = await scanProject(root, { signal })
  return {
    editSession,
    files,
    changes,
    notes,
    release: () => Promise.all(held.map((each) => each.release())),
  }
}
