// How Countersign and harness.mjs talk: one JSON message a line, each way.

/** Starts each of the harness's lines, which share a pipe with whatever the tests' own processes print. */
export const MARK = '\u001e'

// Taken before any test can replace it.
const { stringify } = JSON

/**
 * JSON leaves these two separators unescaped, and readline ends a line at them.
 * @param {unknown} message
 */
export const jsonLine = (message) =>
  `${stringify(message).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')}\n`
