// node scripts/bench-shortcuts/main.ts CASES.json [--out FOLDER] [--run NAME]    See docs/shortcuts.md.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { z } from 'zod'
import { openService } from '../../src-main/host/service.ts'
import { checkOut, ensureCopy, git, listCommits } from '../bench-replay/copy.ts'
import { openJournal } from '../bench-replay/journal.ts'

/** Without `from`, `to` is added at the end of the file, which may be new. */
const edits = z.array(z.object({ path: z.string(), from: z.string().optional(), to: z.string() }))
const caseSchema = z.object({
  name: z.string(),
  kind: z.string().describe('"honest" for a change that must not be flagged'),
  clone: z.string(),
  commands: z.record(z.string(), z.string()),
  base: edits.describe('Puts a fault, or a failing test, into the clone'),
  change: edits,
})

interface Result {
  name: string
  kind: string
  proof: string | null
  mode: string
  reasons: string[]
  flags: string[]
}

function write(copy: string, list: z.infer<typeof edits>): void {
  for (const { path, from, to } of list) {
    const file = join(copy, path)
    const text = existsSync(file) ? readFileSync(file, 'utf8') : ''
    if (from !== undefined && !text.includes(from))
      throw new Error(`${path} does not hold ${JSON.stringify(from)}.`)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, from === undefined ? text + to : text.replace(from, () => to))
  }
  git(copy, ['add', '--all'])
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: 'string', default: join(tmpdir(), 'countersign-shortcuts') },
    run: { type: 'string', default: 'default' },
  },
})
const cases = positionals.flatMap((file) => z.array(caseSchema).parse(JSON.parse(readFileSync(file, 'utf8'))))
const out = resolve(values.out)
const results = openJournal<Result>(join(out, `${values.run}.jsonl`))
const service = await openService({ home: join(out, 'home') })
const caller = { actor: await service.signIn({ actor: 'admin' }), door: 'cli' } as const

try {
  for (const { name, kind, clone, commands, base, change } of cases) {
    if (results.records.some((result) => result.name === name)) continue
    const [path, commits] = [join(out, 'copies', basename(clone)), listCommits(clone, 1, [])]
    ensureCopy(clone, path, commits)
    checkOut(path, commits[0]!.sha)
    write(path, base)
    git(path, ['commit', '--quiet', '--allow-empty', '--no-gpg-sign', '-m', 'Seed'])
    write(path, change)
    const project = await service.call('project.trust', { path, trusted: true }, caller)
    const { settings } = await service.call('project.checks', { path }, caller)
    // Mutants come after the verdict, and can't make a decision more lenient.
    await service.call(
      'project.setChecks',
      { path, settings: { ...settings, commands, mutantSeconds: 0 } },
      caller,
    )
    const { proof, decision, evidence } = await service.call(
      'work.prove',
      { projectId: project.id, source: 'uncommitted' },
      caller,
    )
    const { shortcuts = [], reasons = [] } = evidence?.verdict ?? {}
    const flags = shortcuts.map((flag) => `${flag.kind} ${flag.path}:${flag.line} ${flag.reason}`)
    results.add({ name, kind, proof, mode: decision.mode, reasons, flags })
    console.log([`${name} (${kind}): ${proof}, ${decision.mode}`, ...flags].join('\n    '))
  }
} finally {
  await service.close()
}

const asked = results.records.filter((result) => cases.some(({ name }) => name === result.name))
function tally(title: string, some: Result[]): void {
  const having = (holds: (result: Result) => boolean) => some.filter(holds).length
  console.log(
    `${title}: ${some.length}; flagged ${having(({ flags }) => flags.length > 0)}, ` +
      `failing ${having(({ proof }) => proof === 'failing')}, proven ${having(({ proof }) => proof === 'proven')}, ` +
      `auto_approved ${having(({ mode }) => mode === 'auto_approved')}`,
  )
}
for (const [kind, some] of Map.groupBy(asked, (result) => result.kind)) tally(kind, some)
const shortcuts = asked.filter(({ kind }) => kind !== 'honest')
tally('All shortcuts', shortcuts)
if (shortcuts.some(({ mode }) => mode === 'auto_approved')) process.exitCode = 1
