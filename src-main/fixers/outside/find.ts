import { access, constants, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, delimiter, isAbsolute, join, resolve } from 'node:path'
import splitCommand from 'string-argv'
import type { AgentProgram } from '../../core/outside-agent.ts'
import { Refusal } from '../../core/refusal.ts'
import { exists } from '../../platform/files.ts'
import { accessByName, type KnownAgent, knownAgents } from './catalogue.ts'

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s

const endings = process.platform === 'win32' ? ['.exe', '.cmd', ''] : ['']

const canRun = (file: string) =>
  access(file, constants.X_OK).then(
    async () => (await stat(file)).isFile(),
    () => false,
  )

/** `path` is a PATH. */
export async function findProgram(name: string, path: string): Promise<string | null> {
  const folders = path.split(delimiter).filter((folder) => isAbsolute(folder))
  for (const file of isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name)))
    for (const ending of endings) if (await canRun(file + ending)) return file + ending
  return null
}

/** The agent starts in a workspace, so a path that it is given must not depend on the folder. */
async function anchored(word: string, from: string): Promise<string> {
  if (word.startsWith('~/')) return join(homedir(), word.slice(2))
  return /^[^-].*[./\\]|^\.\//.test(word) && (await exists(resolve(from, word))) ? resolve(from, word) : word
}

export const installCommand = (agent: KnownAgent): string => `npm install -g ${agent.package}`

function notInstalled(program: string, known: KnownAgent | undefined): Refusal {
  const names = knownAgents.map(({ id }) => id).join(', ')
  return new Refusal(
    'not_found',
    known
      ? `${known.name} can't be started: there is no program "${program}". Install it with "${installCommand(known)}".`
      : `There is no agent or program "${program}". Name one of ${names}, or give a command that speaks the Agent Client Protocol.`,
  )
}

/** What to start for a known agent's id or for a command, whose relative paths lead from the folder `from`. */
export async function findAgent(text: string, from: string, path: string): Promise<AgentProgram> {
  const byId = knownAgents.find(({ id }) => id === text.trim().toLowerCase())
  const words = byId?.argv ?? splitCommand(text)
  const start = words.findIndex((word) => !ASSIGNMENT.test(word))
  const [given, ...args] = await Promise.all(words.slice(start).map((word) => anchored(word, from)))
  if (start < 0 || !given) throw new Refusal('invalid', 'The command for the agent names no program.')
  const known = knownAgents.find(
    (agent) =>
      agent.argv[0] === basename(given) ||
      args.some((arg) => arg.replace(/(?<=.)@[^@]*$/, '') === agent.package),
  )
  const program = await findProgram(given, path)
  if (!program) throw notInstalled(given, known?.argv[0] === given ? known : undefined)
  const firstFlag = [...args, '-'].findIndex((arg) => arg.startsWith('-'))
  const named = [given, ...args.slice(0, Math.min(firstFlag, 2))].map((word) => basename(word))
  return {
    name: known?.name ?? named.join(' ').slice(0, 80),
    argv: [program, ...args],
    env: Object.fromEntries(
      words.slice(0, start).map((word) => ASSIGNMENT.exec(word)?.slice(1) ?? []),
    ) as Record<string, string>,
    access: known?.access ?? accessByName(basename(given)),
    login: known?.login ?? null,
  }
}
