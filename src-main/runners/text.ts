/** The first group of every match, each once. */
export const captures = (text: string, ...patterns: RegExp[]): string[] => [
  ...new Set(patterns.flatMap((pattern) => [...text.matchAll(pattern)].map((match) => match[1] ?? ''))),
]

/** Picks the sections of a TOML or INI file that match. */
export const sections = (pattern: RegExp) => (text: string) =>
  text
    .split(/^(?=\[)/m)
    .filter((section) => pattern.test(section))
    .join('')

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
