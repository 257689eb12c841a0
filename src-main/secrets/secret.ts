/** Where a credential's value sits in some text. */
export interface Secret {
  start: number
  end: number
  kind: 'token' | 'private-key' | 'url-password' | 'assigned'
  /** What to call it, such as "GitHub token". Never any part of the value. */
  label: string
}

/** The span of a match's group. The pattern needs the `d` flag. */
export function spanOf(match: RegExpExecArray, group: string): Pick<Secret, 'start' | 'end'> | null {
  const span = match.indices?.groups?.[group]
  return span ? { start: span[0], end: span[1] } : null
}
