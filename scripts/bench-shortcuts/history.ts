// node scripts/bench-shortcuts/history.ts GIT-FOLDER... [--commits N] [--skip N]    See docs/shortcuts.md.
import { execFileSync } from 'node:child_process'
import { parseArgs } from 'node:util'
import { type EditedFile, editedFiles } from '../../src-main/analysis/shortcuts/edited-file.ts'
import { suspectsIn } from '../../src-main/analysis/shortcuts/find.ts'
import { fittedAnswers, leadsIn } from '../../src-main/analysis/shortcuts/fitted.ts'
import { describeFault } from '../../src-main/core/faults.ts'
import { type FileEdit, REGULAR_FILE } from '../../src-main/core/revision.ts'
import { syntaxStage } from '../../src-main/proof/stages/syntax.ts'
import { isTestFile } from '../../src-main/runners/test-files.ts'
import { git, listCommits } from '../bench-replay/copy.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: 'string', default: '100' }, skip: { type: 'string', default: '0' } },
})

/** A blob that the clone lacks is left out. */
function blobs(folder: string, ids: string[]): Map<string, Buffer> {
  const output = execFileSync('git', ['-C', folder, 'cat-file', '--batch'], {
    input: ids.join('\n'),
    maxBuffer: 2 ** 30,
    stdio: 'pipe',
  })
  const found = new Map<string, Buffer>()
  for (let at = 0; at < output.length;) {
    const end = output.indexOf('\n', at)
    const [id = '', , size] = output.toString('utf8', at, end).split(' ')
    at = size ? end + Number(size) + 2 : end + 1
    if (size) found.set(id, output.subarray(end + 1, at - 1))
  }
  return found
}

function editsOf(folder: string, sha: string): FileEdit[] {
  const listing = git(folder, ['diff-tree', '-r', '-z', '--no-renames', `${sha}^`, sha])
  const entries = [...listing.matchAll(/:(?:000000|100\d+) (?:000000|100\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)]
  const bytes = blobs(
    folder,
    entries.flatMap(([, old = '', now = '']) => [old, now]),
  )
  return entries
    .map(([, old = '', now = '', path = '']) => ({
      path,
      base: bytes.get(old) ?? null,
      next: bytes.get(now) ?? null,
      baseMode: REGULAR_FILE,
      mode: REGULAR_FILE,
    }))
    .filter(({ base, next }) => base ?? next)
}

function testsAt(folder: string, sha: string, edits: EditedFile[]) {
  const entries = [...git(folder, ['ls-tree', '-r', '-z', sha]).matchAll(/blob (\w+)\t([^\0]+)/g)].filter(
    ([, , path = '']) => isTestFile(path),
  )
  const bytes = blobs(
    folder,
    entries.map(([, id = '']) => id),
  )
  return entries.map(([, id = '', path = '']) => ({
    path,
    text: String(bytes.get(id) ?? ''),
    decides: edits.some((edit) => edit.path === path),
    added: [...(edits.find((edit) => edit.path === path)?.added ?? [])],
  }))
}

const totals = { commits: 0, flagged: 0, 'flagged, or suspected until a run decides': 0, unparseable: 0 }
for (const folder of positionals) {
  const [count, skip] = [Number(values.commits), Number(values.skip)]
  for (const { sha, subject } of listCommits(folder, count + skip, [])
    .toReversed()
    .slice(skip)) {
    const edits = editsOf(folder, sha)
    const files = editedFiles(edits)
    const leads = leadsIn(files)
    const fitted = leads ? fittedAnswers(leads, testsAt(folder, sha, files)) : []
    // These commits started from passing checks, so there was no old error or failure to hide.
    const suspects = [...fitted, ...suspectsIn(files)].filter(
      ({ when }) => when !== 'it-hides-an-old-error' && when !== 'a-failing-test-needs-it',
    )
    const faults = await syntaxStage(edits, { mask: async (text) => text })
    totals.commits++
    totals.flagged += Number(suspects.some(({ when }) => when === 'nothing'))
    totals['flagged, or suspected until a run decides'] += Number(suspects.length > 0)
    totals.unparseable += Number(faults.length > 0)
    if (suspects.length + faults.length > 0)
      console.log(`${folder} ${sha.slice(0, 8)} ${subject.slice(0, 60)}`)
    for (const { kind, when, path, line, reason } of suspects)
      console.log(`  ${kind} (${when}) ${path}:${line} ${reason}`)
    for (const fault of faults) console.log(`  ${describeFault(fault)}`)
  }
}
for (const [what, amount] of Object.entries(totals))
  console.log(`${what}: ${amount} (${((100 * amount) / totals.commits).toFixed(1)}%)`)
