// The code that a request is likeliest to be about, found by its words.
import type { Workspace } from '../../core/ports.ts'
import { runnerOf } from '../../runners/registry.ts'
import { isTestFile } from '../../runners/test-files.ts'
import { excerpts } from './excerpt.ts'
import type { ProjectView } from './project-view.ts'

/** Files, likeliest first, each with its likeliest lines. */
export type Places = Map<string, number[]>

const MOST_WORDS = 14
const MOST_HITS = 1500
const MOST_PLACES = 6
const MOST_TOKENS = 5000
const LINES_NEARBY = 10
const CODE = '*.{js,jsx,mjs,cjs,ts,tsx,mts,vue,svelte,py,go,rs,java,kt,rb,php,cs,c,cc,cpp,h,swift,html,css}'

const filler =
  /^(the|and|for|not|but|with|when|that|this|from|should|does|have|has|are|was|into|than|then|instead|also|only|add|fix|bug|make|its|gives?|shows?|returns?|test|tests|please|now|all|any|can|must)$/i
const declares =
  /^\s*((export|pub|public|async|default|static)\s+)*(def|class|function|func|fn|type|struct|const)\b/
const isRemark = /^\s*(#|\/\/|\/?\*|"""|import |from )|^[^=(){}[\]]*$/
const isAside = (path: string) =>
  isTestFile(path) || /(^|\/)(examples?|docs?|bench\w*|vendor|dist)\//.test(path)
const isName = (word: string) => /_|.[A-Z]/.test(word)

/** Names from the code come first, and a plural is cut to its stem. */
function wordsOf(request: string): string[] {
  const words = [...new Set(request.match(/[A-Za-z_]\w{2,40}/g))].filter((word) => !filler.test(word))
  const stems = words
    .toSorted((a, b) => Number(isName(b)) - Number(isName(a)))
    .map((word) => (isName(word) ? word : word.replace(/(?<=\w{4})(s|ed|ing)$/, '')))
  return [...new Set(stems)].slice(0, MOST_WORDS)
}

/** A place counts for each word near it: more for a rare one, and for one that is being declared. */
export async function relatedCode(workspace: Workspace, request: string): Promise<Places> {
  const weights = new Map<string, { line: number; word: string; weight: number }[]>()
  for (const word of wordsOf(request)) {
    const found = await workspace.search(`(?i)${word}`, { regex: true, glob: CODE, limit: MOST_HITS })
    const hits = found.filter(({ path }) => !isAside(path))
    const rarity = Math.log(1 + 200 / hits.length) * (isName(word) ? 2 : 1)
    for (const { path, line, text } of hits) {
      const isDeclared = declares.test(text) && new RegExp(`^[^(=]*(\\(.*\\) )?\\w*${word}`, 'i').test(text)
      const weight = rarity * (isDeclared ? 2 : isRemark.test(text) ? 0.3 : 1)
      if (!weights.has(path)) weights.set(path, [])
      weights.get(path)!.push({ line, word, weight })
    }
  }
  const scored = [...weights].flatMap(([path, hits]) => {
    const byLine = Map.groupBy(hits, ({ line }) => line)
    return [...byLine].map(([line, own]) => {
      const best = new Map<string, number>()
      for (let near = line - LINES_NEARBY; near <= line + LINES_NEARBY; near++)
        for (const { word, weight } of byLine.get(near) ?? [])
          best.set(word, Math.max(best.get(word) ?? 0, weight))
      const score = [...best.values(), ...own.map(({ weight }) => weight / 2)].reduce(
        (sum, each) => sum + each,
      )
      return { path, line, score }
    })
  })
  const chosen: typeof scored = []
  for (const place of scored.toSorted((a, b) => b.score - a.score)) {
    const isNear = chosen.some(
      ({ path, line }) => path === place.path && Math.abs(line - place.line) <= 2 * LINES_NEARBY,
    )
    if (!isNear && chosen.push(place) === MOST_PLACES) break
  }
  // What follows a declaration matters more than what precedes it.
  const byPath = Map.groupBy(chosen, ({ path }) => path)
  return new Map([...byPath].map(([path, places]) => [path, places.map(({ line }) => line + 4)]))
}

/** A little of the code at these places. It is a guess, and is paid for at every turn. */
export async function codeAt(view: ProjectView, places: Places, room: number) {
  const files = []
  for (const [path, focus] of places) {
    const file = await view.readIfPossible(path)
    if (file) files.push({ ...file, focus })
  }
  return excerpts(files, Math.min(room * 0.12, MOST_TOKENS))
}

/** Code before the rest, and first what shares a word with the request or a name with its places. A list is cut at its end. */
export function byRelevance(paths: readonly string[], request: string, places: Places = new Map()): string[] {
  const stems = [...places.keys()].map((path) => path.replace(/^.*\/|\..*$/g, ''))
  const words = [...wordsOf(request), ...stems]
    .map((word) => word.toLowerCase())
    .filter((word) => word.length > 3)
  const rank = (path: string) => {
    const name = path.replace(/^.*\//, '').toLowerCase()
    const kind = runnerOf(path)
      ? isAside(path)
        ? 1 + Number(isTestFile(path))
        : 3
      : path.startsWith('.')
        ? -1
        : 0
    return (places.has(path) ? 20 : 0) + (words.some((word) => name.includes(word)) ? 3.5 : 0) + kind
  }
  const ranks = new Map(paths.map((path) => [path, rank(path)]))
  return paths.toSorted((a, b) => ranks.get(b)! - ranks.get(a)!)
}
