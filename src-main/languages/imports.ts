import { posix } from 'node:path'

export const sourceFile = /\.([cm]?[jt]sx?|vue|svelte|py|go)$/

/** A module is known by its path without the extension, and an index file by its folder too. */
export const moduleName = (file: string): string =>
  posix.join(file.replace(sourceFile, '').replace(/(^|\/)(index|__init__)$/, '') || '.').replace(/\/$/, '')

function pythonImports(file: string, text: string): string[] {
  const statements = text.matchAll(/^[ \t]*(?:from +(\.*)([\w.]*) +)?import +(\([^)]*\)|.*)/gm)
  return [...statements].flatMap(([, dots = '', from = '', names = '']) => {
    const bases = dots ? [posix.join(file, '../'.repeat(dots.length))] : ['.', 'src', posix.dirname(file)]
    const dotted = [from, ...(names.match(/[\w.]+/g) ?? []).map((name) => `${from}.${name}`)]
    // Importing a.b runs a's __init__ too.
    const paths = dotted.flatMap((name) =>
      name.split('.').map((_, index, parts) => parts.slice(0, index + 1)),
    )
    return bases.flatMap((base) => paths.map((parts) => moduleName(posix.join(base, ...parts))))
  })
}

/** What a file may import: module names, and `package:NAME` for a whole package. Read loosely, to err on more. */
export function importsOf(file: string, text: string): string[] {
  if (file.endsWith('.py')) return pythonImports(file, text)
  if (file.endsWith('.go')) return [...text.matchAll(/"([\w./~-]+)"/g)].map(([, name]) => `package:${name}`)
  const specifiers = text.matchAll(
    /\b(?:from|import|require|[mM]ock|requireActual)\s*\(?\s*['"`]([^'"`\n]+)/g,
  )
  return [...specifiers].flatMap(([, name = '']) => {
    if (!name.startsWith('.')) return `package:${/^(@[^/]+\/)?[^/]*/.exec(name)?.[0]}`
    const path = posix.join(posix.dirname(file), name)
    return [moduleName(path), path]
  })
}
