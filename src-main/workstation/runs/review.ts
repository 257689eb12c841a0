import { z } from 'zod'
import { analyse } from '../../analysis/analyse.ts'
import type { Scope } from '../../core/project.ts'
import { count } from '../../core/words.ts'
import type { Endpoint } from '../../fixers/agent/api.ts'
import { cacheFolder } from '../../platform/home.ts'
import { scanProject } from '../../project/scan.ts'
import { dismissalsOf } from '../../store/workstation/dismissals.ts'
import { folderPath, workstationUseCase } from '../context.ts'
import { shellCommand } from '../projects/check-settings.ts'
import { openProject } from '../projects/open.ts'
import { learnSecrets } from '../projects/secrets.ts'
import { notTrusted } from '../projects/trust.ts'
import { endpointOf, howToSetModel, settingsOf } from '../settings/current.ts'
import { ActiveRun, type RunOutcome } from './active-run.ts'
import { agentOf, runOutcomeOf, runMasker } from './agent.ts'
import { keepLintFixes, repairTests } from './fixers.ts'
import { fixing } from './fixing.ts'
import { scopeSchema, timeLimit } from './inputs.ts'

const input = z.object({
  path: folderPath,
  scope: scopeSchema,
  fix: z.boolean().default(true),
  repair: z.boolean().optional().describe('Overrides the setting for test-guided repair'),
  testCommand: shellCommand.optional(),
  timeLimitSeconds: timeLimit.describe('For test-guided repair, and again for the agent'),
})

const done: RunOutcome = { end: 'done', remarks: [] }

const noModel =
  'No model is set, so only the built-in engines ran. A model would also read each file for logic and security faults that no rule or test catches, and write fixes longer than a line.'

/** Reads the project without running any of it. Returns null when there is nothing to read. */
async function scanAndAnalyse(run: ActiveRun, scope: Scope, signal: AbortSignal) {
  const { project, context } = run
  if (project.warning) run.notice('large_folder', project.warning)
  run.progress({ phase: 'scan', label: 'Listing files' })
  const { files, leftOut } = await scanProject(project.path, {
    signal,
    scope,
    cacheFolder: cacheFolder(context.home),
    home: context.home,
  })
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
  await run.applyDismissals()
  run.note({
    kind: 'step',
    outcome: 'ok',
    text: `Analysed ${count(files.length, 'file')}: ${count(findings.length, 'finding')}`,
  })
  return { files, fixes }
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

  return fixing(run, { signal, masker, testCommand, timeLimitSeconds }, async (stack) => {
    const search = fix && (request.repair ?? engines.repair)
    const suspects =
      search || endpoint ? await repairTests(run, stack, { files, timeLimitSeconds, search }) : []
    if (fix && engines.lint) await keepLintFixes(run, stack, fixes)
    if (!endpoint) {
      run.notice('no_model', `${noModel} ${howToSetModel(context.door)}`)
      return done
    }
    const agent = await agentOf(run, { endpoint, masker, signal, timeLimitSeconds })
    const findings = run.state.findings.filter((finding) => !finding.dismissed && !finding.changeId)
    const dismissedIds = [...(await dismissalsOf(context.store.db, project.id)).keys()]
    const editSession = stack.sessionFor({ engine: 'agent', name: endpoint.model })
    const outcome = await agent.review(editSession, {
      files,
      findings,
      suspects,
      fix,
      dismissedIds,
      onFinding: (finding) => run.addFinding(finding),
    })
    await run.applyDismissals()
    return runOutcomeOf(run, outcome)
  })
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
    return ActiveRun.start(context, project, { kind: 'review', request: null }, (run, signal) =>
      reviewProject(run, request, endpoint, signal),
    )
  },
})
