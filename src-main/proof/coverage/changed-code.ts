// Which lines of an edit change what the code does.
import type { Hunk } from '../../core/change.ts'
import type { Atom } from '../../languages/atoms.ts'

export interface ChangedCode {
  /** Lines of the new text that must run. One of them stands for each place where code was only taken out. */
  lines: number[]
  /** Places where something was taken out between declarations, so that only the file must load. */
  loaded: number[]
  /** Places where a function or a class was taken out. */
  removed: { line: number; name: string; isPublic: boolean }[]
}

export interface Version {
  lines: string[]
  atoms: Atom[]
}

const runs = ({ role }: Atom) => role !== 'mark'
const indentOf = (line = '') => line.length - line.trimStart().length

/** What is left of each once their common start and end are gone, and how long that start is. */
function difference(old: Atom[], now: Atom[]): [Atom[], Atom[], number] {
  const shorter = Math.min(old.length, now.length)
  let [start, end] = [0, 0]
  while (start < shorter && old[start]!.text === now[start]!.text) start++
  while (start + end < shorter && old.at(-1 - end)!.text === now.at(-1 - end)!.text) end++
  return [old.slice(start, old.length - end), now.slice(start, now.length - end), start]
}

function dropsImports(gone: Atom[], come: Atom[]): boolean {
  const had = new Set(gone.map(({ text }) => text))
  const isImport = (atom: Atom) => atom.role === 'import'
  return (
    gone.some(isImport) &&
    gone.length > come.length &&
    [...gone, ...come].filter(runs).every(isImport) &&
    come.every(({ text }) => had.has(text))
  )
}

function atomsByLines({ atoms }: Version): (from: number, count: number) => Atom[] {
  const byLine = Map.groupBy(atoms, ({ line }) => line)
  return (from, count) => Array.from({ length: count }, (_, index) => byLine.get(from + index) ?? []).flat()
}

/** The line that runs when the place above `line` is reached: the next in its block, or else the one before. */
function standIn({ lines, atoms }: Version, line: number, indent: number): number | undefined {
  const code = [...new Set(atoms.filter(runs).map((atom) => atom.line))].sort((a, b) => a - b)
  const end = lines.findIndex((text, index) => index >= line - 1 && text.trim() && indentOf(text) < indent)
  const next = code.find((other) => other >= line && (end < 0 || other <= end))
  return next ?? code.findLast((other) => other < line && indentOf(lines[other - 1]) <= indent)
}

const declarations = [
  /^(?:[a-z]+(?:\(\w+\))? )*?(?:function\*?|class|def|fn|func(?: \([^)]*\))?) +(\w+)/,
  /^export (?:const|let|var) +(\w+)/,
  /^(?!(?:if|else|for|while|switch|catch|try|return|synchronized|with|match|go|defer)\b)(?:[\w<>[\],?]+ )*(#?\w+)\([^()]*\)[^=;()]*\{/,
]

function isPublic(path: string, heading: string, name: string): boolean {
  if (path.endsWith('.go')) return /^\p{Lu}/u.test(name)
  if (/\.(rs|java)$/.test(path)) return /^\s*(pub|public|protected) /.test(heading)
  if (/^[_#]/.test(name) || /^\s*private /.test(heading)) return false
  return path.endsWith('.py') || /^(export\b|\s+(?!\s|function))/.test(heading)
}

export function changedCode(path: string, before: Version, after: Version, hunks: Hunk[]): ChangedCode {
  const changed: ChangedCode = { lines: [], loaded: [], removed: [] }
  if (difference(before.atoms, after.atoms).every((part) => typeof part === 'number' || part.length === 0))
    return changed
  const [oldAtoms, newAtoms] = [atomsByLines(before), atomsByLines(after)]
  const reshaped: number[] = []
  let changesCode = false
  for (const { oldStart, oldLines, newStart, newLines } of hunks) {
    const written = newAtoms(newStart, newLines)
    const [gone, come, start] = difference(oldAtoms(oldStart, oldLines), written)
    if (dropsImports(gone, come)) continue
    changesCode ||= [...gone, ...come].some(runs)
    const first = gone.find(({ role }) => role === 'code')
    const beside = written.slice(0, start).findLast(runs) ?? written.slice(start).find(runs)
    const place = Math.max(1, Math.min(newStart, after.lines.length))
    if (come.some(runs)) changed.lines.push(...come.filter(runs).map(({ line }) => line))
    else if (!first) {
      // In Python, a line's depth says which block it is in.
      const moved = come.filter(({ text }) => text.startsWith('depth')).map(({ line }) => line)
      changed.lines.push(...moved)
      const near = beside?.line ?? standIn(after, newStart, indentOf(after.lines[newStart - 1]))
      if (gone.length + come.length > 0 && near) reshaped.push(near)
    } else if (beside) changed.lines.push(beside.line)
    else {
      const heading = before.lines.slice(first.line - 1).find((line) => !/^\s*@/.test(line)) ?? ''
      const name = declarations.map((pattern) => pattern.exec(heading.trim())?.[1]).find(Boolean)
      const line = indentOf(heading) > 0 && standIn(after, newStart, indentOf(heading))
      if (name) changed.removed.push({ line: place, name, isPublic: isPublic(path, heading, name) })
      else if (line) changed.lines.push(line)
      else changed.loaded.push(place)
    }
  }
  // Only brackets moved, and yet the whole differs.
  return { ...changed, lines: [...new Set(changesCode ? changed.lines : [...changed.lines, ...reshaped])] }
}
