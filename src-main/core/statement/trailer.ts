// A commit's message is the one thing that a push, a clone and a rebase all carry along.

const KEY = 'Countersign-Statement'

/** Found anywhere in a message, since a squash joins several and may indent them. */
const TRAILER = new RegExp(`^[ \\t]*${KEY}:(.*(?:\\r?\\n[ \\t]+\\S+[ \\t]*$)*)\\s*`, 'gm')

/** Folded as git allows, so that no line is too long for a linter of commit messages. */
export const trailerOf = (envelope: object): string =>
  `${KEY}: ${JSON.stringify(envelope)
    .match(/^.{1,49}|.{1,71}/g)!
    .join('\n ')}`

/** The envelopes in a message, as JSON. */
export const envelopesIn = (message: string): string[] =>
  [...message.matchAll(TRAILER)].map(([, value = '']) => value.replace(/\s/g, ''))

export const withoutStatements = (message: string): string => message.replace(TRAILER, '').trimEnd()
