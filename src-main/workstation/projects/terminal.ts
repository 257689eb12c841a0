import { z } from 'zod'
import type { Masker } from '../../core/ports.ts'
import type { Project } from '../../core/project.ts'
import { Refusal } from '../../core/refusal.ts'
import { installCommand } from '../../runners/install.ts'
import { runInFolder } from '../../sandbox/terminal.ts'
import { maskedStream } from '../../secrets/masked-stream.ts'
import { folderPath, type WorkstationContext, workstationUseCase } from '../context.ts'
import { stoppable } from '../stoppable.ts'
import { checkSettingsOf } from './check-settings.ts'
import { openProject } from './open.ts'
import { projectMasker } from './secrets.ts'
import { refuseUntrusted } from './trust.ts'

/** Writes to the project's terminal pane, with secrets masked. Disposal waits for the last of it. */
export function terminalOf({ emit }: WorkstationContext, project: Project, masker: Masker) {
  const { add: print, ...stream } = maskedStream(masker, (data) =>
    emit({ type: 'terminal', projectPath: project.path, data }),
  )
  const heading = (text: string) => print(`\r\n\x1b[2m${text.replaceAll(/\p{Cc}/gu, ' ')}\x1b[0m\r\n`)
  return { ...stream, print, heading }
}

/** Runs a command in the user's own folder, outside the sandbox, and logs how it ended. */
export async function runInProject(
  context: WorkstationContext,
  project: Project,
  command: string,
  logged: { action: 'command.ran' | 'project.installed'; changeId?: string },
): Promise<number | null> {
  refuseUntrusted(project)
  const masker = await projectMasker(context.home, project.path, await checkSettingsOf(context, project))
  await using terminal = terminalOf(context, project, masker)
  const { exitCode } = await stoppable(
    context,
    (signal) => {
      terminal.heading(`$ ${command}`)
      return runInFolder(command, project.path, { signal, onOutput: terminal.print })
    },
    project,
  )
  const shown = await masker.mask(command)
  await context.report({
    ...logged,
    summary: `Ran "${shown}" in ${project.name}: ${exitCode === null ? 'stopped' : `exit code ${exitCode}`}`,
    projectId: project.id,
    data: { command: shown, exitCode },
  })
  return exitCode
}

export const install = workstationUseCase({
  summary: "Install a project's dependencies, in its own folder.",
  attempt: 'install dependencies',
  needs: 'run',
  input: z.object({
    path: folderPath,
    agreed: z.string().optional().describe('The command that the caller was shown'),
  }),
  async handler({ path, agreed }, context) {
    const project = await openProject(context, path)
    const command = await installCommand(project.path)
    if (!command)
      throw new Refusal(
        'not_found',
        `${project.name} has no list of dependencies that Countersign knows how to install.`,
      )
    if (agreed !== undefined && agreed !== command)
      throw new Refusal(
        'conflict',
        `The project has changed, and now installs with "${command}". Nothing was run; ask again.`,
      )
    return {
      command,
      exitCode: await runInProject(context, project, command, { action: 'project.installed' }),
    }
  },
})
