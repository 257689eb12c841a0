import { rgPath } from '@vscode/ripgrep'
import { openApp } from './app.ts'
import { fixture, modulePath, scratch, write } from './fixtures.ts'
import { expectThat, inRounds, type Row, timeProgram } from './measure.ts'

const FILES = 100_000

export const list: Row = async function* () {
  const path = await fixture('100000-files', (folder) => {
    for (let index = 0; index < FILES; index++) write(folder, modulePath(index), '')
  })
  using home = scratch()
  await using app = await openApp(home.path, path)
  const rounds = await inRounds(9, async () => {
    const bare = await timeProgram(rgPath, ['--files'], { cwd: path })
    const { ms, value } = await app.timed(
      `return (await call('project.files', ${JSON.stringify({ path })})).length`,
    )
    expectThat('the number of files', value, FILES)
    return { bare, ms }
  })
  yield {
    work: 'list 100,000 files',
    unit: 'ms',
    measured: rounds.map(({ ms }) => ms),
    baseline: { name: '`rg --files`', measured: rounds.map(({ bare }) => bare) },
    target: 3,
    stall: (await app.strain()).stall,
  }
}
