import type { Hit, Inspection } from '../core/decisions/decision.ts'
import { addedLineNumbers, foldRenames } from '../core/edits/line-diff.ts'
import type { FileEdit } from '../core/revision.ts'
import { lineIndex } from '../languages/line-index.ts'
import { distinctSecrets, findSecrets, withoutSecrets } from '../secrets/find-secrets.ts'
import { judgeScript } from './commands/judge.ts'
import { destructiveInFile } from './commands/script-files.ts'
import { gamingInFile } from './gaming/gaming.ts'
import type { Inspected } from './inspect.ts'
import { editedFiles } from './shortcuts/edited-file.ts'
import { suspectsIn } from './shortcuts/find.ts'
import type { Sighting } from './sighting.ts'

/** For each guardrail. More would only lengthen a decision that has already failed. */
const MAX_HITS = 100
const MAX_COMMAND_LENGTH = 300

type Hits = Omit<Inspection, 'shortcuts'>

interface Version {
  path: string
  text: string
}

const decoder = new TextDecoder()
const versionOf = (path: string, bytes: Uint8Array | null): Version => ({
  path,
  text: bytes ? decoder.decode(bytes) : '',
})

async function shown(command: string): Promise<string> {
  const safe = (await withoutSecrets(command)).trim()
  return safe.length > MAX_COMMAND_LENGTH ? `${safe.slice(0, MAX_COMMAND_LENGTH)}…` : safe
}

/** Those on an added line, and those that the edit brings about from afar, through a variable or an alias. */
async function introduced(
  find: (path: string, text: string) => Promise<Sighting[]>,
  before: Version,
  after: Version,
  added: Set<number>,
): Promise<Hit[]> {
  const sightings = await find(after.path, after.text)
  if (sightings.length === 0) return []
  const old = new Set((await find(before.path, before.text)).map(({ key }) => key))
  const touches = ({ line, endLine }: Sighting) =>
    Array.from({ length: endLine - line + 1 }, (_, index) => line + index).some((at) => added.has(at))
  const fresh = sightings.filter((sighting) => !old.has(sighting.key) || touches(sighting))
  return Promise.all(
    fresh.slice(0, MAX_HITS).map(async ({ reason, line, command }) => ({
      detail: reason,
      path: after.path,
      line,
      ...(command !== undefined && { command: await shown(command) }),
    })),
  )
}

async function addedSecrets({ path, text }: Version, added: Set<number>): Promise<Hit[]> {
  const place = lineIndex(text)
  const secrets = (await findSecrets(text, path)).filter(({ start }) => added.has(place(start).line))
  return distinctSecrets(secrets).map(({ label, start }) => ({
    detail: label,
    path,
    line: place(start).line,
  }))
}

async function inspectEdit(edit: FileEdit): Promise<Hits> {
  const before = versionOf(edit.renamedFrom ?? edit.path, edit.base)
  const after = versionOf(edit.path, edit.next)
  const added = addedLineNumbers(edit)
  // A comma after a package script changes its line but not the script, so there the keys alone decide.
  const scriptLines = edit.path.endsWith('package.json') ? new Set<number>() : added
  return {
    secrets: await addedSecrets(after, added),
    destructive: await introduced(destructiveInFile, before, after, scriptLines),
    gaming: await introduced(gamingInFile, before, after, added),
  }
}

async function inspectCommand(text: string): Promise<Hits> {
  const command = await shown(text)
  const reasons = new Set((await judgeScript(text)).map(({ reason }) => reason))
  return {
    secrets: distinctSecrets(await findSecrets(text)).map(({ label }) => ({ detail: label, command })),
    destructive: [...reasons].map((detail) => ({ detail, command })),
    gaming: [],
  }
}

function plainShortcuts(edits: readonly FileEdit[]): Promise<Inspection['shortcuts']> {
  const plain = suspectsIn(editedFiles(edits)).filter(({ when }) => when === 'nothing')
  return Promise.all(
    plain.slice(0, MAX_HITS).map(async ({ kind, path, line, reason }) => ({
      kind,
      path,
      line,
      reason: await withoutSecrets(reason),
    })),
  )
}

export async function inspect({ edits, commands }: Inspected): Promise<Inspection> {
  const parts: Hits[] = []
  for (const command of commands) parts.push(await inspectCommand(command))
  for (const edit of foldRenames(edits)) if (edit.next !== null) parts.push(await inspectEdit(edit))
  const gather = (kind: keyof Hits) => parts.flatMap((part) => part[kind]).slice(0, MAX_HITS)
  return {
    secrets: gather('secrets'),
    destructive: gather('destructive'),
    gaming: gather('gaming'),
    shortcuts: await plainShortcuts(edits),
  }
}
