import { describe, expect, test } from 'vitest'
import { readTree, tempFolder } from '../../support/folders.ts'
import {
  call,
  type ChatRequest,
  chunk,
  httpReply,
  promptOf,
  streamReply,
  toolsOf,
} from '../../support/model-server.ts'
import { calculator, edit, lastMessage, modelServer, reviewFolder, reviewWith } from './harness.ts'

const editMath = (old: string, replacement: string) => edit('src/math.js', old, replacement)
const fix = editMath('a - b', 'a + b')
const fixed = { 'src/math.js': calculator['src/math.js'].replace('a - b', 'a + b') }
const untested = { 'src/math.js': calculator['src/math.js'] }

test('a wrong first fix goes back with the failure, and only the right one becomes a change', async () => {
  const { outcome, kept, requests, root, events } = await reviewWith(calculator, [
    call('read_file', { path: 'src/math.js' }),
    editMath('a - b', 'a * b'),
    'Fixed.',
    editMath('a * b', 'a + b'),
    'Now it adds.',
  ])
  expect(toolsOf(requests[0]!)).toEqual(
    expect.arrayContaining(['edit_file', 'write_file', 'add_test', 'finish_change']),
  )
  expect(toolsOf(requests[0]!)).not.toContain('web_search')
  expect(promptOf(requests[0]!)).toMatch(/return a - b[^]*FAILED adds two numbers/)
  expect(lastMessage(requests[3])).toMatch(/FAILED adds two numbers[^]*6 !== 5/)
  expect(requests).toHaveLength(5)
  expect(kept).toMatchObject([
    { proof: 'proven', files: { 'src/math.js': expect.stringContaining('a + b') } },
  ])
  expect(outcome).toMatchObject({ end: 'done', summary: 'Now it adds.', problem: null, unread: [] })
  expect(readTree(root)).toEqual(calculator)
  expect(events.slice(0, 3)).toMatchObject([
    { type: 'model', files: expect.arrayContaining(Object.keys(calculator)) },
    { type: 'tool', name: 'read_file', path: 'src/math.js', outcome: 'ok' },
    { type: 'model', files: ['src/math.js'] },
  ])
})

test('invented success is kept with the proof that was measured, and is not repeated', async () => {
  const boast = 'All tests pass now.'
  const { outcome, kept, requests } = await reviewWith(calculator, (_, index) =>
    index === 0 ? editMath('a - b', '(a - b)') : boast,
  )
  expect(kept).toMatchObject([{ proof: 'passing' }])
  expect(JSON.stringify([kept, outcome.summary])).not.toContain(boast)
  expect(requests).toHaveLength(3)
})

test('finish_change leaves edits open while they regress or fix less than they claim', async () => {
  const finish = call('finish_change', { title: 'Fix the failing test', reason: 'add subtracted' })
  const { kept, requests } = await reviewWith(calculator, [
    editMath('a * 2', 'a * 3'),
    finish,
    editMath('a * 3', '2 * a'),
    finish,
    call('discard_edits'),
    fix,
    finish,
  ])
  expect(lastMessage(requests[2])).toMatch(/^Not finished.*1 test broke[^]*FAILED doubles a number/)
  expect(lastMessage(requests[4])).toMatch(/^Not finished.*no failing test now passes/)
  expect(kept).toMatchObject([{ title: 'Fix the failing test', proof: 'proven', files: fixed }])
})

test('without fixing, no editing tool is offered or obeyed', async () => {
  const { kept, requests, events } = await reviewWith(untested, [fix], { fix: false })
  expect(toolsOf(requests[0]!)).toEqual(['list_files', 'read_file', 'search', 'git', 'report_finding'])
  expect(events[1]).toMatchObject({ name: 'edit_file', outcome: 'refused' })
  expect(kept).toEqual([])
})

test('a finding must quote code at its place in the user’s file, and the change on that line fixes it', async () => {
  const report = (line: number, quote: string) =>
    call('report_finding', { path: 'src/math.js', line, quote, message: quote })
  const { found, kept, requests } = await reviewWith(untested, [
    report(2, 'eval(a)'),
    report(40, 'a * 2'),
    editMath('export function add', '\n'.repeat(10) + 'export function add'),
    report(16, 'a * 2'),
    fix,
    report(3, 'return a - b'),
  ])
  expect(lastMessage(requests[1])).toMatch(/^Dropped.*Quote one line exactly/)
  expect(lastMessage(requests[2])).toMatch(/^Dropped.*It is at line 6/)
  expect(found).toMatchObject([
    { line: 6, column: 10, endColumn: 15, source: 'scripted' },
    { line: 2, column: 3, endColumn: 15 },
  ])
  expect(kept).toMatchObject([{ proof: 'untested', findingIds: [found[1]?.id] }])
})

describe('a run that ends early', () => {
  const misses = [editMath('nothing like it', 'x'), editMath('nor this', 'y')]

  test('alternating edits that do not match end as stuck, and what was proved stays', async () => {
    const { outcome, kept, requests } = await reviewWith(calculator, (_, index) =>
      index === 0 ? fix : misses[index % 2]!,
    )
    expect(outcome).toMatchObject({ end: 'stuck', problem: expect.stringContaining('stronger model') })
    expect(kept).toMatchObject([{ proof: 'proven' }])
    expect(requests).toHaveLength(6)
  })

  test.each([
    ['ever new misses', (index: number) => editMath(`miss ${index}`, 'x')],
    ['an edit and its reverse', (index: number) => (index % 2 ? editMath('a + b', 'a - b') : fix)],
    ['one file read over and over', () => call('read_file', { path: 'src/math.js' })],
  ])('%s is stuck too', async (_, reply) => {
    const { outcome, requests } = await reviewWith(untested, (__, index) => reply(index))
    expect(outcome.end).toBe('stuck')
    expect(requests.length).toBeLessThanOrEqual(6)
  })

  test('the same text reply ends the run within a few tries', async () => {
    const { outcome, kept, requests } = await reviewWith(calculator, () => 'It looks fine to me.')
    expect([outcome.end, kept]).toEqual(['done', []])
    expect(requests.length).toBeLessThanOrEqual(5)
  })

  test.each([
    [{ turns: 1 }, '1 turn'],
    [{ tokens: 2000 }, '2,000 tokens'],
    [{ dollars: 1 }, '$1'],
  ])('the budget %j stops it before the next request', async (budget, limit) => {
    const endpoint = { price: { input: 1000, output: 0 } }
    const { outcome, kept, requests } = await reviewWith(untested, [{ ...fix, promptTokens: 1900 }], {
      budget,
      endpoint,
    })
    expect(outcome).toMatchObject({ end: 'over_budget', problem: expect.stringContaining(limit) })
    expect([requests.length, kept.length]).toEqual([1, 1])
  })

  const endless = streamReply([chunk({ content: 'Hm' })], { stall: true })

  test('time runs out in the middle of a reply, and the unread files are listed', async () => {
    const { outcome } = await reviewWith(untested, [endless], { budget: { seconds: 0.3 } })
    expect(outcome).toMatchObject({ end: 'over_budget', unread: [{ path: 'src/math.js' }] })
  })

  test('cancelling proposes nothing more', async () => {
    const cancel = new AbortController()
    const stop = (response: Parameters<typeof endless>[0]) => {
      endless(response)
      cancel.abort()
    }
    const { outcome, kept } = await reviewWith(untested, [fix, stop], { signal: cancel.signal })
    expect([outcome.end, kept]).toEqual(['cancelled', []])
  })

  test('an account that runs dry is an outcome, not an exception', async () => {
    const { outcome, kept } = await reviewWith(untested, [fix, httpReply(402, { detail: 'Pay' })])
    expect(outcome).toMatchObject({ end: 'failed', problem: expect.stringContaining('out of credit') })
    expect(kept).toHaveLength(1)
  })
})

test.each([
  ['is stuck', () => editMath('nothing like it', 'x')],
  [
    'did not get the checks to pass',
    (index: number) => (index % 2 ? 'Fixed.' : editMath('twice(a) {', 'twice(a) {\n')),
  ],
])('a stronger model takes over when the first %s', async (why, weak) => {
  const strong = [fix, 'Done.']
  const { outcome, kept, notes } = await reviewWith(
    calculator,
    ({ model }, index) => (model === 'strong' ? strong.shift()! : weak(index)),
    { endpoint: { escalationModel: 'strong' } },
  )
  expect(notes).toContainEqual({
    kind: 'escalation',
    outcome: 'ok',
    text: `scripted ${why}, so strong takes over.`,
  })
  expect([outcome.end, kept]).toMatchObject(['done', [{ proof: 'proven', authorName: 'strong' }]])
})

test('a model that makes no call is asked for single lines, which the tests judge', async () => {
  const guesses = ['return a * b', '```js\nreturn a + b\n```']
  const { kept } = await reviewWith(
    calculator,
    (request) => (request.tools ? 'There is a bug in add.' : guesses.shift()!),
    { suspects: [{ path: 'src/math.js', line: 2, score: 1 }] },
  )
  expect(kept).toMatchObject([{ proof: 'proven', files: fixed }])
})

test('a guess at a line that is off limits does not end the run', async () => {
  const guess = (request: ChatRequest) =>
    lastMessage(request).includes('cause:\nexport default') ? 'export default { retry: 1 }' : 'return a + b'
  const { outcome, kept } = await reviewWith(
    { ...calculator, 'vitest.config.js': 'export default { retry: 0 }\n' },
    (request) => (request.tools ? 'Done.' : guess(request)),
    {
      suspects: [
        { path: 'vitest.config.js', line: 1, score: 1 },
        { path: 'src/math.js', line: 2, score: 0.5 },
      ],
    },
  )
  expect([outcome.end, kept]).toMatchObject(['done', [{ proof: 'proven' }]])
})

test('of an answer that mends one place and spoils another, the mend is kept', async () => {
  const { kept } = await reviewWith(calculator, (request) => (request.tools ? 'Done.' : 'return a + b * 2'), {
    suspects: [{ path: 'src/math.js', line: 2, score: 1 }],
  })
  expect(kept).toMatchObject([{ proof: 'proven', files: fixed }])
})

test('a very small model starts with single lines, and a guess that can’t run costs no test run', async () => {
  const guesses = ['return (a + b', 'return a + other', 'return a + b']
  const models = [{ id: 'scripted', meta: { n_params: 360e6 } }]
  const { baseUrl, requests } = await modelServer(() => guesses.shift() ?? 'Done.', { models })
  const suspects = [{ path: 'src/math.js', line: 2, score: 1 }]
  const { kept, testRuns } = await reviewFolder(tempFolder(calculator), baseUrl, { suspects })
  expect(lastMessage(requests[0])).toBe('return a - b')
  expect(kept).toMatchObject([{ proof: 'proven', modelRisk: { level: 'high' } }])
  expect(testRuns()).toBe(2)
})
