import { z } from 'zod'
import { Refusal } from '../../core/refusal.ts'
import { folderPath, workstationUseCase } from '../context.ts'
import { openProject } from '../projects/open.ts'
import { refuseUntrusted } from '../projects/trust.ts'
import { type HookInstaller, hookInstallers } from './installers.ts'

const hook = z.object({ path: folderPath, name: z.string().describe('A git hook, or a coding agent') })

function installerNamed(name: string): HookInstaller {
  if (Object.hasOwn(hookInstallers, name)) return hookInstallers[name]!
  const names = Object.keys(hookInstallers).join(', ')
  throw new Refusal('invalid', `There is no hook "${name}". Choose one of ${names}.`)
}

export const installHook = workstationUseCase({
  summary: "Install a hook that proves a project's work.",
  attempt: 'install a hook',
  needs: 'run',
  withheld: true,
  input: hook.extend({ command: z.string().min(1).describe('The shell command that the hook runs') }),
  async handler({ path, name, command }, context) {
    const installer = installerNamed(name)
    const project = await openProject(context, path)
    refuseUntrusted(project)
    const edit = await installer.install(project.path, command)
    await context.report({
      action: 'hook.installed',
      summary: `Installed the ${name} hook in ${project.name}`,
      projectId: project.id,
      data: { name },
    })
    return { name, ...edit }
  },
})

export const removeHook = workstationUseCase({
  summary: 'Remove a hook, and put back what was there before.',
  attempt: 'remove a hook',
  needs: 'run',
  withheld: true,
  input: hook,
  async handler({ path, name }, context) {
    const installer = installerNamed(name)
    const project = await openProject(context, path)
    const edit = await installer.remove(project.path)
    if (edit.files.length > 0)
      await context.report({
        action: 'hook.removed',
        summary: `Removed the ${name} hook from ${project.name}`,
        projectId: project.id,
        data: { name },
      })
    return { name, ...edit }
  },
})
