import { bytesOf, isText, textOf } from '../core/bytes.ts'

/** A launcher or a Python path file, with each mention of the folder `from` changed to `to`. */
export function relocate(bytes: Uint8Array, from: string, to: string): Uint8Array {
  if (!isText(bytes)) return bytes
  const move = (text: string, old: string, now: string) =>
    text.replace(new RegExp(`${RegExp.escape(old)}(?![\\w.-])`, 'g'), () => now)
  const asLiteral = (path: string) => path.replaceAll('\\', '\\\\')
  let text = move(textOf(bytes), from, to)
  if (from.includes('\\')) text = move(text, asLiteral(from), asLiteral(to))
  const interpreter = /^#!(.*python[\d.]*)\n/.exec(text)?.[1]
  if (!interpreter?.startsWith(to) || !interpreter.includes(' ')) return bytesOf(text)
  // A #! line cannot hold a space. This header is a command to the shell and a string to Python.
  return bytesOf(`#!/bin/sh\n'''exec' "${interpreter}" "$0" "$@"\n' '''${text.slice(text.indexOf('\n'))}`)
}
