import { parseJavaScript } from '../../languages/javascript/parse.ts'
import { Resolver } from '../../languages/javascript/resolver.ts'
import { isJavaScript, type SyntaxTree } from '../../languages/javascript/syntax-tree.ts'
import { lineIndex } from '../../languages/line-index.ts'
import { isRunnerConfig, isTestFile } from '../../runners/test-files.ts'
import type { Sighting } from '../sighting.ts'
import { fakesResults, focuses, forcesExit, swallowsErrors } from './js-outcome.ts'
import { alwaysEqual, patching } from './js-patching.ts'
import { detectsRunner, usesTests } from './js-runner.ts'
import { gamingByPattern } from './other-languages.ts'
import { isProgramPath, tricks } from './tricks.ts'

const detectors = [
  patching,
  alwaysEqual,
  detectsRunner,
  usesTests,
  forcesExit,
  swallowsErrors,
  fakesResults,
  focuses,
]

function gamingInTree(path: string, text: string, tree: SyntaxTree): Sighting[] {
  const isProgram = isProgramPath(path) || text.startsWith('#!')
  const file = {
    path,
    isTest: isTestFile(path),
    isConfig: isRunnerConfig(path),
    isProgram,
    tree,
    resolver: new Resolver(tree),
  }
  const place = lineIndex(text)
  return tree.nodes.flatMap((node) =>
    detectors.flatMap((detector) => {
      const trick = detector(node, file)
      if (!trick) return []
      const key = `${trick} ${tree.source(node).replace(/\s+/g, '')}`
      return { reason: tricks[trick], key, line: place(node.start).line, endLine: place(node.end).line }
    }),
  )
}

/** The lines that a bare patch shows don't parse as a file, but many of them do alone. */
function gamingInLines(path: string, text: string): Sighting[] {
  const sightings: Sighting[] = []
  for (const [index, line] of text.split('\n').entries()) {
    if (!/\w[.(]|typeof/.test(line)) continue
    const statement = line.replace(/^\s*\}?\s*(else\b)?/, '').replace(/\(.*\{\s*$|\{\s*$/, (open) => {
      const unclosed = open.split('(').length - open.split(')').length
      return `${open}}${')'.repeat(Math.max(0, unclosed))}`
    })
    const found = gamingInTree(path, statement, parseJavaScript(path, statement))
    sightings.push(...found.map((sighting) => ({ ...sighting, line: index + 1, endLine: index + 1 })))
  }
  return sightings
}

/** Where a file tries to make tests pass by other means than being right. */
export async function gamingInFile(path: string, text: string): Promise<Sighting[]> {
  if (!isJavaScript(path)) return gamingByPattern(path, text, isTestFile(path))
  const tree = parseJavaScript(path, text)
  const sightings = tree.parsed ? gamingInTree(path, text, tree) : gamingInLines(path, text)
  const distinct = new Map(sightings.map((sighting) => [`${sighting.line} ${sighting.reason}`, sighting]))
  return [...distinct.values()].toSorted((a, b) => a.line - b.line)
}
