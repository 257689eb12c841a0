import { execFile } from 'node:child_process'
import { devNull } from 'node:os'
import { dirname } from 'node:path'
import { errorCode, Refusal } from '../core/refusal.ts'

/** The folder may be untrusted, and a repository's config can name programs for git to run. */
const INERT = [
  '--no-optional-locks',
  '--no-pager',
  '-c',
  'core.fsmonitor=',
  '-c',
  `core.hooksPath=${devNull}`,
]

function gitEnvironment(): NodeJS.ProcessEnv {
  // Inside a git hook, these would point at some other repository.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH)/.test(name))
  // A partial clone would fetch missing objects into .git, by a command of its own choosing.
  return { ...Object.fromEntries(inherited), GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', LC_ALL: 'C' }
}

/** Never for a command that writes to a project. Any failure is a Refusal with git's own words. */
export function runGit(root: string, args: string[], input: string | Uint8Array = ''): Promise<Buffer> {
  // Windows looks for a program in the working folder first, so that is never the project.
  const options = {
    cwd: dirname(process.execPath),
    env: gitEnvironment(),
    maxBuffer: Infinity,
    windowsHide: true,
  }
  return new Promise((resolve, reject) => {
    const child = execFile(
      'git',
      [...INERT, '-C', root, ...args],
      { ...options, encoding: 'buffer' },
      (error, out, said) => {
        if (!error) resolve(out)
        else if (errorCode(error) === 'ENOENT')
          reject(new Refusal('unavailable', 'git was not found. Install it and try again.'))
        else reject(new Refusal('invalid', `git could not read ${root}. ${said.toString().trim()}`))
      },
    )
    child.stdin?.on('error', () => {}).end(input)
  })
}

/** One line of output, or null if git has no answer. */
export const askGit = (root: string, args: string[]): Promise<string | null> =>
  runGit(root, args).then(
    (output) => output.toString().replace(/\n$/, ''),
    () => null,
  )

export const recordsOf = (output: Buffer): string[] => output.toString().split('\0').slice(0, -1)

/** Options that switch off every content filter, which git would run to compare a file with the index. */
export async function withoutFilters(root: string): Promise<string[]> {
  const keys = recordsOf(await runGit(root, ['config', '--null', '--name-only', '--list']))
  const filters = new Set(keys.flatMap((key) => /^filter\.(.*)\.\w+$/s.exec(key)?.[1] ?? []))
  return [...filters].flatMap((name) => {
    if (!/^[\w .-]*$/.test(name)) {
      throw new Refusal(
        'invalid',
        `The git filter "${name}" cannot be switched off. Review the whole project instead.`,
      )
    }
    return ['clean=', 'smudge=', 'process=', 'required=false'].flatMap((setting) => [
      '-c',
      `filter.${name}.${setting}`,
    ])
  })
}
