// npm run bench:replay -- CLONE... [--commits N] [--test COMMAND]    See docs/benchmarks.md.
import { globSync, mkdirSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { usualTestCommand } from './bare.ts'
import { ensureCopy, git, hasCommit, listCommits } from './copy.ts'
import { openJournal } from './journal.ts'
import { replayCommit, type Row } from './replay.ts'
import { rowLine, summarise } from './summary.ts'
import { type TreeRun, truthOf } from './truth.ts'

const usage = `npm run bench:replay -- CLONE... [--commits N | --only SHA...] [--test COMMAND]
    [--time] [--truth-only] [--run NAME] [--out FOLDER]
With no clone, it summarises the run so far.`

process.env.COUNTERSIGN_BUILD ??= 'out'

/** npm runs a script in the package's folder, not in the user's. */
const fromUser = (path: string) => resolve(process.env.INIT_CWD ?? '', path)

function readArguments() {
  const { values, tokens } = parseArgs({
    allowPositionals: true,
    tokens: true,
    options: {
      commits: { type: 'string', default: '20' },
      only: { type: 'boolean' },
      test: { type: 'string' },
      time: { type: 'boolean', default: false },
      'truth-only': { type: 'boolean', default: false },
      run: { type: 'string', default: 'default' },
      out: { type: 'string', default: join(tmpdir(), 'countersign-replay') },
    },
  })
  const onlyAt = tokens.find((token) => token.kind === 'option' && token.name === 'only')?.index ?? Infinity
  const words = tokens.filter((token) => token.kind === 'positional')
  const folders = words.filter(({ index }) => index < onlyAt).map(({ value }) => fromUser(value))
  const only = words.filter(({ index }) => index > onlyAt).map(({ value }) => value)
  if (!/^[1-9]\d*$/.test(values.commits)) throw new Error('--commits takes a whole number above 0.')
  if (!/^\w[\w.-]*$/.test(values.run)) throw new Error('--run takes a name of letters, digits and dashes.')
  if (values.only && only.length === 0) throw new Error('--only takes one or more commits.')

  const clones = folders.map((folder) => {
    if (!hasCommit(folder, 'HEAD')) throw new Error(`${folder} is not a git clone with a commit.`)
    const clone = git(folder, ['rev-parse', '--show-toplevel'])
    const command = values.test ?? usualTestCommand(clone)
    if (!command) throw new Error(`No usual test command fits ${clone}. Give one with --test.`)
    const named = only.filter((name) => hasCommit(clone, name))
    const commits = values.only && named.length === 0 ? [] : listCommits(clone, Number(values.commits), named)
    return { clone, repository: basename(clone), command, named, commits }
  })
  const unknown = only.filter((name) => !clones.some(({ named }) => named.includes(name)))
  if (unknown.length > 0) throw new Error(`No clone that was given has ${unknown.join(' or ')}.`)
  if (new Set(clones.map(({ repository }) => repository)).size < clones.length)
    throw new Error('Results are kept under the name of the folder, and two clones have the same one.')
  mkdirSync(fromUser(values.out), { recursive: true })
  return { ...values, clones, out: realpathSync(fromUser(values.out)) }
}

let options: ReturnType<typeof readArguments>
try {
  options = readArguments()
} catch (error) {
  console.error(`${(error as Error).message}\n\n${usage}`)
  process.exit(2)
}
const runFolder = join(options.out, 'runs', options.run)

for (const { clone, repository, command, commits } of options.clones) {
  if (commits.length === 0) continue
  console.log(`${repository}: ${command}`)
  const copy = join(options.out, 'copies', repository)
  ensureCopy(clone, copy, commits)
  const runs = openJournal<TreeRun>(join(options.out, 'truth', `${repository}.jsonl`))
  const rows = openJournal<Row>(join(runFolder, `${repository}.jsonl`))
  const home = join(runFolder, `${repository}-home`)
  const replay = { repository, copy, home, earlier: rows.records, timed: options.time }
  for (const commit of commits) {
    if (!options['truth-only'] && rows.records.some(({ sha }) => sha === commit.sha)) continue
    const truth = await truthOf({ copy, command, runs }, commit)
    const row = options['truth-only']
      ? { ...commit, truth }
      : rows.add(await replayCommit(replay, commit, truth))
    console.log(rowLine(row))
  }
}

if (!options['truth-only']) {
  const files = globSync('*.jsonl', { cwd: runFolder }).sort()
  const rows = files.flatMap((file) => openJournal<Row>(join(runFolder, file)).records)
  if (rows.length === 0) {
    console.error(`${runFolder} holds no results.\n\n${usage}`)
    process.exit(2)
  }
  const { text, met } = summarise(rows)
  console.log(`\n${text}`)
  if (!met) process.exitCode = 1
}
