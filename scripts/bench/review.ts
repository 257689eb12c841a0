import { globSync, readFileSync } from 'node:fs'
import { extname } from 'node:path'
import { appFile } from '../../src-main/platform/app-files.ts'
import { reasonByContent, reasonByName } from '../../src-main/project/left-out.ts'
import { openApp, type Window } from './app.ts'
import { commitAll, fixture, scratch, write } from './fixtures.ts'
import { expectThat, inRounds, longest, type Row, timeProgram } from './measure.ts'

const FILES = 5000
const BUNDLE_BYTES = 100_000

/** Real code: an even spread of the dependencies' files, without bundles and what a review leaves out as generated. */
function makeProject(folder: string): void {
  const sources = globSync(appFile('node_modules/**/*.{js,mjs,cjs,ts,tsx}'), { withFileTypes: true })
    .filter((entry) => entry.isFile() && !/\.(d|min)\./.test(entry.name))
    .map((entry) => `${entry.parentPath}/${entry.name}`)
    .toSorted()
    .filter((file) => {
      const [name, bytes] = [`source${extname(file)}`, readFileSync(file)]
      return bytes.length < BUNDLE_BYTES && !reasonByName(name, bytes.length) && !reasonByContent(name, bytes)
    })
  for (let index = 0; index < FILES; index++) {
    const file = sources[Math.floor((index * sources.length) / FILES)] ?? ''
    write(folder, `src/part-${index % 100}/${index}${extname(file)}`, readFileSync(file))
  }
  commitAll(folder)
}

async function reviewOnce(app: Window, path: string) {
  const { ms, value } = await app.timed(`
    const { id } = await call('run.review', ${JSON.stringify({ path })})
    const { end, filesScanned } = await call('run.wait', { id })
    return end + ' ' + filesScanned`)
  expectThat('the run', value, `done ${FILES}`)
  return { ms, ...(await app.strain()) }
}

export const review: Row = async function* () {
  const path = await fixture('5000-sources', makeProject)
  const oxlint = [appFile('node_modules/oxlint/dist/cli.js'), '--format=json']
  const rounds = await inRounds(3, async () => {
    using home = scratch()
    await using app = await openApp(home.path, path)
    const bare = await timeProgram(process.execPath, oxlint, { cwd: path })
    return { bare, first: await reviewOnce(app, path), second: await reviewOnce(app, path) }
  })
  const resultOf = (which: 'first' | 'second') => ({
    unit: 'ms' as const,
    measured: rounds.map((round) => round[which].ms),
    baseline: { name: 'oxlint alone', measured: rounds.map(({ bare }) => bare) },
    stall: longest(rounds.map((round) => round[which].stall)),
  })
  yield { work: 'review 5,000 source files', ...resultOf('first'), target: 5 }
  yield { work: 'review them again', ...resultOf('second'), target: 1.5 }
}
