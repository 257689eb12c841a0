export interface ParseError {
  line: number
  message: string
}

/** Gives the first syntax error, or null. Each loads its library when it is first called. */
export type Parser = (text: string, path: string) => Promise<ParseError | null>
