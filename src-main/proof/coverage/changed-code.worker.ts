import { extname } from 'node:path'
import { textOf } from '../../core/bytes.ts'
import { foldRenames, hunksOf, isBinaryEdit } from '../../core/edits/line-diff.ts'
import type { FileEdit } from '../../core/revision.ts'
import { type Atom, tokenAtoms } from '../../languages/atoms.ts'
import { parseJavaScript } from '../../languages/javascript/parse.ts'
import { javaScriptAtoms } from '../../languages/javascript/running-code.ts'
import { languageOf } from '../../languages/tokens.ts'
import { changedCode, type Version } from './changed-code.ts'

export interface ChangedFile {
  path: string
  text: string
  /** They must run. */
  lines: number[]
  /** The file must load. */
  loaded: number[]
  /** Something that other code may need is gone from here, and no test missed it. */
  unseen: number[]
  /** Why no run can tell anything about it. */
  problem: string | null
}

const otherCode =
  /^\.(c|cc|cpp|cxx|h|hpp|m|mm|cs|fs|swift|scala|clj|rb|php|pl|lua|exs?|erl|hs|ml|dart|zig|r|jl|pyx|sh|bash|zsh|ps1|vue|svelte|astro|coffee)$/i

const isCode = (path: string): boolean => languageOf(path) !== null || otherCode.test(extname(path))

function atomsOf(path: string, text: string): Atom[] | null {
  const language = languageOf(path)
  if (language === 'javascript') {
    const tree = parseJavaScript(path, text)
    return tree.parsed ? javaScriptAtoms(tree) : null
  }
  if (language) return tokenAtoms(path, text)
  const comment = /^\s*(\/\/|\/\*|\*( |\/|$)|#( |$)|-- |<!--|$)/
  return text
    .split('\n')
    .flatMap((line, index) =>
      comment.test(line) ? [] : { text: line.trim(), line: index + 1, role: 'code' },
    )
}

function versionOf(path: string, bytes: Uint8Array | null) {
  const text = bytes ? textOf(bytes).replace(/^\uFEFF/, '') : ''
  return { text, lines: text.replace(/\n$/, '').split('\n'), atoms: atomsOf(path, text) }
}

const wordsIn = (lines: string[]) => lines.flatMap((line) => line.match(/#?[\w$]+/g) ?? [])

/** The files of a step whose code changes. */
export function changedFiles(step: readonly FileEdit[]): ChangedFile[] {
  const edits = foldRenames(step)
    .filter((edit) => isCode(edit.path) && !isBinaryEdit(edit))
    .map((edit) => {
      const [before, after] = [versionOf(edit.path, edit.base), versionOf(edit.path, edit.next)]
      return { edit, before, after, hunks: hunksOf(edit) }
    })
  const written = new Set(
    edits.flatMap(({ after, hunks }) =>
      hunks.flatMap(({ newStart, newLines }) =>
        wordsIn(after.lines.slice(newStart - 1, newStart - 1 + newLines)),
      ),
    ),
  )
  const erased = edits.flatMap(({ before, hunks }) =>
    hunks.map(
      ({ oldStart, oldLines }) => new Set(wordsIn(before.lines.slice(oldStart - 1, oldStart - 1 + oldLines))),
    ),
  )

  return edits.flatMap(({ edit: { path, next }, before, after, hunks }): ChangedFile[] => {
    const file = { path, text: after.text, lines: [], loaded: [], unseen: [], problem: null }
    if (!next) {
      const isMoved = wordsIn(before.lines).every((word) => written.has(word))
      const hadCode = before.atoms?.some(({ role }) => role === 'code') ?? true
      return hadCode && !isMoved ? [{ ...file, problem: 'It is deleted, so no test can run it.' }] : []
    }
    if (!after.atoms) return [{ ...file, problem: 'Its code could not be read.' }]
    const old: Version = { ...before, atoms: before.atoms ?? [] }
    const { lines, loaded, removed } = changedCode(path, old, { ...after, atoms: after.atoms }, hunks)
    const named = new Set(after.atoms.flatMap(({ text }) => text.replace(/^name /, '')))
    const { true: unseen = [], false: dead = [] } = Object.groupBy(removed, ({ name, isPublic }) => {
      const lostItsCallers = erased.filter((words) => words.has(name)).length > 1
      return `${!written.has(name) && (named.has(name) || (isPublic && !lostItsCallers))}`
    })
    const places = (some: typeof removed) => some.map(({ line }) => line)
    if (lines.length + loaded.length + removed.length === 0) return []
    return [{ ...file, lines, loaded: [...loaded, ...places(dead)], unseen: places(unseen) }]
  })
}
