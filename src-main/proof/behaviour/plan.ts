// What to call in order to reach each changed declaration, and where to mark that it was reached.
import type { Workspace } from '../../core/ports.ts'
import {
  type Callable,
  isFactory,
  type Literal,
  TOP_LEVEL,
} from '../../languages/declarations/declaration.ts'
import {
  type ChangedDeclarations,
  type Declared,
  isSource,
  languageOf,
  type SourceFile,
  sourceFileOf,
} from './changed-declarations.ts'
import type { Language } from './source-text.ts'

const FARTHEST_CALLER = 4
const MOST_CALLERS = 16
const MOST_OTHER_FILES = 24

/** A function that both versions have, and that can be given the same input in both. */
export interface Target {
  id: string
  now: Declared
  old: Declared
}

export interface Mark {
  mark: string
  path: string
  name: string
  statement: number
}

/** A changed declaration. */
export interface Subject {
  declared: Declared
  /** Itself, or why it can't be called alone. */
  own: Target | string
  /** The nearest first. */
  callers: Target[]
  /** The other methods of its class, which show what it did to the object. */
  siblings: Target[]
  marks: Mark[]
  /** The most telling first. */
  literals: Literal[]
}

export const idOf = ({ path, name }: Declared): string => `${path} ${name}`

/** A renamed parameter changes nothing for a caller, and nor does a new one at the end that it may leave out. */
function takesOldCalls(old: Callable, now: Callable): boolean {
  const oldNames = old.parameters.map(({ name }) => name)
  return (
    old.role === now.role &&
    old.parameters.length <= now.parameters.length &&
    now.parameters.every(({ name, isOptional, isRest }, at) => {
      const earlier = old.parameters[at]
      if (!earlier) return isOptional || isRest
      return (
        earlier.isRest === isRest &&
        (name === earlier.name || (!!name && !!earlier.name && !oldNames.includes(name)))
      )
    })
  )
}

function marksOn({ path, name, statements, callable }: Declared, lines: number[]): Mark[] {
  const inner = lines.map((line) =>
    statements.findLastIndex((each) => each.line <= line && line <= each.lastLine),
  )
  const places = [...new Set(inner.length > 0 ? inner : [-1])].filter(
    (statement) => statement >= 0 || callable,
  )
  return places.map((statement) => ({ mark: `${path} ${name} ${statement}`, path, name, statement }))
}

export class Plan {
  readonly language: Language
  readonly subjects: Subject[] = []
  /** The files that get probes, as the new code has them. */
  readonly files = new Map<string, SourceFile>()
  readonly changes: ChangedDeclarations
  readonly #workspace: Workspace
  readonly #signal: AbortSignal
  readonly #searched = new Set<string>()

  /** `workspace` holds the new code whenever this is asked anything. */
  constructor(language: Language, changes: ChangedDeclarations, workspace: Workspace, signal: AbortSignal) {
    this.language = language
    this.changes = changes
    this.#workspace = workspace
    this.#signal = signal
    for (const file of changes.files.now)
      if (languageOf(file.path) === language) this.files.set(file.path, file)
  }

  /** Takes in the source files that hold a match. */
  async include(pattern: string): Promise<void> {
    if (this.#searched.has(pattern)) return
    this.#searched.add(pattern)
    const hits = await this.#workspace.search(pattern, { regex: true, limit: 2000 })
    for (const path of new Set(hits.map((hit) => hit.path))) {
      const hasRoom = this.files.size < this.changes.files.now.length + MOST_OTHER_FILES
      if (!hasRoom || this.files.has(path) || !isSource(path) || languageOf(path) !== this.language) continue
      const file = await sourceFileOf(path, await this.#workspace.read(path), this.#signal)
      if (file) this.files.set(path, file)
    }
  }

  get #declarations(): Declared[] {
    return [...this.files.values()].flatMap(({ declarations }) => declarations)
  }

  #targetOf(now: Declared): Target | string {
    const isInChangedFile = this.changes.files.now.some(({ path }) => path === now.path)
    const old = isInChangedFile ? this.changes.oldOf.get(now) : now
    if (!old) return 'it is new'
    if (!now.callable || !old.callable)
      return now.statements.length > 0 ? "it can't be called alone" : 'it is no function'
    if (old.callable.wrappers !== now.callable.wrappers) return 'its decorators changed'
    return takesOldCalls(old.callable, now.callable) ? { id: idOf(now), now, old } : 'its signature changed'
  }

  #targetsOf(declarations: Declared[]): Target[] {
    return declarations.map((each) => this.#targetOf(each)).filter((each) => typeof each !== 'string')
  }

  /** By its name alone. Whether a call really reaches it is seen when the tests run. */
  async #usersOf(used: Declared): Promise<Declared[]> {
    const { word, path, owner, exported, isImport } = used
    const isShared = !isImport && /^\w+$/.test(word) && (exported !== null || owner !== null)
    if (isShared) await this.include(`\\b${word}\\b`)
    const users = this.#declarations.filter(
      (each) =>
        each !== used &&
        each.name !== TOP_LEVEL &&
        !each.isImport &&
        !each.name.startsWith('export ') &&
        each.mentions.has(word) &&
        (each.path === path || isShared),
    )
    return users.toSorted((a, b) => Number(b.path === path) - Number(a.path === path))
  }

  #literalsOf(declared: Declared, lines: number[]): Literal[] {
    const old = this.changes.oldOf.get(declared)
    const isChanged = ({ line }: Literal) => lines.includes(line)
    const dropped =
      old?.literals.filter(({ text }) => !declared.literals.some((each) => each.text === text)) ?? []
    const constants = (isUsed: (line: number) => boolean) =>
      this.#declarations
        .filter(
          ({ callable, isImport, word }) =>
            !callable && !isImport && declared.mentions.get(word)?.some(isUsed),
        )
        .flatMap(({ literals }) => literals.slice(0, 20))
    return [
      ...dropped,
      ...declared.literals.filter(isChanged),
      ...constants((line) => lines.includes(line)),
      ...declared.literals,
      ...constants(() => true),
    ]
  }

  async #add(declared: Declared, lines: number[]): Promise<void> {
    const marks = declared.callable ? marksOn(declared, lines) : []
    const literals = this.#literalsOf(declared, lines)
    const met = new Set([declared])
    const callers: Target[] = []
    // What is no function has no statement to mark, so the statements that use it are marked in its place.
    let level = [{ used: declared, isMarked: declared.callable !== null }]
    for (let distance = 0; distance < FARTHEST_CALLER && callers.length < MOST_CALLERS; distance++) {
      const next: typeof level = []
      for (const { used, isMarked } of level.slice(0, MOST_CALLERS))
        for (const user of (await this.#usersOf(used)).filter((each) => !met.has(each))) {
          met.add(user)
          const own = isMarked ? [] : marksOn(user, user.mentions.get(used.word)!)
          marks.push(...own)
          if (own.length > 0) literals.push(...user.literals)
          next.push({ used: user, isMarked: isMarked || own.length > 0 })
        }
      callers.push(...this.#targetsOf(next.map(({ used }) => used)))
      level = next
    }
    const methods = this.#declarations.filter(
      (each) =>
        each !== declared &&
        each.owner !== null &&
        each.owner === declared.owner &&
        each.path === declared.path,
    )
    // A class's fields and its base take effect in any of its methods.
    if (marks.length === 0) marks.push(...methods.flatMap((each) => marksOn(each, [])))
    const siblings = this.#targetsOf(methods)
    this.subjects.push({
      declared,
      own: this.#targetOf(declared),
      // What a factory declares inside itself runs when its methods do.
      callers: [
        ...callers.slice(0, MOST_CALLERS),
        ...(declared.callable && !isFactory(declared) ? [] : siblings),
      ],
      siblings,
      marks,
      literals,
    })
  }

  async make(): Promise<this> {
    for (const [declared, lines] of this.changes.changed)
      if (languageOf(declared.path) === this.language) await this.#add(declared, lines)
    return this
  }
}
