/** Something that a guardrail looks for, at a place in a file. */
export interface Sighting {
  reason: string
  /** What was seen, with its variables filled in. Equal keys are the same thing, wherever they stand. */
  key: string
  line: number
  endLine: number
  /** The command or statement as it is written. */
  command?: string
}
