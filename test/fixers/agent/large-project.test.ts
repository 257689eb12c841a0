import { expect, test } from 'vitest'
import { scanProject } from '../../../src-main/project/scan.ts'
import { tempFolder, writeFiles } from '../../support/folders.ts'
import {
  call,
  type ChatRequest,
  httpReply,
  promptOf,
  type Reply,
  toolsOf,
} from '../../support/model-server.ts'
import { agentAt, lastMessage, memoryCache, modelServer, reviewFolder, reviewWith } from './harness.ts'

const moduleText = (n: number) => `export function total${n}(items) {\n  return items.length + ${n}\n}\n`
const project = (size: number) =>
  Object.fromEntries(Array.from({ length: size }, (_, n) => [`src/m${n}.js`, moduleText(n)]))
const filesIn = (request: ChatRequest) =>
  [...promptOf(request).matchAll(/<file path="([^"]+)"/g)].map(([, path]) => path)

/** Finds fault with every file whose number ends in 00, and fixes nothing. */
function critic(request: ChatRequest): Reply {
  const fresh = lastMessage(request).includes('Review these files')
  const faulty = filesIn(request).filter((path) => fresh && path?.endsWith('00.js'))
  const args = { line: 2, quote: 'items.length', severity: 'high', message: 'items may be null' }
  return { text: 'Done.', calls: faulty.flatMap((path) => call('report_finding', { path, ...args }).calls) }
}

test('after one of 500 files changes, a second review sends under 5% of the tokens', async () => {
  const root = tempFolder(project(500))
  const { baseUrl, requests } = await modelServer(critic)
  const cache = memoryCache()
  const estimate = async () => {
    const { files } = await scanProject(root, { signal: new AbortController().signal })
    return agentAt(baseUrl, { cache }).agent.estimateReview(files)
  }
  const expected = await estimate()
  const first = await reviewFolder(root, baseUrl, { cache })
  expect(new Set(requests.flatMap(filesIn)).size).toBe(500)
  expect([first.found.length, first.outcome.unread]).toEqual([4, []])
  expect(requests.filter((request) => toolsOf(request).includes('edit_file'))).toEqual([requests.at(-1)])
  expect(expected.tokens / first.usage.inputTokens).toSatisfy((ratio: number) => ratio > 0.5 && ratio < 2)

  writeFiles(root, { 'src/m7.js': moduleText(1007) })
  expect(await estimate()).toMatchObject({ files: ['src/m7.js'], cachedFiles: 499 })
  requests.length = 0
  const second = await reviewFolder(root, baseUrl, { cache })
  expect(requests.flatMap(filesIn)).toEqual(['src/m7.js'])
  expect(new Set(second.found)).toEqual(new Set(first.found))
  expect(second.usage.inputTokens / first.usage.inputTokens).toBeLessThan(0.05)
})

test('a stopped review resumes where it was, and another model starts afresh', async () => {
  const root = tempFolder(project(60))
  const { baseUrl, requests } = await modelServer([])
  const cache = memoryCache()
  const stopped = await reviewFolder(root, baseUrl, { cache, budget: { turns: 2 } })
  expect([stopped.outcome.end, stopped.outcome.unread.length]).toEqual(['over_budget', 36])
  await reviewFolder(root, baseUrl, { cache })
  expect(requests.flatMap(filesIn).sort()).toEqual(Object.keys(project(60)).sort())
  await reviewFolder(root, baseUrl, { cache, endpoint: { model: 'another' } })
  expect(requests.flatMap(filesIn)).toHaveLength(120)
})

test('a stronger model reads on when the first is stuck in its batches', async () => {
  const circling = call('report_finding', { path: 'nowhere.js', line: 1, quote: 'x', message: 'x' })
  const { baseUrl, requests } = await modelServer(({ model }) => (model === 'strong' ? 'Done.' : circling))
  const endpoint = { escalationModel: 'strong' }
  const { outcome, notes } = await reviewFolder(tempFolder(project(60)), baseUrl, { endpoint })
  expect([outcome.end, outcome.unread]).toEqual(['done', []])
  expect(notes.filter(({ kind }) => kind === 'escalation')).toHaveLength(1)
  expect(new Set(requests.filter(({ model }) => model === 'strong').flatMap(filesIn)).size).toBe(60)
})

test('batches run side by side, likeliest trouble first, without credentials or bulk data', async () => {
  const twoWaiting = Promise.withResolvers<void>()
  const files = {
    ...project(50),
    'web/login.js': moduleText(0),
    'README.md': '# Title\n',
    'deploy/server.key': 'not a real key\n',
    'rows.csv': 'a,b\n'.repeat(20_000),
  }
  const { requests, outcome } = await reviewWith(files, async (_, index) => {
    if (index === 1) twoWaiting.resolve()
    await twoWaiting.promise
    return 'Done.'
  })
  const batches = requests.map(filesIn)
  expect(batches.map((batch) => batch[0])).toContain('web/login.js')
  expect(batches.find((batch) => batch.length < 12)?.at(-1)).toBe('README.md')
  expect(batches.flat()).toHaveLength(52)
  expect(outcome.end).toBe('done')
})

test('every line of a 250 KB file is read, also when the window is smaller than assumed', async () => {
  const lines = Array.from({ length: 6000 }, (_, n) => `export const constantNumber${n} = ${n * 7919}`)
  const tooLong = httpReply(400, { error: { message: 'maximum context length is 8192 tokens' } })
  const fits = (request: ChatRequest) => promptOf(request).length < 8192 * 3
  const { requests, outcome } = await reviewWith({ 'src/big.js': lines.join('\n') }, (request) =>
    fits(request) ? 'Done.' : tooLong,
  )
  const read = requests.filter(fits).flatMap((request) => promptOf(request).match(/^\d+\| .*/gm) ?? [])
  expect(read.sort()).toEqual(lines.map((line, index) => `${index + 1}| ${line}`).sort())
  expect(outcome).toMatchObject({ end: 'done', unread: [] })
})

test('a file is not counted as read when the reply on it was cut off', async () => {
  const { outcome } = await reviewWith(project(1), [{ text: 'First I will', finishReason: 'length' }])
  expect(outcome.unread).toEqual([{ path: 'src/m0.js', reason: expect.stringContaining('cut off') }])
})
