// One case through the real product: review, approve and apply on the command line, then its own `npm test`.
import { execFile } from 'node:child_process'
import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { parseSync } from 'oxc-parser'
import type { Change } from '../../src-main/core/change.ts'
import type { Run } from '../../src-main/core/run.ts'
import { appFile } from '../../src-main/platform/app-files.ts'
import { isTestFile } from '../../src-main/runners/test-files.ts'
import { buildCase, type Case, fixedSource } from '../../test/cases/cases.ts'
import { npmTestPasses } from './npm-test.ts'

const TEST_LIMIT_MS = 120_000

export interface Measurement {
  /**
   * `original`: it passes, with the reference's syntax tree. `right`: with a fix that the case lists as right.
   * `other`: it passes. `partial`: it still fails.
   */
  outcome: 'original' | 'right' | 'other' | 'partial' | 'nothing'
  /** As `path:line`. */
  leads: string[]
  titles: string[]
  saidNothingFound: boolean
  /** The whole review, from starting the command to its exit. */
  seconds: number
  findings: number
  sourceLines: number
}

const run = promisify(execFile)

function syntaxTree(path: string, text: string): string {
  const { program } = parseSync(path, text, { preserveParens: false })
  return JSON.stringify(program, (key, value: unknown) =>
    ['start', 'end', 'raw'].includes(key) ? undefined : typeof value === 'bigint' ? `${value}n` : value,
  )
}

async function matchesReference(spec: Case, project: string, repairs: readonly Change[]): Promise<boolean> {
  for (const path of new Set([
    ...spec.files,
    ...repairs.flatMap(({ files }) => files.map((file) => file.path)),
  ])) {
    const [now, reference] = [await readFile(join(project, path), 'utf8'), await fixedSource(spec, path)]
    if (syntaxTree(path, now) !== syntaxTree(path, reference)) return false
  }
  return true
}

/** Without tests, so that the rate of findings is not flattered. */
async function countSourceLines(project: string): Promise<number> {
  const { stdout } = await run('git', ['ls-files', '*.js', '*.mjs', '*.cjs', '*.ts'], { cwd: project })
  const paths = stdout.split('\n').filter((path) => path !== '' && !isTestFile(path))
  const texts = await Promise.all(paths.map((path) => readFile(join(project, path), 'utf8')))
  return texts.reduce((sum, text) => sum + text.trimEnd().split('\n').length, 0)
}

export async function measure(spec: Case, timeLimit?: string): Promise<Measurement> {
  const folder = await mkdtemp(join(tmpdir(), 'countersign-bench-'))
  const project = join(folder, 'project')
  const env = { ...process.env, COUNTERSIGN_HOME: join(folder, 'home') }
  const countersign = async (...args: string[]) => {
    const { stdout } = await run(
      process.execPath,
      [appFile('src-main/clients/cli/main.ts'), ...args, '--json'],
      {
        env,
        maxBuffer: Infinity,
      },
    )
    return JSON.parse(stdout) as unknown
  }
  try {
    await buildCase(spec, project)
    const startedAt = performance.now()
    const review = (await countersign(
      'review',
      project,
      ...(timeLimit ? ['--time-limit', timeLimit] : []),
    )) as Run
    const seconds = (performance.now() - startedAt) / 1000
    if (review.end !== 'done')
      throw new Error(`The review of ${spec.id} ended as ${review.end}: ${review.summary}`)
    const repairs = review.changes.filter(({ author }) => author.engine === 'repair')
    for (const { id, status } of repairs) {
      if (status === 'pending') await countersign('approve', id)
      await countersign('apply', id)
    }
    const passes = repairs.length > 0 && (await npmTestPasses(project, TEST_LIMIT_MS))
    const failing = repairs.length > 0 ? 'partial' : 'nothing'
    const passing = repairs.every(({ title }) => spec.rightFixes?.includes(title)) ? 'right' : 'other'
    return {
      outcome: passes ? ((await matchesReference(spec, project, repairs)) ? 'original' : passing) : failing,
      leads: review.findings
        .filter(({ source }) => source === 'repair')
        .map(({ path, line }) => `${path}:${line}`),
      titles: repairs.map(({ title }) => title),
      saidNothingFound: review.notices.some(({ code }) => code === 'repair_found_nothing'),
      seconds,
      findings: review.findings.length,
      sourceLines: await countSourceLines(project),
    }
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}
