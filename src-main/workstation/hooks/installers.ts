import { installGitHook, removeGitHook } from '../../project/hooks/install.ts'
import type { GitHook } from '../../project/hooks/script.ts'
import { userGit } from '../../project/user-git.ts'
import { userEnvironment } from '../../sandbox/environment.ts'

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

export const hookInstallers: Record<string, HookInstaller> = {
  'pre-commit': gitHook('pre-commit'),
  'pre-push': gitHook('pre-push'),
}
