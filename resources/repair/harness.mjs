// A warm process that runs a project's tests again and again, each time on other source text.
// src-main/proof/warm/harness-process.ts starts it and sends the requests.
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { checkpoint, realTimers, trackTimers } from './isolation.mjs'
import { createLoader, projectRequire } from './modules.mjs'
import { jsonLine, MARK } from './protocol.mjs'
import { mochaGlobals } from './runners/mocha.mjs'
import { nodeTest } from './runners/node-test.mjs'
import { tapeStandIn } from './runners/tape.mjs'
import { runGroup, startSuite } from './suite.mjs'
import { TestRun } from './test-run.mjs'
import { sighting } from './value-kinds.cjs'

/** How long a file's timers may go on after its last test, in case one of them fails it late. */
const LINGER_MS = 250

const { parse } = JSON
const write = process.stdout.write.bind(process.stdout)
const exit = process.exit.bind(process)
const send = (message) => write(`\n${MARK}${jsonLine(message)}`)

let suite = null
let sources = new Map()
let texts = new Map()
let run = null
let restore = null
let onIdle = null

const loader = createLoader((file) => texts.get(file) ?? sources.get(file)?.fuelled, {
  'node:test': () => nodeTest,
  mocha: () => mochaGlobals,
  tape: tapeStandIn,
})

/** The text with the edit made, and with a call that burns fuel in every loop and function. */
function fuelled({ text, fuelPoints }, edit = { start: text.length, end: text.length, text: '' }) {
  const between = (start, end, points) =>
    [start, ...points].map((from, index) => text.slice(from, points[index] ?? end)).join(';__fuel();')
  const before = fuelPoints.filter((point) => point <= edit.start)
  const after = fuelPoints.filter((point) => point > edit.start && point >= edit.end)
  return between(0, edit.start, before) + edit.text + between(edit.end, text.length, after)
}

async function loadSupport() {
  for (const name of suite.preload) await loader.load(projectRequire.resolve(name))
}

const linger = () =>
  new Promise((done) => {
    const timer = realTimers.setTimeout(done, LINGER_MS).unref()
    onIdle = () => done(realTimers.clearTimeout(timer))
  })

async function runFile(path) {
  const step = run.startFile(path)
  const declared = startSuite()
  loader.forgetProject()
  await step.perform(async () => {
    await loadSupport()
    await loader.load(resolve(path))
  })
  step.crashed = step.failure !== null
  if (!step.crashed) await runGroup(declared, step)
  if (!step.run.stopped) await linger()
}

/** Loads every dependency once, so that whatever they add to the globals is part of the checkpoint. */
async function warmUp(files) {
  run = new TestRun({ tests: [], fuel: 1e6, stepLimitMs: 30_000 })
  for (const path of files) {
    startSuite()
    await run.startFile(path).perform(() => loadSupport().then(() => loader.load(resolve(path))))
  }
  run.end()
  restore = checkpoint()
}

function report(step, probed) {
  const { id, failure, crashed, hung, fuelUsed, durationMs } = step
  const result = { id, passed: failure === null, message: failure ?? '' }
  if (!probed) return result
  const lineage = (from) => (from ? [from, ...lineage(from.parent)] : [])
  const seen = [...new Set(lineage(step).flatMap((each) => [...each.seen]))]
  const [file, ...titles] = lineage(step)
    .map((each) => each.name)
    .reverse()
  const name = titles.join(' > ') || file
  return {
    ...result,
    name,
    file,
    crashed,
    hung,
    fuelUsed,
    durationMs,
    seen,
    isGroup: step.children.length > 0,
  }
}

async function runTests(request) {
  const { edit, probed, files, budgetMs = Infinity } = request
  texts = new Map()
  if (!restore) await warmUp(suite.files)
  for (const [path, text] of probed ?? []) texts.set(resolve(path), text)
  if (edit) texts.set(resolve(edit.path), fuelled(sources.get(resolve(edit.path)), edit))
  run = new TestRun(request)
  const startedAt = performance.now()
  for (const path of files) {
    onIdle = null
    await Promise.race([runFile(path), run.whenStopped])
    if (run.stopped || performance.now() - startedAt > budgetMs) break
  }
  run.end()
  restore()
  const steps = [...run.steps()].map((step) => report(step, probed))
  if (probed) for (const step of steps) send({ steps: [step] })
  send({ steps: probed ? [] : steps, memoryBytes: process.memoryUsage.rss(), last: true })
}

async function handle(request) {
  if (request.suite) {
    suite = request.suite
    if (suite.framework === 'mocha') Object.assign(globalThis, mochaGlobals)
  }
  if (request.sources) {
    sources = new Map(
      request.sources.map((source) => [resolve(source.path), { ...source, fuelled: fuelled(source) }]),
    )
  }
  // With stdin out of the count, an empty event loop means that the running test can never end.
  process.stdin.unref()
  await runTests(request)
  process.stdin.ref()
}

function blameRunningTestOn(event) {
  process.on(event, (error) => {
    const testListensToo = process.listenerCount(event) > 1
    if (!testListensToo) run?.blame(error)
  })
}

trackTimers()
blameRunningTestOn('uncaughtException')
blameRunningTestOn('unhandledRejection')
process.on('beforeExit', () => {
  realTimers.setImmediate(() => (onIdle ? onIdle() : run.current?.crash('The test never ended.')))
})
globalThis.__fuel = () => run.burnFuel()
process.countersignProbe = (probe, value) => {
  run.current?.seen.add(sighting(probe, value))
  run.burnFuel()
}
process.exit = (code) => {
  if (code) throw new Error(`The code called process.exit(${code}).`)
}
for (const stream of [process.stdout, process.stderr]) stream.write = () => true

createInterface({ input: process.stdin })
  .on('line', (line) => void handle(parse(line)).catch(() => exit(1)))
  .on('close', () => exit(0))
