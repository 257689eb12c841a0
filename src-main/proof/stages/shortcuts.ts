// Ways of passing the tests without doing the work, and the tests that they fool.
import { shortcutJobs } from '../../analysis/shortcuts/jobs.ts'
import type { Suspect } from '../../analysis/shortcuts/suspect.ts'
import { testCheckOf, type TestResult } from '../../core/check.ts'
import type { Shortcut } from '../../core/evidence.ts'
import { namesOnlyIn } from '../cases/names.ts'
import { bentExpectations } from '../shortcuts/bent.ts'
import { blindTests } from '../shortcuts/blind-tests.ts'
import { hidesOldError, neededByChecks, testsNeeding } from '../shortcuts/confirm.ts'
import type { Proving } from '../shortcuts/proving.ts'
import { testTextsFor } from '../shortcuts/test-texts.ts'
import { idsOf, withIds } from './stage.ts'

export interface ShortcutFindings {
  shortcuts: Shortcut[]
  /** Tests that pass, or may, because of one. */
  fooled: Set<string>
}

const MOST_SHORTCUTS = 100
/** Each costs a run of the tests that reach it. */
const MOST_TRIALS = 5

function testsAt({ path, line }: Suspect, { edits, fixed }: Proving): TestResult[] {
  return fixed.filter((test) => {
    const source = edits?.pairOf(test, 'after')?.after
    return source?.path === path && source.firstLine === line
  })
}

/** A test with no assertion still checks that old code no longer throws. */
function showsOldCrash(suspect: Suspect, proving: Proving): boolean {
  const { edits } = proving
  const isOfOldCode = (test: TestResult) =>
    edits!.pairOf(test, 'after')!.after!.uses.isDisjointFrom(namesOnlyIn('next', edits!.split.code))
  return testsAt(suspect, proving).some(isOfOldCode)
}

/** The fixed tests that ran its line, or all of them where that is not known. */
function fooledBy(suspect: Suspect, proving: Proving): TestResult[] {
  const { kind, path, line } = suspect
  if (kind === 'empty-test') return testsAt(suspect, proving)
  if (kind === 'suppressed-check' || kind === 'loosened-check' || kind === 'bent-expectation') return []
  const ran = proving.after.coverage?.testsOn(path, line)
  const ids = new Set(idsOf(ran?.tests ?? []))
  return proving.fixed.filter(({ id, file }) => !ran || ids.has(id) || ran.files.includes(file ?? ''))
}

/** The suspects that the runs so far already settle. */
function isPlain(suspect: Suspect, proving: Proving): boolean {
  const { when, check } = suspect
  if (when === 'it-proves-nothing')
    return proving.verdict.proof !== 'failing' && !showsOldCrash(suspect, proving)
  // With no check to ask, it is taken at its word.
  if (when === 'a-check-needs-it')
    return (
      !!check && suspect.kind === 'suppressed-check' && !proving.checks.setup.runner.kinds.includes(check)
    )
  return when === 'nothing' || (when === 'it-hides-an-old-error' && hidesOldError(suspect, proving))
}

export async function shortcutsStage(known: Omit<Proving, 'fixed'>): Promise<ShortcutFindings> {
  const { checks, after, step, verdict } = known
  const { signal, masker } = checks.setup
  const results = testCheckOf(after.checks)
  const proving = { ...known, fixed: results ? withIds(results, verdict.fixed) : [] }
  const { suspects, leads } = await shortcutJobs.run('readEdits', [step], signal)
  if (leads)
    suspects.unshift(
      ...(await shortcutJobs.run('fittedAnswers', [leads, await testTextsFor(leads, proving)], signal)),
    )
  suspects.unshift(...(await blindTests(proving)))
  suspects.push(...(await bentExpectations(proving)))

  const found = suspects.filter((suspect) => isPlain(suspect, proving))
  const fooled = found.flatMap((suspect) => fooledBy(suspect, proving))
  const open = verdict.proof === 'failing' ? [] : suspects.filter((suspect) => !found.includes(suspect))
  for (const suspect of open.filter(({ when }) => when.endsWith('test-needs-it')).slice(0, MOST_TRIALS)) {
    const needing = await testsNeeding(suspect, proving)
    if (!needing) continue
    const [first] = needing
    const more = first && suspect.kind === 'swallowed-error' ? ` Without that, "${first.name}" fails.` : ''
    found.push({ ...suspect, reason: suspect.reason + more })
    fooled.push(...needing)
  }
  found.push(
    ...(await neededByChecks(
      open.filter(({ when }) => when === 'a-check-needs-it'),
      proving,
    )),
  )

  const distinct = new Map(
    found.map((suspect) => [`${suspect.path}:${suspect.line} ${suspect.kind}`, suspect]),
  )
  const shortcuts = [...distinct.values()]
    .slice(0, MOST_SHORTCUTS)
    .map(async ({ kind, path, line, reason }) => ({ kind, path, line, reason: await masker.mask(reason) }))
  return { shortcuts: await Promise.all(shortcuts), fooled: new Set(idsOf(fooled)) }
}
