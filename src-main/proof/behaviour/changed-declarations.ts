// Which functions and constants a step changes, each with its old form.
import { basename } from 'node:path'
import { isText, textOf } from '../../core/bytes.ts'
import { foldRenames } from '../../core/edits/line-diff.ts'
import type { NotCompared } from '../../core/evidence.ts'
import type { Workspace } from '../../core/ports.ts'
import type { FileEdit } from '../../core/revision.ts'
import { type Declaration, TOP_LEVEL } from '../../languages/declarations/declaration.ts'
import { declarationJobs } from '../../languages/declarations/jobs.ts'
import { isJavaScript } from '../../languages/javascript/syntax-tree.ts'
import { isRunnerConfig, isTestFile } from '../../runners/test-files.ts'
import { changedCodeIn } from '../coverage/request.ts'
import type { Language } from './source-text.ts'

const LARGEST_FILE_BYTES = 512 * 1024

export const languageOf = (path: string): Language | null =>
  /\.d\.[cm]?ts$/.test(path)
    ? null
    : isJavaScript(path)
      ? 'javascript'
      : path.endsWith('.py')
        ? 'python'
        : null

export const isSource = (path: string): boolean =>
  languageOf(path) !== null && !isTestFile(path) && !isRunnerConfig(path)

export interface Declared extends Declaration {
  path: string
}

export interface SourceFile {
  path: string
  text: string
  declarations: Declared[]
}

export async function sourceFileOf(
  path: string,
  bytes: Uint8Array | null,
  signal: AbortSignal,
): Promise<SourceFile | null> {
  if (!bytes || bytes.length > LARGEST_FILE_BYTES || !isText(bytes)) return null
  const text = textOf(bytes)
  const found = await declarationJobs.run('declarationsIn', [path, text], signal)
  return found && { path, text, declarations: found.map((each) => ({ ...each, path })) }
}

export const leftOut = (
  { name, path, line }: Pick<Declared, 'name' | 'path' | 'line'>,
  reason: string,
): NotCompared => ({
  function: name === TOP_LEVEL ? `${TOP_LEVEL} of ${path}` : name,
  path,
  line,
  reason,
})

export interface ChangedDeclarations {
  /** The changed source files, on each side. */
  files: { old: SourceFile[]; now: SourceFile[] }
  /** The old form of each declaration in them that has one. */
  oldOf: Map<Declared, Declared>
  /** With the lines of each that changed. */
  changed: Map<Declared, number[]>
  notCompared: NotCompared[]
}

const isMainExport = ({ exported, owner, name }: Declared) =>
  (owner ?? name) === name && exported !== null && exported.isDefault && exported.callee === exported.name

/** Code that imports a default export never sees its name. */
const sameIn = (file: SourceFile | null, declared: Declared) =>
  file?.declarations.findLast(({ name }) => name === declared.name) ??
  file?.declarations.find((each) => isMainExport(each) && isMainExport(declared))

const printOf = ({ declarations }: SourceFile, name: string) =>
  declarations.flatMap((each) => (each.name === name ? each.fingerprint : [])).join('\n')

/** Code that is never read here may use a member of an object, as the language itself uses `prototype`. */
const isMember = ({ name }: Declared) => name.includes('.')

/** The values that a changed statement outside any function uses, and so may have filled differently. */
function usedByLooseCode(old: SourceFile | null, now: SourceFile): Declared[] {
  const [before = [], after = []] = [old, now].map((file) =>
    file?.declarations.filter(({ name }) => name === TOP_LEVEL),
  )
  const onlyIn = (these: Declared[], those: Declared[]) =>
    these.filter(({ fingerprint }) => !those.some((each) => each.fingerprint === fingerprint))
  const changed = [...onlyIn(before, after), ...onlyIn(after, before)]
  return now.declarations.filter(
    ({ name, callable, isImport }) =>
      !callable && !isImport && changed.some(({ mentions }) => mentions.has(name)),
  )
}

/** A file that is not code counts when code names it. */
async function isRead(workspace: Workspace, path: string): Promise<boolean> {
  if (/(^|\/)\.|\.(md|rst)$|(^|\/)(package\.json|pyproject\.toml)$/.test(path) || !path.includes('.'))
    return false
  return (await workspace.search(basename(path), { limit: 50 })).some((hit) => isSource(hit.path))
}

/** `workspace` holds the new code. */
export async function changedDeclarations(
  step: readonly FileEdit[],
  workspace: Workspace,
  signal: AbortSignal,
): Promise<ChangedDeclarations> {
  const found: ChangedDeclarations = {
    files: { old: [], now: [] },
    oldOf: new Map(),
    changed: new Map(),
    notCompared: [],
  }
  const code = new Map((await changedCodeIn(step, signal)).map((file) => [file.path, file]))
  const wholeFile = (path: string, reason: string) =>
    found.notCompared.push({ function: path, path, line: null, reason })
  const pairs: { old: SourceFile | null; now: SourceFile | null }[] = []
  for (const { path, renamedFrom = path, base, next } of foldRenames(step)) {
    if (isTestFile(path) || isRunnerConfig(path)) continue
    if (!isSource(path)) {
      if (code.has(path)) wholeFile(path, 'only JavaScript, TypeScript and Python are compared')
      else if (base && (await isRead(workspace, path))) wholeFile(path, 'it is data that the code may read')
      continue
    }
    const [old, now] = [await sourceFileOf(renamedFrom, base, signal), await sourceFileOf(path, next, signal)]
    if ((base && !old) || (next && !now)) wholeFile(path, 'it is too large, or its code could not be read')
    else pairs.push({ old, now })
  }
  found.files = { old: pairs.flatMap(({ old }) => old ?? []), now: pairs.flatMap(({ now }) => now ?? []) }

  const own = (file: SourceFile | null) => file?.declarations.filter(({ isImport }) => !isImport) ?? []
  const gone = pairs.flatMap(({ old, now }) => own(old).filter((each) => sameIn(now, each)?.isImport ?? true))
  for (const { old, now } of pairs) {
    if (!now) continue
    const { lines = [], loaded = [] } = code.get(now.path) ?? {}
    for (const declared of new Map(now.declarations.map((each) => [each.name, each])).values()) {
      const { name, line, lastLine, callable, isImport } = declared
      const beside = sameIn(old, declared)
      const moved = isImport || name === TOP_LEVEL ? undefined : gone.find((each) => each.name === name)
      const earlier = beside && !(beside.isImport && moved) ? beside : moved
      if (earlier) found.oldOf.set(declared, earlier)
      if (name === TOP_LEVEL) continue
      if (beside?.exported && !declared.exported && !isImport && languageOf(now.path) === 'javascript')
        found.notCompared.push(leftOut(declared, 'it is no longer exported'))
      const isSame = beside && earlier === beside && printOf(old!, beside.name) === printOf(now, name)
      // A new constant matters only to the functions that now use it, and what has moved is compared where it went.
      const isUsed = own(now).some(({ mentions }) => mentions.has(declared.word))
      const isNoConcern =
        (!earlier && !callable && !isMember(declared)) || (isImport && !(beside?.isImport && isUsed))
      if (!isSame && !isNoConcern)
        found.changed.set(
          declared,
          lines.filter((each) => line <= each && each <= lastLine),
        )
    }
    if (printOf(now, TOP_LEVEL) !== (old ? printOf(old, TOP_LEVEL) : '')) {
      for (const each of usedByLooseCode(old, now)) found.changed.set(each, found.changed.get(each) ?? [])
      const loose = now.declarations.filter(({ name }) => name === TOP_LEVEL)
      const line =
        lines.find((each) => loose.some((one) => one.line <= each && each <= one.lastLine)) ?? loaded[0] ?? 1
      found.notCompared.push(
        leftOut({ name: TOP_LEVEL, path: now.path, line }, 'it runs when the file is loaded'),
      )
    }
  }
  const words = new Set(found.files.now.flatMap((file) => own(file).map(({ word }) => word)))
  for (const each of gone) {
    const isPublic =
      each.name.startsWith('export ') || ((each.exported || isMember(each)) && !/^[_#]/.test(each.word))
    const reason =
      isMember(each) && !each.exported ? 'it was removed, or moved into other code' : 'it was removed'
    if (isPublic && !words.has(each.word)) found.notCompared.push({ ...leftOut(each, reason), line: null })
  }
  return found
}
