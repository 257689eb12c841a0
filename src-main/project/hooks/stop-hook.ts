import { mkdir, readFile, rm, rmdir, writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { isText } from '../../core/bytes.ts'
import { Refusal } from '../../core/refusal.ts'
import { folderName } from '../../platform/lock.ts'
import { gitPrefix, requireRepository } from '../git.ts'
import { nullIfMissing } from '../missing.ts'
import type { UserGit } from '../user-git.ts'
import { withHook, withoutHook } from './agent-settings.ts'
import { hookedFolders, projectAt, register, unregister } from './install.ts'
import { commandKey, readScript } from './script.ts'

interface StopHook {
  agent: string
  /** From the project's folder. */
  file: string
  event: string
  blank: object
  entry: (command: string) => object
}

/** The settings before and after the hook was added. null: there was no file. */
interface Undo {
  before: string | null
  after: string
}

/** Settings are often committed, so they name no path, and do nothing in a clone where the hook is not installed. */
const commandFor = (agent: string) => `sh -c 'eval "$(git config --local ${commandKey(agent)})"'`

async function placesFor(root: string, git: UserGit, { agent, file, event }: StopHook) {
  await requireRepository(root, 'A stop hook needs one, to tell what the agent changed.')
  const gitPath = async (name: string) => resolve(root, await git(['rev-parse', '--git-path', name]))
  const fromTop = (await gitPrefix(root)) + file
  const path = join(root, file)
  const bytes = await readFile(path).catch(nullIfMissing)
  if (bytes && !isText(bytes))
    throw new Refusal('invalid', `${file} is not UTF-8 text, so it is left as it is.`)
  const exclusion = `# countersign's ${agent} hook\n/${fromTop.replaceAll(/[*?[\\]/g, '\\$&')}\n`
  return {
    path,
    text: bytes?.toString() ?? null,
    hook: { file, event, command: commandFor(agent) },
    undoFile: await gitPath(`countersign-${agent}-${folderName(fromTop)}.json`),
    exclude: await gitPath('info/exclude'),
    // As the Latin-1 that the file is read in.
    exclusion: Buffer.from(exclusion).toString('latin1'),
  }
}

/** `command` is a line of shell. Gives the settings file. */
export async function installStopHook(
  root: string,
  git: UserGit,
  stopHook: StopHook,
  command: string,
): Promise<string> {
  const { path, text, hook, undoFile, exclude, exclusion } = await placesFor(root, git, stopHook)
  const start = text?.trim() ? text : `${JSON.stringify(stopHook.blank, null, 2)}\n`
  const after = withHook(start, hook, stopHook.entry(hook.command))
  await register(root, git, stopHook.agent, command)
  if (after === text) return path
  await writeFile(undoFile, JSON.stringify({ before: text, after } satisfies Undo), { mode: 0o600 })
  await mkdir(dirname(path), { recursive: true })
  await writeFile(path, after)
  const excluded = (await readScript(exclude)) ?? ''
  // A file that is only ours would otherwise count as work to prove.
  if (text === null && !excluded.includes(exclusion)) {
    await mkdir(dirname(exclude), { recursive: true })
    await writeFile(exclude, exclusion + excluded, 'latin1')
  }
  return path
}

/** Settings that nobody has edited since get their old bytes back. Gives the files that were written. */
export async function removeStopHook(root: string, git: UserGit, stopHook: StopHook): Promise<string[]> {
  const { path, text, hook, undoFile, exclude, exclusion } = await placesFor(root, git, stopHook)
  const undo = JSON.parse((await readFile(undoFile, 'utf8').catch(nullIfMissing)) ?? 'null') as Undo | null
  const rest = undo?.after === text ? undo.before : text?.trim() ? withoutHook(text, hook) : text
  // Each project has settings of its own, so this is no way to take the hook from another.
  if ((await hookedFolders(root, stopHook.agent)).includes(await projectAt(root)))
    await unregister(root, git, stopHook.agent)
  const excluded = await readScript(exclude)
  if (excluded?.includes(exclusion)) await writeFile(exclude, excluded.replace(exclusion, ''), 'latin1')
  if (rest === null && text !== null) {
    await rm(path)
    // Only if that leaves it empty.
    await rmdir(dirname(path)).catch(() => undefined)
  } else if (rest !== null && rest !== text) await writeFile(path, rest)
  await rm(undoFile, { force: true })
  return rest === text ? [] : [path]
}
