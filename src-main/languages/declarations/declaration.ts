// What a JavaScript, TypeScript or Python file declares, and where probes can go into it.

export type Role = 'function' | 'method' | 'getter' | 'setter' | 'constructor'

export interface Parameter {
  /** Empty for a pattern. */
  name: string
  isOptional: boolean
  isRest: boolean
  /** As written, with the file's own aliases filled in. Empty when there is none. */
  type: string
}

export interface Callable {
  role: Role
  parameters: Parameter[]
  /** What wraps it and is passed over when it is called alone, such as its decorators. */
  wrappers: string
}

/** How a test would call it. */
export interface Export {
  module: 'esm' | 'commonjs' | 'python'
  name: string
  isDefault: boolean
  callee: string
}

interface Lines {
  line: number
  lastLine: number
}

export interface Literal {
  kind: 'text' | 'number' | 'pattern'
  text: string
  line: number
}

export const TOP_LEVEL = 'top level'

/** A function, a method, a constant or an import. A statement that declares nothing is named TOP_LEVEL. */
export interface Declaration extends Lines {
  /** Such as "total" or "Cart.add". */
  name: string
  /** The word by which other code uses it. */
  word: string
  /** Its class, or its factory. */
  owner: string | null
  /** The same for the same code, whatever its comments, types and layout. */
  fingerprint: string
  /** Each word that it uses, with the lines on which it does. */
  mentions: Map<string, number[]>
  literals: Literal[]
  /** The statements that a mark can go in front of, outermost first. */
  statements: Lines[]
  callable: Callable | null
  exported: Export | null
  isImport: boolean
}

/** A function that returns an object with methods. It owns them, and itself, as a class does. */
export const isFactory = ({ name, owner, callable }: Declaration): boolean =>
  callable?.role === 'function' && name === owner

export interface Probes {
  mode: 'record' | 'replay'
  /** Tells this run's probes from any that a build has kept. */
  token: string
  /** The run's own folder, and that of the code which the probes call. */
  folder: string
  runtime: string
  /** The id of each function to watch, by its name. */
  ids: Record<string, string>
  /** Each goes in front of the statement with this index, or with -1 at the start of the function. */
  marks: { name: string; statement: number; mark: string }[]
}

export type Insertion = [offset: number, text: string]

/** Insertions at one offset keep their order. */
export function withInsertions(text: string, insertions: Insertion[]): string {
  const sorted = insertions.toSorted(([a], [b]) => a - b)
  const pieces = sorted.map(([offset, added], at) => text.slice(sorted[at - 1]?.[0] ?? 0, offset) + added)
  return pieces.join('') + text.slice(sorted.at(-1)?.[0] ?? 0)
}

export function mentionsIn(words: Iterable<[word: string, line: number]>): Declaration['mentions'] {
  const mentions: Declaration['mentions'] = new Map()
  for (const [word, own] of Map.groupBy(words, ([each]) => each))
    mentions.set(
      word,
      own.map(([, line]) => line),
    )
  return mentions
}
