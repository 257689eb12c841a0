import { execFile } from 'node:child_process'
import { dirname } from 'node:path'
import { errorCode, Refusal } from '../core/refusal.ts'

/** Inside a hook these are set, and would point at some other repository or index. */
const LOCATING = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|QUARANTINE_PATH)$/

interface GitCall {
  input?: string | Uint8Array
  env?: Record<string, string>
  signal?: AbortSignal
  /** Latin-1 gives every byte back. */
  encoding?: 'utf8' | 'latin1'
  /** Hears what git and the programs that it starts say on stderr. */
  onOutput?: (text: string) => void
}

/** git ran, and exited with an error. */
export class GitFailure extends Refusal {
  readonly said: string

  constructor(command: string | undefined, said: string) {
    super('conflict', `git ${command} failed. ${said}`.trim())
    this.said = said
  }
}

/** Gives stdout, and where that is text, without its last line end. */
export type UserGit = (args: string[], call?: GitCall) => Promise<string>

/** git as the user runs it, with their identity, filters, hooks and signing. So only for a trusted folder. */
export function userGit(folder: string, environment: Record<string, string>): UserGit {
  const inherited = Object.fromEntries(Object.entries(environment).filter(([name]) => !LOCATING.test(name)))
  return (args, { input = '', env, signal, encoding = 'utf8', onOutput } = {}) =>
    new Promise((resolve, reject) => {
      // Windows looks for a program in the working folder first, so that is never the project.
      const options = { cwd: dirname(process.execPath), env: { ...inherited, ...env }, signal, encoding }
      const child = execFile(
        'git',
        ['-C', folder, ...args],
        { ...options, maxBuffer: Infinity, windowsHide: true },
        (error, out, said) => {
          if (!error) resolve(encoding === 'utf8' ? out.replace(/\n$/, '') : out)
          else if (signal?.aborted) reject(signal.reason)
          else if (errorCode(error) === 'ENOENT')
            reject(new Refusal('unavailable', 'git was not found. Install it and try again.'))
          else reject(new GitFailure(args[0], said.trim()))
        },
      )
      if (onOutput) child.stderr?.on('data', onOutput)
      child.stdin?.on('error', () => {}).end(input)
    })
}
