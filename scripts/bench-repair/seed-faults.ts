// Prints a list of seeded faults, each caught by its package's own tests, for the packages of a case list:
//   node scripts/bench-repair/seed-faults.ts PACKAGES.json SEED FAULTS_PER_PACKAGE
import { hash } from 'node:crypto'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { buildCase, type Case, fixedSource, withFault } from '../../test/cases/cases.ts'
import { mutate } from '../../test/cases/mutator.ts'
import { stop } from '../setup/run.js'
import { npmTestPasses } from './npm-test.ts'

const TEST_LIMIT_MS = 30_000
const [list = '', seed = '', perPackage = ''] = process.argv.slice(2)
if (!(Number(perPackage) > 0))
  stop('Give a list of cases, a seed, and the number of faults for each package.')

function shuffled<T>(items: readonly T[], salt: string): T[] {
  const rank = (item: T) => hash('sha256', JSON.stringify([seed, salt, item]))
  return items.toSorted((a, b) => rank(a).localeCompare(rank(b)))
}

async function faultsOf(spec: Case, folder: string): Promise<Case[]> {
  await buildCase(spec, folder, { fixed: true })
  if (!(await npmTestPasses(folder, TEST_LIMIT_MS))) throw new Error(`${spec.package} fails its own tests.`)
  const mutations = await Promise.all(
    spec.files.map(async (file) =>
      mutate(await fixedSource(spec, file)).map((mutation) => ({ file, ...mutation })),
    ),
  )
  const byKind = [...Map.groupBy(shuffled(mutations.flat(), spec.package), ({ kind }) => kind).values()]
  const faults: Case[] = []
  // The kinds take turns, so that the commonest does not fill the list.
  for (let queue = byKind.shift(); queue && faults.length < Number(perPackage); queue = byKind.shift()) {
    for (let next = queue.shift(); next; next = queue.shift()) {
      const { kind, ...edit } = next
      const source = await fixedSource(spec, edit.file)
      await writeFile(join(folder, edit.file), withFault(source, edit))
      const caught = !(await npmTestPasses(folder, TEST_LIMIT_MS))
      await writeFile(join(folder, edit.file), source)
      if (!caught) continue
      faults.push({ ...spec, id: `${spec.package}-seed-${seed}-${faults.length + 1}`, kind, edit })
      byKind.push(queue)
      break
    }
  }
  return faults
}

const cases = JSON.parse(await readFile(list, 'utf8')) as Case[]
const faults: Case[] = []
for (const spec of new Map(cases.map((each) => [each.package, each])).values()) {
  const folder = await mkdtemp(join(tmpdir(), 'countersign-seed-'))
  faults.push(...(await faultsOf(spec, folder).finally(() => rm(folder, { recursive: true }))))
}
console.log(JSON.stringify(faults, null, 2))
