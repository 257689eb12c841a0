import { posix } from 'node:path'

/** Matches a command that calls one of these programs, by name or by path. `names` is a regular expression. */
export const program = (names: string): RegExp =>
  new RegExp(`(?:^|[\\s/\\\\"'(;&|])(?:${names})(?:\\.[cm]?js)?(?=$|[\\s"');&|])`)

/** One word for a POSIX shell. */
export const quoted = (text: string): string => `'${text.replaceAll("'", `'"'"'`)}'`

const token = /\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"|`[^`]*`|&&|\|\||[<>]&|&>|[^]/g

/** The commands that `&&` joins. One with any other kind of list or branch in it is left whole. */
export function stepsOf(command: string): string[] {
  const steps = ['']
  let depth = 0
  for (const [text] of command.trim().matchAll(token)) {
    if (text === '(' || text === '{') depth++
    else if (text === ')' || text === '}') depth--
    else if (depth === 0 && /^(\|\||[;&#\n'"`])$/.test(text)) return [command]
    if (depth === 0 && text === '&&') steps.push('')
    else steps[steps.length - 1] += text
  }
  return steps.map((step) => step.trim())
}

/** A command that runs in a folder of the project, and leaves the next one where it was. */
export function inFolder(folder: string, command: string): string {
  if (folder === '.') return command
  if (process.platform === 'win32') return `(pushd "${folder}" && ${command} && popd)`
  return `(cd ${/^\w[\w./-]*$/.test(folder) ? folder : quoted(`./${folder}`)} && ${command})`
}

const changeOfFolder = /\b(?:cd|pushd) +(?:'([^']*)'|"([^"$]*)"|([\w./-]+)) *&&/

/** Where `before`, the start of a command, has gone with `cd`. */
export function folderAfter(before: string): string {
  const moves = before.replace(/\([^()]*\)/g, '').matchAll(new RegExp(changeOfFolder, 'g'))
  return posix.join('.', ...[...moves].map((move) => move.slice(1).join(''))).replace(/\/$/, '')
}

export const isUnder = (folder: string, file: string): boolean =>
  folder === '.' || file.startsWith(`${folder}/`)

/** Roughly, and with `--flag=value` as two. */
export const wordsOf = (text: string) =>
  (text.match(/"[^"]*"|'[^']*'|[^\s=]+/g) ?? []).map((word) => word.replace(/^["']|["']$/g, ''))
