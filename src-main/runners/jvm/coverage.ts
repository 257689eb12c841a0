// Builds the agent in resources/runners/jvm, and reads what it writes.
import { readFile, writeFile } from 'node:fs/promises'
import { basename, join, posix } from 'node:path'
import { bytesOf, sha256 } from '../../core/bytes.ts'
import { cannotMeasure, type CoverageReading, type CoverageTarget, type Span } from '../../core/coverage.ts'
import { tokensOf } from '../../languages/tokens.ts'
import type { Coverage, CoverageRun, Measuring } from '../adapter.ts'
import { matchingFiles, runnerFile } from '../files.ts'
import { withLooseLines } from '../loose-lines.ts'
import { classOf, jvmSources } from './language.ts'

const sources = ['CoverageAgent', 'Probes', 'LineProbes'].map((name) => runnerFile(`jvm/${name}.java`))
const manifest =
  'Manifest-Version: 1.0\nPremain-Class: countersign.CoverageAgent\nCan-Retransform-Classes: true\n'

/** It is compiled once for each project, with the project's JDK. null if that can't be done. */
async function buildAgent({ folder, cacheFolder, launch, execute }: CoverageRun): Promise<string | null> {
  const version = sha256(Buffer.concat(await Promise.all(sources.map((path) => readFile(path))))).slice(0, 12)
  const built = join(cacheFolder, `coverage-agent-${version}`)
  const classes = () => matchingFiles(`${basename(built)}/countersign/*.class`, cacheFolder)
  if ((await classes()).length === 0) {
    const javac = launch.env.JAVA_HOME ? `"${join(launch.env.JAVA_HOME, 'bin/javac')}"` : 'javac'
    const flags = '-J-XX:TieredStopAtLevel=1 -source 8 -target 8 -XDignore.symbol.file -nowarn'
    const paths = [built, ...sources].map((path) => `"${path}"`)
    if (!(await execute(`mkdir ${paths[0]}; ${javac} ${flags} -d ${paths.join(' ')}`))) return null
  }
  const entries = (await classes()).map(
    async (path) => [`countersign/${basename(path)}`, await readFile(path)] as const,
  )
  const { zipSync } = await import('fflate')
  const jar = join(folder, 'agent.jar')
  await writeFile(
    jar,
    zipSync({ 'META-INF/MANIFEST.MF': bytesOf(manifest), ...Object.fromEntries(await Promise.all(entries)) }),
  )
  return jar
}

/** Its package and file, its number, and the lines that hold a whole `?:`, or an `if` with its statement. */
function describeTarget({ path, text }: CoverageTarget, index: number): string {
  const tokens = tokensOf(path, text) ?? []
  const branching = tokens.filter(({ text: word, line }, at) => {
    const body = tokens[at + 2 + (tokens[at + 1]?.span ?? 0)]
    const first = body?.text === '{' ? tokens[tokens.indexOf(body) + 1] : body
    return word === 'if' ? first?.line === line : word === '?' && !/^[<,]$/.test(tokens[at - 1]?.text ?? '')
  })
  const inPackage = /^\s*package\s+([\w.]+)/m.exec(text)?.[1]?.replaceAll('.', '/') ?? ''
  return [
    'target',
    posix.join(inPackage, posix.basename(path)),
    index,
    ...branching.map(({ line }) => line),
  ].join(' ')
}

async function read({ folder, targets }: CoverageRun, testFiles: string[]): Promise<CoverageReading> {
  const keys = targets.map(() => new Map<string, number>())
  const spans: Span[] = []
  let isPartial = false
  for (const path of await matchingFiles('*.records', folder)) {
    const own: Span[] = [{ tests: [], ran: {} }]
    const threads = new Set<string>()
    for (const line of (await readFile(path, 'utf8')).split('\n')) {
      const [type, subject = '', ...rest] = line.split(' ')
      const [known, key] = [keys[Number(subject)], rest.join(' ')]
      if (type === 'part' && !known?.has(key)) known?.set(key, known.size)
      if (type === 'hit') (own.at(-1)!.ran[targets[Number(subject)]!.path] ??= []).push(known?.get(key) ?? -1)
      if (type === 'unprobed') isPartial = true
      if (type !== 'test') continue
      threads.add(key)
      const files = testFiles.filter((file) => `/${file}`.includes(`/${subject}.`))
      own.push({ tests: files.length > 0 ? files.map((file) => ({ file })) : [{}], ran: {} })
    }
    const all = own.length > 1 ? own.flatMap(({ tests }) => tests) : [{}]
    // Classes that run side by side can't be told apart.
    spans.push(
      ...own.map(({ tests, ran }) => ({ tests: threads.size > 1 || tests.length === 0 ? all : tests, ran })),
    )
  }
  if (spans.length === 0)
    return cannotMeasure(targets, 'The tests did not run in a JVM that could be measured.')
  const files = targets.map((target, index) => {
    const parts = [...keys[index]!.keys()].map((key) => [Number.parseInt(key)])
    const file = withLooseLines(target, parts, parts.length > 0)
    return [
      target.path,
      isPartial ? { ...file, doubt: 'Some classes are loaded in a way that hides them.' } : file,
    ] as const
  })
  return { files: Object.fromEntries(files), spans }
}

/** `attach` has the build tool give an option to the JVMs that run tests. */
export const jvmCoverage = (attach: (option: string) => Omit<Measuring, 'read'>): Coverage => ({
  measures: (path) => path.endsWith('.java'),

  async start(run) {
    const { folder, targets, list } = run
    const jar = await buildAgent(run)
    if (!jar)
      return {
        read: async () =>
          cannotMeasure(targets, 'The agent that measures Java does not compile with this JDK.'),
      }
    const testFiles = (await list()).filter(
      (file) => jvmSources.test(file) && /Test|IT\.|Spec/.test(posix.basename(file)),
    )
    const job = [...targets.map(describeTarget), ...testFiles.map((file) => `test ${classOf(file)}`)]
    await writeFile(join(folder, 'job.txt'), job.join('\n'))
    return { ...attach(`-javaagent:${jar}=${folder}`), read: () => read(run, testFiles) }
  },
})
