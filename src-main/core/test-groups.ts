import { lostTests, setAsideName, type TestRewrite, type Verdict } from './evidence.ts'

const groups = {
  regressed: ['Regressed', 'failing now, and not before'],
  addedFailing: ['New and failing', 'added by this change, and not passing with it'],
  vanished: ['Vanished', 'gone or newly skipped'],
  rewritten: ['Rewritten', 'never counted as proof'],
  retired: ['Retired', 'deleted with the code under test'],
  fixed: ['Fixed', 'failing before, passing now'],
  addedProof: ['Added as proof', 'failing without this change'],
  added: ['Added', 'not shown to fail without this change'],
  moved: ['Moved', 'the same, in another file or under another name'],
  flaky: ['Flaky', 'left out of the proof'],
  setAside: ['Set aside', 'failing because of the copy or the sandbox'],
} as const

export type TestGroupKind = keyof typeof groups

export interface TestGroup {
  kind: TestGroupKind
  title: string
  meaning: string
  /** Ids, or "from → to" for those that moved. */
  tests: string[]
}

/** A test that a change brings never passed, so it did not break: it may be there to show a bug. */
export function failingTests({ regressed, added }: Pick<Verdict, 'regressed' | 'added'>) {
  const isNew = new Set(added)
  return {
    broken: regressed.filter((id) => !isNew.has(id)),
    addedFailing: regressed.filter((id) => isNew.has(id)),
  }
}

/** What a change did to the tests, case by case, with what most needs a reader first. No group is empty. */
export function testGroups(verdict: Verdict): TestGroup[] {
  const [fixed, added] = [new Set(verdict.fixed), new Set(verdict.added)]
  const { broken, addedFailing } = failingTests(verdict)
  const members: Record<TestGroupKind, Iterable<string>> = {
    regressed: broken,
    addedFailing,
    vanished: lostTests(verdict),
    rewritten: verdict.rewritten,
    retired: verdict.retired,
    fixed: fixed.difference(added),
    addedProof: added.intersection(fixed),
    added: added.difference(fixed).difference(new Set(verdict.regressed)),
    moved: verdict.moved.map(({ from, to }) => `${from} → ${to}`),
    flaky: verdict.flaky,
    setAside: verdict.setAside.map(setAsideName),
  }
  return (Object.keys(groups) as TestGroupKind[])
    .map((kind) => ({ kind, title: groups[kind][0], meaning: groups[kind][1], tests: [...members[kind]] }))
    .filter(({ tests }) => tests.length > 0)
}

export const rewriteReasons: Record<TestRewrite['why'], string> = {
  'old-form-fails': 'Its old form fails on the new code.',
  'expectation-changed': 'It lost or changed an expectation.',
}
