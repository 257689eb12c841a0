import { z } from 'zod'
import { analyse } from '../../analysis/analyse.ts'
import type { Finding } from '../../core/finding.ts'
import type { Scope } from '../../core/project.ts'
import { count } from '../../core/words.ts'
import { reviewFixer } from '../../fixers/agent/agent-fixers.ts'
import type { Endpoint } from '../../fixers/agent/api.ts'
import type { Fixer } from '../../fixers/fixer.ts'
import { lintFixer } from '../../fixers/lint-fixer.ts'
import { repairFixer } from '../../fixers/repair/repair-fixer.ts'
import { cacheFolder } from '../../platform/home.ts'
import { scanProject } from '../../project/scan.ts'
import { folderPath, workstationUseCase } from '../context.ts'
import { shellCommand } from '../projects/check-settings.ts'
import { openProject } from '../projects/open.ts'
import { learnSecrets } from '../projects/secrets.ts'
import { notTrusted } from '../projects/trust.ts'
import { endpointOf, howToSetModel, settingsOf } from '../settings/current.ts'
import { ActiveRun, type RunOutcome } from './active-run.ts'
import { agentOf, runMasker } from './agent.ts'
import { reportBrokenTests } from './broken-tests.ts'
import { fixing } from './fixing.ts'
import { scopeSchema, timeLimit } from './inputs.ts'
import { regressionSearchOf } from './regressions.ts'
import { addToolFindings } from './tool-findings.ts'

const input = z.object({
  path: folderPath,
  scope: scopeSchema,
  fix: z.boolean().default(true),
  repair: z.boolean().optional().describe('Overrides the setting for test-guided repair'),
  regressions: z.boolean().optional().describe('Overrides the setting for the search for regressions'),
  testCommand: shellCommand.optional(),
  timeLimitSeconds: timeLimit.describe(
    'For each of the search for regressions, test-guided repair and the agent',
  ),
})

const done: RunOutcome = { end: 'done', remarks: [] }

const noModel =
  'No model is set, so only the built-in engines ran. A model would also read each file for logic and security faults that no rule or test catches, and write fixes longer than a line.'

const scan = ({ project, context: { home } }: ActiveRun, scope: Scope, signal: AbortSignal) =>
  scanProject(project.path, { signal, scope, cacheFolder: cacheFolder(home), home })

/** Reads the project without running any of it. Returns null when there is nothing to read. */
async function scanAndAnalyse(run: ActiveRun, scope: Scope, signal: AbortSignal) {
  const { project, context } = run
  if (project.warning) run.notice('large_folder', project.warning)
  run.progress({ phase: 'scan', label: 'Listing files' })
  const { files, leftOut } = await scan(run, scope, signal)
  run.update({ filesScanned: files.length, leftOut })
  if (files.length === 0) {
    const next =
      scope.kind === 'all' ? "Open the folder that holds the project's code." : 'Choose a wider scope.'
    run.notice(
      'empty_folder',
      `There are no source files to review in ${scope.kind === 'all' ? project.name : 'this scope'}. ${next}`,
    )
    return null
  }
  run.progress({ phase: 'analysis', label: `Analysing ${count(files.length, 'file')}` })
  const { findings, checked, fixes } = await analyse(project.path, files, { signal, cache: context.cache })
  run.update({ findings, checked })
  const newIds = await run.applyDismissals()
  await run.save()
  run.note({
    kind: 'step',
    outcome: 'ok',
    text: `Analysed ${count(files.length, 'file')}: ${count(findings.length, 'finding')}`,
  })
  const dismissed = new Set(run.state.findings.filter((finding) => finding.dismissed).map(({ id }) => id))
  const wanted = fixes
    .map((fix) => ({ ...fix, findingIds: fix.findingIds.map((id) => newIds.get(id) ?? id) }))
    .filter(({ findingIds }) => !findingIds.some((id) => dismissed.has(id)))
  return { files, fixes: wanted }
}

async function reviewProject(
  run: ActiveRun,
  request: z.output<typeof input>,
  endpoint: Endpoint | null,
  signal: AbortSignal,
) {
  const { project, context } = run
  const { fix, timeLimitSeconds, testCommand = null } = request
  const read = await scanAndAnalyse(run, request.scope, signal)
  if (!read) return done
  if (!project.trusted) {
    run.notice('untrusted', notTrusted(project))
    return done
  }
  const { files, fixes } = read
  const { engines } = await settingsOf(context)
  const masker = await runMasker(context, project, endpoint)
  await learnSecrets(
    masker,
    project.path,
    run.state.findings.filter(({ category }) => category === 'security').map(({ path }) => path),
  )

  const allFiles =
    request.scope.kind === 'all' ? undefined : async () => (await scan(run, { kind: 'all' }, signal)).files
  const fixers: Fixer[] = []
  const repair = fix && (request.repair ?? engines.repair)
  // Before repair: history knows what the code was, where repair can only guess.
  if (request.regressions ?? engines.regressions)
    fixers.push(regressionSearchOf(run, { scope: request.scope, undo: repair, masker, timeLimitSeconds }))
  if (repair) fixers.push(repairFixer({ files, allFiles, timeLimitSeconds, modelFollows: endpoint !== null }))
  if (fix && engines.lint) fixers.push(lintFixer(fixes))
  if (endpoint) {
    const agent = await agentOf(run, { endpoint, masker, signal, timeLimitSeconds })
    const dismissedIds = await run.places.dismissedAsReported()
    const onFinding = (finding: Finding) => run.addFinding(finding)
    fixers.push(reviewFixer(agent, { files, fix, dismissedIds, timeLimitSeconds, onFinding }))
  }
  const outcome = await fixing(
    run,
    {
      signal,
      masker,
      testCommand,
      timeLimitSeconds,
      ownCode: !endpoint,
      onBaseline: (checks, paths) => addToolFindings(run, files, checks, paths),
    },
    fixers,
  )
  if (!endpoint) run.notice('no_model', `${noModel} ${howToSetModel(context.door)}`)
  return outcome
}

export const review = workstationUseCase({
  summary:
    'Start a review: find problems, fix them in a workspace and prove each fix. An untrusted project is only analysed.',
  attempt: 'start a review',
  needs: 'run',
  input,
  async handler(request, context) {
    const project = await openProject(context, request.path)
    const endpoint = await endpointOf(context)
    return ActiveRun.start(context, project, { kind: 'review', request: null }, async (run, signal) => {
      const outcome = await reviewProject(run, request, endpoint, signal)
      const broken = await reportBrokenTests(run, request.scope, { signal, testCommand: request.testCommand })
      return { ...outcome, remarks: [...broken, ...outcome.remarks] }
    })
  },
})
