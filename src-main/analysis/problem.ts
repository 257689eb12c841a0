/** Offsets count UTF-16 units, in the file's text without its BOM. */
export interface Span {
  start: number
  end: number
}

export interface Replacement extends Span {
  text: string
}

/** What a linter reports, before it is weighed and placed as a finding. */
export interface Problem extends Span {
  rule: string
  message: string
  source: string
  /** A safe fix, where the linter has one at hand. */
  fix?: Replacement | null
}
