// npm run bench:coverage -- CLONE --test COMMAND --reference COMMAND    See docs/coverage.md.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import type { CoverageReading, CoverageRequest } from '../../src-main/core/coverage.ts'
import type { FileEdit } from '../../src-main/core/revision.ts'
import { LineCoverage } from '../../src-main/proof/coverage/line-coverage.ts'
import { changedCodeIn, requestFor } from '../../src-main/proof/coverage/request.ts'
import { detectChecks } from '../../src-main/runners/detect.ts'
import { createCheckRunner } from '../../src-main/runners/runner.ts'
import { acquireWorkspace } from '../../src-main/workspace/workspaces.ts'
import { checkOut, type Commit, ensureCopy, git, listCommits } from '../bench-replay/copy.ts'
import { referenceOf } from './reference.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: 'string', default: '10' },
    test: { type: 'string' },
    reference: { type: 'string' },
    time: { type: 'string', default: '0' },
    out: { type: 'string', default: join(tmpdir(), 'countersign-coverage') },
  },
})
if (positionals.length !== 1 || !values.test) {
  console.error(`npm run bench:coverage -- CLONE --test COMMAND [--reference COMMAND] [--time ROUNDS] [--commits N] [--out FOLDER]
The reference command writes an LCOV report or a Go profile to $REPORT/lcov.info.`)
  process.exit(2)
}
const clone = realpathSync(resolve(process.env.INIT_CWD ?? '', positionals[0]!))
const [root, home] = [join(values.out, basename(clone)), join(values.out, 'home')]
const { signal } = new AbortController()

function editsOf({ sha, parent }: Commit): FileEdit[] {
  const listing = git(root, ['diff-tree', '-r', '-z', '--no-renames', parent, sha])
  const blob = (id: string) =>
    /^0+$/.test(id) ? null : execFileSync('git', ['-C', root, 'cat-file', 'blob', id], { maxBuffer: 2 ** 28 })
  return [...listing.matchAll(/:\d+ 100\d+ (\w+) (\w+) \w\0([^\0]+)\0/g)].map(
    ([, base = '', next = '', path = '']) => ({
      path,
      base: blob(base),
      next: blob(next),
      baseMode: 0o644,
      mode: 0o644,
    }),
  )
}

/** Of this process and of those that it has waited for, in ms. Only Linux tells, and a sandbox hides its own. */
function processorTime(): number {
  const fields = existsSync('/proc/self/stat') ? readFileSync('/proc/self/stat', 'utf8').split(') ')[1]! : ''
  return fields
    .split(' ')
    .slice(11, 15)
    .reduce((sum, ticks) => sum + Number(ticks) * 10, 0)
}

const totals = { same: 0, partly: 0, stricter: 0, laxer: 0, uncounted: 0, unmeasured: 0 }
const times = { plain: { wall: 0, processor: 0 }, measured: { wall: 0, processor: 0 } }

async function measure(request: CoverageRequest): Promise<LineCoverage> {
  const settings = { ...(await detectChecks(root)), commands: { test: values.test! } }
  const workspace = await acquireWorkspace(home, root, signal)
  const runner = await createCheckRunner({ root, home, settings })
  let reading: CoverageReading = { files: {}, spans: [] }
  const coverage = { ...request, onRead: (read: CoverageReading) => (reading = read) }
  const check = await runner.run('test', workspace, { signal, coverage })
  const rounds = Number(values.time)
  // Each kind of run has been made once before it is timed.
  if (rounds > 0) await runner.run('test', workspace, { signal })
  for (let round = 0; round < rounds * 2; round++) {
    const [wall, processor, time] = [
      performance.now(),
      processorTime(),
      round % 2 ? times.plain : times.measured,
    ]
    await runner.run('test', workspace, { signal, ...(time === times.measured && { coverage }) })
    time.wall += performance.now() - wall
    time.processor += processorTime() - processor
  }
  await workspace.release()
  const failed = check.tests.filter(({ status }) => status === 'failed').length
  console.log(`  ${check.tests.length} tests, ${failed} failed, ${check.loadErrors.length} load errors`)
  return new LineCoverage(request, check, reading)
}

const commits = listCommits(clone, 500, []).toReversed()
ensureCopy(clone, root, commits.slice(0, 1))
let left = Number(values.commits)
for (const commit of commits) {
  const request = left > 0 && requestFor(await changedCodeIn(editsOf(commit), signal))
  if (!request || request.targets.every(({ lines }) => lines.length === 0)) continue
  left--
  console.log(`${commit.sha.slice(0, 8)} ${commit.subject}`)
  checkOut(root, commit.sha)
  const coverage = await measure(request)
  const reference = values.reference && referenceOf(root, values.reference)
  if (reference === null) console.log('  The reference gave no report.')
  for (const { path, text, lines } of request.targets)
    for (const line of lines) {
      const [ours, theirs] = [coverage.isRun(path, line), reference ? reference(path, line) : undefined]
      const file = coverage.fileOf(path)
      const strict = Object.values(coverage.runnersOf(path, line)).flat().length > 0 ? 'partly' : 'stricter'
      const agreement =
        theirs === undefined ? 'uncounted' : ours === theirs ? 'same' : theirs ? strict : 'laxer'
      const kind = !ours && (!file || file.doubt) ? 'unmeasured' : agreement
      totals[kind]++
      if (kind !== 'same' && (kind !== 'uncounted' || !ours))
        console.log(`  ${kind} ${path}:${line}  ${text.split('\n')[line - 1]?.trim().slice(0, 100)}`)
    }
}

const { same, partly, stricter, laxer, uncounted, unmeasured } = totals
const compared = same + partly + stricter + laxer
const percent = (part: number) => `${((part || 0) * 100).toFixed(1)}%`
console.log(`\nAgreed on ${same} of ${compared} changed lines (${percent(same / compared)}).`)
console.log(
  `${partly} ran in part, which the reference counts as run (${percent((same + partly) / compared)} with them).`,
)
console.log(`${stricter} ran only by the reference, and ${laxer} only by Countersign.`)
console.log(`The reference does not count ${uncounted} more, and ${unmeasured} were not measured.`)
for (const clock of Number(values.time) > 0 ? (['wall', 'processor'] as const) : []) {
  const [plain, measured] = [times.plain[clock], times.measured[clock]]
  console.log(
    `${clock} time: ${Math.round(plain)} ms plain, ${Math.round(measured)} ms measured (${percent(measured / plain - 1)} more)`,
  )
}
