import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type CheckResult, type CheckSettings, countsOf } from '../core/check.ts'
import type { Project } from '../core/project.ts'
import { Refusal } from '../core/refusal.ts'
import type { FileEdit } from '../core/revision.ts'
import type { Activity } from '../core/run.ts'
import { CachedCheckRunner } from '../proof/cached-check-runner.ts'
import { type CheckSetup, describeCheck } from '../proof/check-run.ts'
import { CheckTimes } from '../proof/check-times.ts'
import { ProofSession } from '../proof/session.ts'
import { ChangedDependencies } from '../proof/stages/dependencies.ts'
import { StoredResults } from '../proof/stored-results.ts'
import { createCheckRunner } from '../runners/runner.ts'
import type { LearningMasker } from '../secrets/masking.ts'
import { acquireWorkspace, type HeldWorkspace } from '../workspace/workspaces.ts'
import type { WorkstationContext } from './context.ts'
import { checkSettingsOf } from './projects/check-settings.ts'
import { installerFor } from './projects/install-apart.ts'
import { projectMasker } from './projects/secrets.ts'
import { terminalOf } from './projects/terminal.ts'
import { refuseUntrusted } from './projects/trust.ts'
import { refuseUnsandboxed } from './projects/unsandboxed.ts'

export interface ProofSessionOptions {
  signal: AbortSignal
  /** The edits that turn the folder into the old code, when the folder already holds the work to prove. */
  base?: readonly FileEdit[]
  onProgress?: CheckSetup['onProgress']
  /** The user holds these edits or has had them to read, unlike a patch that has just arrived. */
  vouched?: boolean | undefined
  /** Only the user's own code and the built-in engines' edits run, which needs no leave to go without a sandbox. */
  ownCode?: boolean | undefined
  /** Replaces the project's test command. */
  testCommand?: string | null | undefined
  timeLimitSeconds?: number | undefined
  masker?: LearningMasker
  runId?: string
  /** A fixer makes the edits, so dependencies that they change are not installed. */
  unattended?: boolean
  note?: (activity: Omit<Activity, 'at'>) => void
}

const testTimeKey = (project: Project) => `test-time/${project.path}`

/** How long the project's tests took when they were last measured. */
export async function lastTestMs(
  { cache }: WorkstationContext,
  project: Project,
): Promise<number | undefined> {
  return Number(await cache.get(testTimeKey(project))) || undefined
}

/** Failing tests are a result like any other. Only a check that gave none is marked as failed. */
function activityOf({ outcome, problem }: CheckResult, text: string): Omit<Activity, 'at'> {
  return {
    kind: 'check',
    outcome: outcome === 'passed' || outcome === 'failed' ? 'ok' : 'failed',
    text,
    ...(problem && { detail: problem }),
  }
}

function observers(
  context: WorkstationContext,
  project: Project,
  settings: CheckSettings,
  options: ProofSessionOptions,
  terminal: ReturnType<typeof terminalOf>,
) {
  return {
    onStart: (kind, purpose) => terminal.heading(`$ ${settings.commands[kind]}  (${purpose})`),
    onOutput: terminal.print,
    onProgress: options.onProgress,
    onStored(check) {
      const text = `${describeCheck(check)} (baseline, measured earlier on the same files)`
      terminal.heading(text)
      options.note?.(activityOf(check, text))
    },
    async onResult(check, treeHash, purpose) {
      const { kind, command, outcome, exitCode, durationMs, sandbox, partial } = check
      const summary = `${describeCheck(check)} (${purpose})`
      options.note?.(activityOf(check, summary))
      if (kind === 'test' && !partial) await context.cache.set(testTimeKey(project), String(durationMs))
      await context.report({
        action: 'check.ran',
        summary,
        projectId: project.id,
        runId: options.runId ?? null,
        data: {
          kind,
          command,
          outcome,
          exitCode,
          durationMs,
          sandbox,
          partial,
          treeHash,
          ...countsOf(check),
        },
      })
    },
  } satisfies Partial<CheckSetup>
}

function mutantSecondsByDefault(): number | null {
  const text = process.env.COUNTERSIGN_MUTANT_SECONDS?.trim()
  if (!text) return null
  if (/^\d{1,5}(\.\d+)?$/.test(text)) return Number(text)
  throw new Refusal(
    'invalid',
    `COUNTERSIGN_MUTANT_SECONDS is "${text}". Give a number of seconds, or 0 for no mutants.`,
  )
}

/** Sets a session up, and releases its workspaces once `work` is over. */
export async function withProofSession<T>(
  context: WorkstationContext,
  project: Project,
  options: ProofSessionOptions,
  work: (proofSession: ProofSession) => Promise<T>,
): Promise<T> {
  refuseUntrusted(project)
  if (!options.ownCode) await refuseUnsandboxed(context, project)
  const { signal, testCommand, unattended = false } = options
  const saved = await checkSettingsOf(context, project)
  const settings = testCommand ? { ...saved, commands: { ...saved.commands, test: testCommand } } : saved
  const held: Promise<HeldWorkspace>[] = []
  const another = () => {
    const acquiring = acquireWorkspace(context.home, project.path, signal)
    held.push(acquiring)
    return acquiring
  }
  try {
    const [workspace, runner, masker] = await Promise.all([
      another(),
      createCheckRunner({ root: project.path, home: context.home, settings, projectId: project.id }),
      options.masker ?? projectMasker(context.home, project.path, settings),
    ])
    await using terminal = terminalOf(context, project, masker)
    const times = new CheckTimes(
      settings.timeLimitSeconds,
      options.timeLimitSeconds,
      settings.mutantSeconds ?? mutantSecondsByDefault(),
    )
    const install = installerFor(context, project, {
      settings,
      workspace,
      masker,
      signal,
      unattended,
      vouched: options.vouched ?? false,
    })
    const setup = {
      workspace,
      dependencies: new ChangedDependencies(workspace, install),
      runner,
      masker,
      times,
      signal,
      ...observers(context, project, settings, options, terminal),
    }
    const stored = new StoredResults(context.cache, await circumstancesOf(project, settings))
    return await work(new ProofSession(new CachedCheckRunner(setup, stored), options.base ?? [], another))
  } finally {
    await Promise.all(held.map(async (acquiring) => (await acquiring.catch(() => null))?.release()))
  }
}

/** What decides a check's result, besides the tree. Only its hash is kept. */
async function circumstancesOf(project: Project, settings: CheckSettings) {
  const envFiles = await Promise.all(
    settings.envFiles.map((file) => readFile(join(project.path, file), 'utf8').catch(() => null)),
  )
  const variables = ['PATH', ...settings.envVariables].map((name) => process.env[name] ?? null)
  return { path: project.path, settings: { ...settings, mutantSeconds: undefined }, envFiles, variables }
}
