/** The subtlest come first: those that a test is most likely to miss. */
export const mutantKinds = [
  'boundary',
  'operand',
  'condition',
  'statement',
  'hunk',
  'call',
  'operator',
  'constant',
  'text',
  'pattern',
  'value',
] as const

export type MutantKind = (typeof mutantKinds)[number]

/** A small fault: the text from `start` to `end`, replaced. */
export interface Fault {
  kind: MutantKind
  start: number
  end: number
  /** Empty when the text is taken out. */
  replacement: string
  /** What is put there, where `replacement` as it reads would not compile. */
  written?: string
}

export interface Mutant extends Fault {
  line: number
}

export const withFault = (text: string, { start, end, replacement, written = replacement }: Fault): string =>
  text.slice(0, start) + written + text.slice(end)
