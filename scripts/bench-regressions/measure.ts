// One case through the real service: review, apply what it takes back, and then the project's own test command.
import { spawnSync } from 'node:child_process'
import type { Service } from '../../src-main/host/service.ts'
import { runBare } from '../bench-replay/bare.ts'
import { checkOut, git } from '../bench-replay/copy.ts'
import type { Bench, Case } from './cases.ts'

export interface Measurement extends Case {
  /** It named the culprit, and no other commit. */
  traced: boolean
  /** The suite passes with the edits taken back, and no other change. */
  fixed: boolean
  /** The files are then those of the real tip, but for the later comment. */
  original: boolean
  /** `git revert` of the culprit, told which it is, applies with no conflict. */
  reverts: boolean
  runs: number
  seconds: number
  said: string[]
}

async function review({ copy: path, command, timeLimitSeconds }: Bench, service: Service) {
  const caller = { actor: await service.signIn({ actor: 'admin' }), door: 'cli' as const }
  await service.call('project.trust', { path, trusted: true }, caller)
  await service.call('settings.set', { engines: { lint: false } }, caller)
  let runs = 0
  const unsubscribe = service.subscribe((event) => {
    if (event.type === 'activity')
      runs += Number(/failing tests (\d+) time/.exec(event.activity.text)?.[1] ?? 0)
  })
  const { id } = await service.call('run.review', { path, testCommand: command, timeLimitSeconds }, caller)
  const run = await service.call('run.wait', { id }, caller).finally(unsubscribe)
  for (const { undoing } of run.regressions ?? []) {
    const change = run.changes.find((each) => undoing.kind === 'proposed' && each.id === undoing.changeId)
    if (!change) continue
    const revision = { id: change.id, digest: change.digest }
    if (change.status === 'pending') await service.call('change.approve', revision, caller)
    await service.call('change.apply', { changes: [revision], path }, caller)
  }
  return { run, runs }
}

export async function measure(bench: Bench, spec: Case, service: Service): Promise<Measurement> {
  const { copy, head, command, limitMs } = bench
  checkOut(copy, spec.tip)
  const reverts =
    spawnSync('git', ['-C', copy, 'revert', '--no-commit', '-m', '1', spec.culprit]).status === 0
  git(copy, ['revert', '--quit'])
  checkOut(copy, spec.tip)
  const { run, runs } = await review(bench, service)
  const { regressions = [] } = run
  const isTheRealTip = git(copy, ['diff', head]) === ''
  const isChanged = git(copy, ['status', '--porcelain']) !== ''
  const fixed = isTheRealTip || (isChanged && (await runBare(command, copy, limitMs)).passed)
  const differing =
    git(copy, ['diff', '--word-diff=porcelain', '-U0', head]).match(/^[-+](?![-+]{2} ).*/gm) ?? []
  return {
    ...spec,
    traced: regressions.length > 0 && regressions.every(({ commit }) => commit?.id === spec.culprit),
    fixed,
    original: fixed && differing.every((words) => words.endsWith('see the changelog')),
    reverts,
    runs,
    seconds: (Date.parse(run.endedAt!) - Date.parse(run.startedAt)) / 1000,
    said: [run.summary, ...regressions.map(({ commit, undoing }) => `${commit?.id} ${undoing.kind}`)],
  }
}
