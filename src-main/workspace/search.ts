import type { SearchHit } from '../core/ports.ts'
import { Refusal } from '../core/refusal.ts'
import { OWN_FILES, ripgrep, STANDING_ALONE } from '../project/ripgrep.ts'

const LONGEST_LINE = 2000
const AS_RECORDS = ['--null', '--line-number', '--no-heading', '--crlf', '--sort=path', '--path-separator=/']

interface Options {
  regex?: boolean
  glob?: string
  limit: number
}

/** Searches those of the files under `root` that are in `paths`. */
export async function searchFiles(
  root: string,
  paths: ReadonlySet<string>,
  pattern: string,
  options: Options,
): Promise<SearchHit[]> {
  if (`${pattern}${options.glob}`.includes('\0'))
    throw new Refusal('invalid', 'A search cannot hold a NUL character. Remove it.')
  const args = [
    ...(options.glob ? [`--glob=${options.glob.replace(/^\.\//, '')}`] : []),
    ...(options.regex ? [] : ['--fixed-strings']),
    ...OWN_FILES,
    ...STANDING_ALONE,
    ...AS_RECORDS,
    // A line cut short could show part of a secret, which no masker would know, so a long one is left out whole.
    `--max-columns=${LONGEST_LINE}`,
    `--regexp=${pattern}`,
    '.',
  ]
  const hits: SearchHit[] = []
  const onRecords = (records: string[]) => {
    for (const record of records) {
      const [, path, line, text] = /^\.\/(.*?)\0(\d+):(.*?)\r?$/s.exec(record) ?? []
      if (path !== undefined && paths.has(path)) hits.push({ path, line: Number(line), text: text! })
    }
    return hits.length < options.limit
  }
  const complaint = await ripgrep(args, { cwd: root, separator: '\n', onRecords })
  if (complaint && !complaint.includes('No files were searched')) {
    throw new Refusal('invalid', `The search could not run. Correct its pattern or glob.\n${complaint}`)
  }
  return hits.slice(0, options.limit)
}
