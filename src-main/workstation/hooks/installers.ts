import { installGitHook, removeGitHook } from '../../project/hooks/install.ts'
import type { GitHook } from '../../project/hooks/script.ts'
import { installStopHook, removeStopHook } from '../../project/hooks/stop-hook.ts'
import { userGit } from '../../project/user-git.ts'
import { userEnvironment } from '../../sandbox/environment.ts'
import { type StopHookFormat, stopHookFormats } from '../agents/stop-hook-formats.ts'

interface HookEdit {
  /** The files that were written, as absolute paths. None when there was nothing to remove. */
  files: string[]
  /** Sentences for the user. */
  notes: string[]
}

export interface HookInstaller {
  /** `command` is a line of POSIX shell that runs `countersign hooks run NAME`. Installing twice installs once. */
  install: (root: string, command: string) => Promise<HookEdit>
  /** Leaves the files as they were before. */
  remove: (root: string) => Promise<HookEdit>
}

const gitHook = (hook: GitHook): HookInstaller => ({
  install: async (root, command) =>
    installGitHook(root, userGit(root, await userEnvironment()), hook, command),
  remove: async (root) => removeGitHook(root, userGit(root, await userEnvironment()), hook),
})

const stopHook = (agent: string, format: StopHookFormat): HookInstaller => ({
  install: async (root, command) => ({
    files: [
      await installStopHook(root, userGit(root, await userEnvironment()), { ...format, agent }, command),
    ],
    notes: [format.note ?? `${format.name} runs it from its next session in this folder.`],
  }),
  remove: async (root) => ({
    files: await removeStopHook(root, userGit(root, await userEnvironment()), { ...format, agent }),
    notes: [],
  }),
})

export const hookInstallers: Record<string, HookInstaller> = {
  'pre-commit': gitHook('pre-commit'),
  'pre-push': gitHook('pre-push'),
  ...Object.fromEntries(
    Object.entries(stopHookFormats).map(([agent, format]) => [agent, stopHook(agent, format)]),
  ),
}
