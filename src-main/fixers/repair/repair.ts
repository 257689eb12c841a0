// Test-guided repair: finds small edits that make failing tests pass, with no model. See docs/repair.md.
import type { Suspect, EditSession } from '../../core/ports.ts'
import type { SourceFile } from '../../core/project.ts'
import { count } from '../../core/words.ts'
import { runners } from '../../runners/registry.ts'
import type { Lead } from './leads.ts'
import { startPlanner } from './planner.ts'
import { testsFail } from './repair-fixer.ts'
import { RepairSearch } from './repair-search.ts'
import { readSources } from './sources.ts'
import { survey } from './survey.ts'

const MOST_SUSPECTS = 20

export interface RepairOptions {
  /** What may be edited. Tests and other languages are passed over. */
  files: readonly SourceFile[]
  /** The rest of the project is watched and searched too, so that a fault there is not blamed on `files`. */
  allFiles?: (() => Promise<readonly SourceFile[]>) | undefined
  timeLimitMs: number
}

export interface RepairResult {
  /** Changes kept. */
  kept: number
  /** Candidates run. */
  tried: number
  /** The lines that the tests which still fail point at, most suspicious first. */
  suspects: Suspect[]
  /** Edits that pass, and have too little support to be proposed. */
  leads: Lead[]
  summary: string
}

const otherLanguages = runners.filter(({ sources }) => sources?.test('.js') === false).map(({ id }) => id)

/** null when no failing test could be about JavaScript or TypeScript that may be edited. */
async function withSearch<T>(
  editSession: EditSession,
  { files, allFiles, timeLimitMs }: RepairOptions,
  work: (repairSearch: RepairSearch) => Promise<T>,
): Promise<T | null> {
  const deadline = Date.now() + timeLimitMs
  const results = editSession.currentTests()
  if (!results || !testsFail(editSession) || otherLanguages.includes(results.framework)) return null
  const scope = new Set(files.map(({ path }) => path))
  const { sources, testFiles } = await readSources(
    editSession.workspace,
    (await allFiles?.()) ?? files,
    scope,
    results,
  )
  if (!sources.keys().some((path) => scope.has(path))) return null
  editSession.progress({ phase: 'repair', label: 'Finding the code that the failing tests run' })
  await using held = new AsyncDisposableStack()
  const planner = held.adopt(startPlanner(editSession.signal), (started) => started.close())
  await planner.call('learnNames', testFiles)
  const surveyed = await survey(editSession, planner, results, sources, timeLimitMs)
  held.defer(() => surveyed.tester.close())
  return await work(new RepairSearch(editSession, planner, surveyed, { sources, scope }, deadline))
}

type Tally = Omit<RepairResult, 'summary'> & { outOfTime: boolean; failsElsewhere: boolean }

async function runSearches(editSession: EditSession, options: RepairOptions): Promise<Tally | null> {
  const deadline = Date.now() + options.timeLimitMs
  const first = await withSearch(editSession, options, async (repairSearch) => {
    await repairSearch.run()
    const { kept, tried, outOfTime, failsElsewhere, leads } = repairSearch
    return {
      leads: testsFail(editSession) ? leads : [],
      kept,
      tried,
      outOfTime,
      failsElsewhere,
      suspects: testsFail(editSession) ? await repairSearch.suspects(MOST_SUSPECTS) : [],
    }
  })
  if (
    !first ||
    first.kept === 0 ||
    first.suspects.length > 0 ||
    first.failsElsewhere ||
    Date.now() >= deadline
  )
    return first
  // It mended all that its tester showed. Whatever the real suite still shows needs a new look.
  const rest = await runSearches(editSession, { ...options, timeLimitMs: deadline - Date.now() })
  return rest ? { ...rest, kept: first.kept + rest.kept, tried: first.tried + rest.tried } : first
}

function summarise(tally: Tally | null, stillFailing: boolean): string {
  if (!tally) {
    return stillFailing
      ? 'Test-guided repair found nothing: it edits only JavaScript and TypeScript source. Other code needs a model.'
      : 'No test fails, so there is nothing to repair.'
  }
  const effort = `Test-guided repair tried ${count(tally.tried, 'small edit')}`
  const fixes = count(tally.kept, 'fix', 'fixes')
  if (!stillFailing) return `${effort} and found ${fixes}. No test fails now.`
  const found = tally.kept === 0 ? 'nothing' : `${fixes}, and nothing for the tests that still fail`
  if (tally.leads.length > 0) {
    const rest = tally.kept === 0 ? 'no fix' : `${fixes}, and none for the tests that still fail`
    return `${effort} and found ${rest}. What passes may do so by chance, so the findings have ${count(tally.leads.length, 'lead')} to where the bug may be. Set a model, or fix it by hand.`
  }
  const next = tally.outOfTime
    ? 'It ran out of time: raise the time limit, or set a model.'
    : tally.failsElsewhere
      ? 'Some fail because of code outside this review: review the whole project.'
      : 'None of its templates fits the cause: set a model, or fix it by hand.'
  return `${effort} and found ${found}. ${next}`
}

export async function repairFailures(
  editSession: EditSession,
  options: RepairOptions,
): Promise<RepairResult> {
  const tally = await runSearches(editSession, options)
  const { kept = 0, tried = 0, suspects = [], leads = [] } = tally ?? {}
  return { kept, tried, suspects, leads, summary: summarise(tally, testsFail(editSession)) }
}

/** The lines that the failing tests point at, without any search. */
export async function locateFaults(editSession: EditSession, options: RepairOptions): Promise<Suspect[]> {
  return (
    (await withSearch(editSession, options, (repairSearch) => repairSearch.suspects(MOST_SUSPECTS))) ?? []
  )
}
