/** Matches a command that calls one of these programs, by name or by path. `names` is a regular expression. */
export const program = (names: string): RegExp =>
  new RegExp(`(?:^|[\\s/\\\\"'(;&|])(?:${names})(?:\\.[cm]?js)?(?=$|[\\s"');&|])`)

/** One word for a POSIX shell. */
export const quoted = (text: string): string => `'${text.replaceAll("'", `'"'"'`)}'`
