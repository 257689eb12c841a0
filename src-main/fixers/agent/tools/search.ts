import { z } from 'zod'
import { count } from '../../../core/words.ts'
import { splitLines } from '../project-view.ts'
import { thoseThatFit } from '../tokens.ts'
import { defineTool } from './tool.ts'

const MOST_HITS = 60
const LONGEST_HIT = 240

export const search = defineTool(
  'search',
  "Find text in the project's files.",
  z.object({ query: z.string().min(1), regex: z.boolean().optional(), glob: z.string().optional() }),
  async ({ query, regex, glob }, { editSession, view }, room) => {
    const hits = await editSession.workspace.search(query, { regex, glob, limit: MOST_HITS })
    const rows: string[] = []
    const files: string[] = []
    for (const [path, inFile] of Map.groupBy(hits, (hit) => hit.path)) {
      const lines = splitLines((await view.readIfPossible(path))?.text ?? '')
      for (const hit of inFile) {
        const line = lines[hit.line - 1]
        // A hit on the masked part of a line would let a secret be guessed one letter at a time.
        if (!line || (line.includes('__SECRET_') && !line.toLowerCase().includes(query.toLowerCase())))
          continue
        rows.push(`${path}:${hit.line}: ${line.trim().slice(0, LONGEST_HIT).toWellFormed()}`)
        files.push(path)
      }
    }
    const shown = thoseThatFit(rows, room)
    const more =
      shown.length < rows.length || rows.length === MOST_HITS ? '\n[There are more. Narrow the search.]' : ''
    return {
      text: shown.join('\n') + more || 'Nothing matches.',
      detail: count(rows.length, 'match', 'matches'),
      files: files.slice(0, shown.length),
    }
  },
)
