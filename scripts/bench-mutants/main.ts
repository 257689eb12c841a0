// npm run bench:mutants -- CLONE... [--commits N] [--seconds N]    See docs/mutants.md.
import { mkdirSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import type { Change } from '../../src-main/core/change.ts'
import { openService } from '../../src-main/host/service.ts'
import { cleanEnvironment, programPath, runCommand } from '../../test/support/processes.ts'
import { checkOut, type Commit, ensureCopy, git, listCommits } from '../bench-replay/copy.ts'
import { openJournal } from '../bench-replay/journal.ts'
import { changedRanges, runnerIn, runStryker } from './stryker.ts'
import { missedLines, type Row, summarise } from './summary.ts'
import { timedNode } from './timed.ts'

const COMMITS_SEARCHED = 200

process.env.COUNTERSIGN_BUILD ??= 'out'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: 'string', default: '3' },
    seconds: { type: 'string', default: '' },
    run: { type: 'string', default: 'default' },
    'stryker-from': { type: 'string' },
    out: { type: 'string', default: join(tmpdir(), 'countersign-mutants') },
  },
})
if (positionals.length === 0 || !/^[1-9]\d*$/.test(values.commits)) {
  console.error(
    'npm run bench:mutants -- CLONE... [--commits N] [--seconds N] [--run NAME] [--stryker-from NAME] [--out FOLDER]',
  )
  process.exit(2)
}

const fromUser = (path: string) => resolve(process.env.INIT_CWD ?? '', path)
mkdirSync(fromUser(values.out), { recursive: true })
const out = realpathSync(fromUser(values.out))
const journalOf = (run: string) => openJournal<Row>(join(out, 'runs', `${run}.jsonl`))
const rows = journalOf(values.run)
const earlier = values['stryker-from'] ? journalOf(values['stryker-from']).records : []
const leftOut = openJournal<{ sha: string; why: string }>(join(out, 'left-out.jsonl'))

const homeFor = (copy: string) => join(out, 'homes', basename(copy))

/** Stryker runs no linter and no build, so the only check here is the bare runner too. */
async function setChecks(copy: string): Promise<void> {
  const service = await openService({ home: homeFor(copy) })
  const caller = { actor: await service.signIn({}), door: 'cli' } as const
  const { detected } = await service.call('project.checks', { path: copy }, caller)
  const settings = { ...detected, commands: { test: runnerIn(copy) } }
  await service.call('project.setChecks', { path: copy, settings }, caller)
  await service.close()
}

async function prove(copy: string, { parent }: Commit): Promise<Row['ours'] | null> {
  const env = {
    COUNTERSIGN_HOME: homeFor(copy),
    COUNTERSIGN_MUTANT_SECONDS: values.seconds,
  }
  const args = [programPath(), 'prove', '--dir', copy, '--since', parent]
  const { whole, afterOutput, output } = await timedNode(args, copy, cleanEnvironment(env))
  const id = /countersign \w+ ([\da-f]{6,})/.exec(output)?.[1]
  if (!id) throw new Error(output)
  const { proof, evidence }: Change = JSON.parse((await runCommand(['show', id, '--json'], env)).stdout)
  const { mutants = null, coverage = null } = evidence?.verdict ?? {}
  return mutants && { cost: afterOutput, whole, proof, mutants, coverage }
}

/** Gives the commit's row, or why it has none. */
async function compare(copy: string, commit: Commit): Promise<Row | string> {
  const { sha } = commit
  checkOut(copy, sha)
  const { cost, mutants, ...rest } =
    earlier.find((row) => row.sha === sha)?.stryker ?? (await runStryker(copy, changedRanges(copy, commit)))
  if (mutants.length === 0)
    return `Stryker tried no mutant. ${'output' in rest ? String(rest.output).slice(-1500) : ''}`
  checkOut(copy, sha)
  await setChecks(copy)
  const ours = await prove(copy, commit)
  return ours
    ? { repository: basename(copy), sha, stryker: { cost, mutants }, ours }
    : 'It is failing or untested.'
}

for (const folder of positionals) {
  const clone = git(fromUser(folder), ['rev-parse', '--show-toplevel'])
  const copy = join(out, 'copies', basename(clone))
  const commits = listCommits(clone, COMMITS_SEARCHED, []).toReversed()
  ensureCopy(clone, copy, commits)
  const own = () => rows.records.filter(({ repository }) => repository === basename(clone))
  for (const commit of commits) {
    if (own().length >= Number(values.commits)) break
    const isKnown = [...rows.records, ...leftOut.records].some(({ sha }) => sha === commit.sha)
    if (isKnown || !/^(fix|feat)\b/i.test(commit.subject) || changedRanges(copy, commit).length === 0)
      continue
    const name = `${commit.sha.slice(0, 7)} ${commit.subject}`
    const row = await compare(copy, commit)
    if (typeof row === 'string')
      console.log(`${name}: left out. ${leftOut.add({ sha: commit.sha, why: row }).why.split('\n')[0]}`)
    else console.log([summarise(name, [rows.add(row)]), ...missedLines(row)].join('\n'))
  }
}

console.log()
for (const [repository, own] of Map.groupBy(rows.records, (row) => row.repository))
  console.log(summarise(repository, own))
console.log(summarise('All', rows.records))
