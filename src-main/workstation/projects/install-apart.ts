import { may } from '../../core/approvals/roles.ts'
import type { CheckSettings } from '../../core/check.ts'
import type { Masker, Workspace } from '../../core/ports.ts'
import type { Project } from '../../core/project.ts'
import type { Installer } from '../../proof/stages/dependencies.ts'
import { installInWorkspace } from '../../runners/dependencies.ts'
import type { WorkstationContext } from '../context.ts'
import { terminalOf } from './terminal.ts'

const ASK_A_PERSON =
  'Installing them takes a person: prove the change in the app, or with "countersign prove ID".'

const READ_IT_FIRST = 'Read the change, then prove it in the app, or with "countersign prove ID".'

interface Setting {
  settings: CheckSettings
  workspace: Workspace
  masker: Masker
  signal: AbortSignal
  /** A fixer makes the edits, so nobody has asked for what they would install. */
  unattended: boolean
  /** Without it, the install gets no credentials, and may run none of the change's code beside a shared cache. */
  vouched: boolean
}

function causeIn(output: string): string {
  const lines = output
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
  const errors = lines.filter((line) => /(\b|_)(err|error|fatal|not found)(\b|_)/i.test(line))
  return (errors.length > 0 ? errors.slice(0, 3) : lines.slice(-2)).join(' ').slice(0, 400)
}

/** Installs a change's dependencies in its workspace, for those who may install the project's own. */
export function installerFor(
  context: WorkstationContext,
  project: Project,
  { settings, workspace, masker, signal, unattended, vouched }: Setting,
): Installer {
  return async (job) => {
    if (unattended || !may(context.actor.role, 'run')) return ASK_A_PERSON
    if (!vouched && job.set.registry.downloadRunsBuildCode)
      return `Downloading them runs its build files. ${READ_IT_FIRST}`
    const progress = { kind: 'test', purpose: 'installing its dependencies', done: 0, total: null } as const
    context.emit({ type: 'progress', projectPath: project.path, progress })
    await using terminal = terminalOf(context, project, masker)
    terminal.heading(`$ ${job.command}  (changed dependencies, in the workspace)`)
    const given = { root: project.path, home: context.home, settings }
    const { exitCode, output, withheld } = await installInWorkspace(given, workspace, job, {
      signal,
      onOutput: terminal.print,
      withCredentials: vouched,
    })
    const command = await masker.mask(job.command)
    const ending = exitCode === null ? 'stopped' : `exit code ${exitCode}`
    await context.report({
      action: 'project.installed',
      summary: `Ran "${command}" in a workspace of ${project.name}: ${ending}`,
      projectId: project.id,
      data: { command, exitCode, apart: true },
    })
    signal.throwIfAborted()
    if (exitCode === 0) return null
    const cause = `Their install failed (${ending}): ${causeIn(await masker.mask(output))}`
    return withheld ? `${cause} It was given none of your registry credentials. ${READ_IT_FIRST}` : cause
  }
}
