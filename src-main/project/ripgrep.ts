import { spawn } from 'node:child_process'
import { unpacked } from '../platform/app-files.ts'

export const OWN_FILES = ['--hidden', '--glob=!.git', '--glob=!node_modules']

/** Honours the folder's own ignore files, as if it were a repository. */
export const STANDING_ALONE = ['--no-require-git', '--no-ignore-parent']

interface Options {
  cwd: string
  signal?: AbortSignal | undefined
  separator: string
  /** Gets the records as they come. Returns false when it has had enough. */
  onRecords: (records: string[]) => boolean
}

/** Resolves to what ripgrep said on stderr if it failed, or else to ''. */
export async function ripgrep(
  args: string[],
  { cwd, signal, separator, onRecords }: Options,
): Promise<string> {
  const { rgPath } = await import('@vscode/ripgrep')
  signal?.throwIfAborted()
  const child = spawn(unpacked(rgPath), ['--no-config', '--no-messages', '--no-ignore-messages', ...args], {
    cwd,
    signal,
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  })
  let partial = ''
  let complaint = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint += text))
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    const records = (partial + text).split(separator)
    partial = records.pop()!
    if (onRecords(records)) return
    child.stdout.destroy()
    child.kill()
  })
  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(signal?.aborted ? signal.reason : error))
    child.on('close', (exitCode) => resolve(exitCode === 2 ? complaint.trim() : ''))
  })
}

/** The files that ripgrep would search with these flags, outside `.git` and `node_modules`. */
export async function ripgrepFiles(root: string, flags: string[], signal?: AbortSignal): Promise<string[]> {
  const paths: string[] = []
  const onRecords = (found: string[]) => {
    paths.push(...found)
    return true
  }
  // A later glob wins, so the exclusions come last.
  const args = ['--files', '--null', '--path-separator=/', ...flags, ...OWN_FILES]
  await ripgrep(args, { cwd: root, signal, separator: '\0', onRecords })
  return paths
}
