import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { openApp, startWindow, type Window } from './app.ts'
import { fixture, scratch } from './fixtures.ts'
import { inRounds, longest, type Row } from './measure.ts'

const LAUNCHES = 7
const SETTLE_MS = 4000
const EMPTY = 'an empty Electron window'

const overviewShown = `const change = await found('.awaiting button'); await found('.shares'); await painted()`
const diffShown = `await found('.monaco-diff-editor .line-insert'); await painted()`

/** Leaves the demo open in this home, with five changes awaiting. */
async function reviewDemo(home: string): Promise<void> {
  await using app = await openApp(home)
  const { path } = await app.call('project.openDemo', {})
  await app.call('run.wait', { id: (await app.call('run.review', { path })).id })
}

async function launchEmpty(home: string) {
  await using window = startWindow('empty', home)
  const paintedAt = await window.inPage<number>('await painted(); return Date.now()')
  return { ms: paintedAt - window.startedAt, ...(await window.strain()) }
}

async function launchApp(home: string) {
  await using app = startWindow('countersign', home)
  const [clickedAt, drawnAt] = await app.inPage<[number, number]>(`
    ${overviewShown}
    change.click()
    await found('.rail-item[aria-current] .rail-count')
    const clickedAt = Date.now()
    ${diffShown}
    return [clickedAt, Date.now()]`)
  return { overview: clickedAt - app.startedAt, diff: drawnAt - app.startedAt, ...(await app.strain()) }
}

export const launch: Row = async function* () {
  const home = await fixture('reviewed-demo', reviewDemo)
  using emptyHome = scratch()
  const both = async () => ({ empty: await launchEmpty(emptyHome.path), app: await launchApp(home) })
  // Chromium keeps compiled code only from a script's third load.
  await inRounds(2, both)
  const rounds = await inRounds(LAUNCHES, both)
  const baseline = { name: EMPTY, measured: rounds.map(({ empty }) => empty.ms) }
  const stallOf = (side: 'app' | 'empty') => longest(rounds.map((round) => round[side].stall))
  const common = { unit: 'ms', baseline, stall: stallOf('app') } as const
  yield {
    ...common,
    work: 'launch until the Overview takes a click',
    measured: rounds.map(({ app }) => app.overview),
    target: 1.5,
  }
  yield {
    ...common,
    work: 'launch to a drawn diff',
    measured: rounds.map(({ app }) => app.diff),
    target: 2.5,
  }
  yield { work: `launch ${EMPTY}`, unit: 'ms', measured: baseline.measured, stall: stallOf('empty') }
}

function familyOf(pid: string): string[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
  )
  return [pid, ...children.flatMap(familyOf)]
}

/** The proportional set size of all its processes. */
async function idleMegabytes(window: Window, shown: string): Promise<number> {
  await window.inPage(shown)
  await sleep(SETTLE_MS)
  const kilobytesOf = (pid: string) =>
    Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1])
  return familyOf(String(window.pid)).reduce((sum, pid) => sum + kilobytesOf(pid), 0) / 1024
}

export const memory: Row = async function* () {
  if (process.platform !== 'linux') return console.error('Only Linux reports PSS, so memory is left out.')
  const home = await fixture('reviewed-demo', reviewDemo)
  using emptyHome = scratch()
  // One at a time, since two Electrons would share their libraries' pages.
  const empty = await inRounds(3, async () => {
    await using window = startWindow('empty', emptyHome.path)
    return await idleMegabytes(window, 'await painted()')
  })
  const rounds = await inRounds(3, async () => {
    await using app = startWindow('countersign', home)
    const open = await idleMegabytes(app, overviewShown)
    return { open, diff: await idleMegabytes(app, `${overviewShown}; change.click(); ${diffShown}`) }
  })
  const common = { unit: 'MB', baseline: { name: EMPTY, measured: empty } } as const
  yield { ...common, work: 'idle memory, project open', measured: rounds.map(({ open }) => open), target: 2 }
  yield { ...common, work: 'idle memory, diff open', measured: rounds.map(({ diff }) => diff) }
}
