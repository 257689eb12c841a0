import { z } from 'zod'
import type { SearchHit } from '../../../core/ports.ts'
import { count } from '../../../core/words.ts'
import { isTestFile } from '../../../runners/test-files.ts'
import { splitLines } from '../project-view.ts'
import { thoseThatFit } from '../tokens.ts'
import type { ReadingContext } from '../tool-context.ts'
import { defineTool, lineNumber } from './tool.ts'

const MOST_HITS = 200
const MOST_ROWS = 30
const MOST_TOKENS = 4000
const LONGEST_LINE = 240
/** So few hits come with their surroundings unasked, which saves a turn. */
const FEW_HITS = 3
const AROUND_A_FEW = 5
const MOST_AROUND = 40

const rank = (path: string) => (/\.(md|rst|txt|lock|json)$/.test(path) ? 2 : Number(isTestFile(path)))

async function hitsFor({ editSession }: ReadingContext, query: string, regex?: boolean, given?: string) {
  const { workspace } = editSession
  const place = given?.replace(/^\.(\/|$)|\/$/g, '')
  const isFolder = place && (await workspace.list()).some((path) => path.startsWith(`${place}/`))
  const options = { glob: isFolder ? `${place}/**` : place, limit: MOST_HITS }
  const hits = await workspace.search(query, { ...options, regex })
  return hits.toSorted((a, b) => rank(a.path) - rank(b.path))
}

async function withLines({ view }: ReadingContext, hits: SearchHit[], query: string) {
  const found = []
  for (const [path, inFile] of Map.groupBy(hits, (hit) => hit.path)) {
    const lines = splitLines((await view.readIfPossible(path))?.text ?? '')
    for (const { line } of inFile) {
      const text = lines[line - 1]
      // A hit on the masked part of a line would let a secret be guessed one letter at a time.
      if (text && (!text.includes('__SECRET_') || text.toLowerCase().includes(query.toLowerCase())))
        found.push({ path, line, lines })
    }
  }
  return found
}

const cut = (line: string) => line.slice(0, LONGEST_LINE).toWellFormed()

function row({ path, line, lines }: { path: string; line: number; lines: string[] }, around: number): string {
  if (around === 0) return `${path}:${line}: ${cut(lines[line - 1]?.trim() ?? '')}`
  const first = Math.max(line - around, 1)
  const shown = lines.slice(first - 1, line + around).map((text, index) => `${first + index}| ${cut(text)}`)
  return [`${path}:${line}:`, ...shown].join('\n')
}

export const search = defineTool(
  'search',
  "Find text in the project's files. context: lines to show around each match.",
  z.object({
    query: z.string().min(1),
    regex: z.boolean().optional(),
    glob: z.string().optional(),
    context: lineNumber.optional(),
  }),
  async ({ query, regex, glob, context: asked }, context: ReadingContext, room) => {
    const foundIn = async (place?: string) =>
      withLines(context, await hitsFor(context, query, regex, place), query)
    const inGlob = await foundIn(glob)
    // A wrong glob must not read as "the project has none".
    const isElsewhere = inGlob.length === 0 && Boolean(glob)
    const found = isElsewhere ? await foundIn() : inGlob
    const detail = count(found.length, 'match', 'matches')
    if (found.length === 0) {
      const isPattern = !regex && /\\[wsbd(.]|\.[*+]|\w\|\w/.test(query)
      const hint = isPattern
        ? ' For a pattern, set regex to true.'
        : /\s/.test(query)
          ? ' Search for one word.'
          : ''
      return { text: `Nothing matches.${hint}`, detail }
    }
    const around = Math.min(asked ?? (found.length <= FEW_HITS ? AROUND_A_FEW : 0), MOST_AROUND)
    const rows = found.slice(0, MOST_ROWS).map((hit) => row(hit, around))
    const fitting = thoseThatFit(rows, Math.min(room, MOST_TOKENS))
    const shown = fitting.length > 0 ? fitting : found.slice(0, 1).map((hit) => row(hit, 0))
    const more = shown.length < found.length ? '\n[There are more. Narrow the search.]' : ''
    return {
      text: `${isElsewhere ? `Nothing matches in ${glob}. Elsewhere:\n` : ''}${shown.join('\n')}${more}`,
      detail,
      files: found.slice(0, shown.length).map(({ path }) => path),
    }
  },
)
