import { posix } from 'node:path'
import type { Sighting } from '../sighting.ts'
import { readInterpreted, RUNS_DOWNLOAD, RUNS_UNKNOWN } from './interpreters.ts'
import { matchRules } from './match-rules.ts'
import { type Invocation, parseShell, type ShellPart } from './parse-shell.ts'
import { preciousPath } from './rules.ts'
import { UNKNOWN } from './words.ts'
import { innerCommands } from './wrappers.ts'

const MAX_DEPTH = 12
export const UNREADABLE = "It can't be parsed as shell, so what it does can't be known."

interface Context {
  depth: number
  /** Names of the files that the script has downloaded so far. */
  downloads: Set<string>
  /** What the enclosing command reads, which the commands inside it inherit. */
  input: Invocation['input']
}

/** `/bin/RM.exe` is `rm`, and `rimraf@5` is `rimraf`. */
const programName = (word: string) =>
  (word.split(/[/\\]/).at(-1) ?? '').toLowerCase().replace(/\.(exe|cmd|bat)$|(?<=.)@.*$/, '')

function judgeWrite(target: string, appends: boolean): string[] {
  const path = posix.normalize(target)
  if (/^\/dev\/([shv]d|xvd|nvme|r?disk|mmcblk|mapper\/)/.test(path)) return ['It writes straight to a disk.']
  if (appends) return []
  if (target === UNKNOWN) return ["The file that it overwrites can't be known from the text."]
  return preciousPath.test(path)
    ? ["It overwrites a file that is outside the project or can't be restored."]
    : []
}

async function judgeCommand(invocation: Invocation, context: Context): Promise<string[]> {
  const [name, ...args] = invocation.words
  if (name === undefined) return []
  const program = programName(name)
  if (context.depth > MAX_DEPTH || program.includes(UNKNOWN) || (program !== '[' && /[*?[]/.test(program)))
    return [invocation.takesDownload ? RUNS_DOWNLOAD : RUNS_UNKNOWN]
  if (name.includes('/') && context.downloads.has(program)) return [RUNS_DOWNLOAD]
  if (program === 'curl' || program === 'wget')
    for (const arg of args) context.downloads.add(programName(arg))

  const matched = matchRules(program, args)
  if (matched) return [matched]
  const reasons: string[] = []
  if (program === 'tee') {
    const appends = args.some((arg) => /^(-a|--append)$/.test(arg))
    reasons.push(...args.flatMap((arg) => judgeWrite(arg, appends)))
  }
  const inside = { ...context, depth: context.depth + 1, input: invocation.input }
  const interpreted = readInterpreted(program, args, invocation)
  if (interpreted.includes(RUNS_DOWNLOAD)) return [RUNS_DOWNLOAD]
  for (const next of [...interpreted, ...innerCommands(program, args)]) {
    if (typeof next === 'string') reasons.push(next)
    else if ('words' in next) reasons.push(...(await judgeCommand({ ...invocation, ...next }, inside)))
    // Text that is filled in first may hold any command at all.
    else if (next.script.includes(UNKNOWN) && program !== 'ssh') reasons.push(RUNS_UNKNOWN)
    else reasons.push(...(await judgeParts(next.script, inside)).map(({ reason }) => reason))
  }
  return reasons
}

async function judgePart(part: ShellPart, context: Context): Promise<string[]> {
  if (part.kind === 'unreadable') return [UNREADABLE]
  if (part.kind === 'command') return judgeCommand({ ...part, input: part.input ?? context.input }, context)
  const reasons = judgeWrite(part.target, part.appends)
  const empties = part.empties && !part.appends && !/^\/(dev|tmp)\//.test(part.target)
  return reasons.length === 0 && empties ? ['It empties a file.'] : reasons
}

async function judgeParts(script: string, context: Context): Promise<Sighting[]> {
  const sightings: Sighting[] = []
  for (const part of await parseShell(script)) {
    const { source, line, endLine } = part
    const seen = part.kind === 'command' ? [...part.words, part.input?.text].join(' ') : source
    for (const reason of new Set(await judgePart(part, context)))
      sightings.push({ reason, key: `${reason} ${seen}`, command: source, line, endLine })
    if (part.kind === 'write' && /^(curl|wget)\s/.test(source))
      context.downloads.add(programName(part.target))
  }
  return sightings
}

/** Every destructive part of some shell text. */
export const judgeScript = (script: string): Promise<Sighting[]> =>
  judgeParts(script, { depth: 0, downloads: new Set(), input: null })
