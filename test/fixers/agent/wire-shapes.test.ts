import { describe, expect, test } from 'vitest'
import type { Message } from '../../../src-main/fixers/agent/model-client/messages.ts'
import { ModelSession } from '../../../src-main/fixers/agent/model-session.ts'
import { editFile } from '../../../src-main/fixers/agent/tools/edit-file.ts'
import { readFile } from '../../../src-main/fixers/agent/tools/read-file.ts'
import { runTests } from '../../../src-main/fixers/agent/tools/run-tests.ts'
import { chunk, httpReply, type Reply, streamReply } from '../../support/model-server.ts'
import { agentAt, modelServer } from './harness.ts'

const tools = [readFile.spec, editFile.spec, runTests.spec]
const messages: Message[] = [{ role: 'user', content: 'Go.' }]

async function receive(...replies: Reply[]) {
  const server = await modelServer(replies)
  const modelSession = new ModelSession(agentAt(server.baseUrl).options)
  const model = await modelSession.model()
  const reply = await model.complete({ messages, tools })
  return { ...reply, called: reply.calls.map(({ name, args }) => [name, args]), model, modelSession, server }
}

const deltas = (...all: object[][]) =>
  streamReply([...all.map((calls) => chunk({ tool_calls: calls })), chunk({}, 'tool_calls')])
const read = (path: string) => ({ name: 'read_file', arguments: JSON.stringify({ path }) })
const both = [
  ['read_file', { path: 'a' }],
  ['read_file', { path: 'b' }],
]

describe('streamed tool calls', () => {
  test.each([
    [
      'several whole calls in one chunk',
      deltas([
        { index: 0, id: '1', function: read('a') },
        { index: 1, id: '2', function: read('b') },
      ]),
    ],
    [
      'every call at index 0',
      deltas([{ index: 0, id: '1', function: read('a') }], [{ index: 0, id: '2', function: read('b') }]),
    ],
    [
      'no index',
      deltas(
        [{ id: '1', function: read('a') }],
        [{ id: '2', function: { name: 'read_file' } }],
        [{ function: { arguments: '{"path":"b"}' } }],
      ),
    ],
    ['no id', deltas([{ index: 0, function: read('a') }], [{ index: 1, function: read('b') }])],
    ['neither index nor id', deltas([{ function: read('a') }], [{ function: read('b') }])],
    [
      'arguments as an object',
      deltas([
        { index: 0, id: '1', function: { name: 'read_file', arguments: { path: 'a' } } },
        { index: 1, id: '2', function: read('b') },
      ]),
    ],
    [
      'interleaved pieces, numeric ids and empty names',
      deltas(
        [{ index: 0, id: 7, function: { name: 'read_file', arguments: '{"pa' } }],
        [{ index: 1, id: 8, function: { name: 'read_file', arguments: '{"path"' } }],
        [{ index: 0, id: '', function: { name: '', arguments: 'th":"a"}' } }],
        [{ index: 1, id: null, function: { name: null, arguments: ':"b"}' } }],
      ),
    ],
    [
      'a whole reply instead of a stream',
      httpReply(200, {
        choices: [
          {
            message: {
              content: null,
              tool_calls: [
                { id: '1', function: read('a') },
                { id: '2', function: read('b') },
              ],
            },
          },
        ],
      }),
    ],
    [
      'keep-alives, and the last call on a chunk that says stop',
      streamReply([
        ': OPENROUTER PROCESSING',
        ':',
        chunk({ content: null, tool_calls: [{ index: 0, id: '1', function: read('a') }] }),
        chunk({ tool_calls: [{ index: 1, id: '2', function: read('b') }] }, 'stop'),
      ]),
    ],
    [
      'no finish reason before [DONE]',
      streamReply([
        chunk({
          tool_calls: [
            { id: '1', function: read('a') },
            { id: '2', function: read('b') },
          ],
        }),
        'data: [DONE]',
      ]),
    ],
  ])('%s', async (_, reply) => {
    const { called, calls } = await receive(reply)
    expect(called).toEqual(both)
    expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(2)
  })

  test('the legacy function_call field', async () => {
    const { called } = await receive(streamReply([chunk({ function_call: read('a') }, 'function_call')]))
    expect(called).toEqual([both[0]])
  })

  test('empty arguments are no arguments', async () => {
    const { called } = await receive(
      deltas([{ index: 0, id: '1', function: { name: 'run_tests', arguments: '' } }]),
    )
    expect(called).toEqual([['run_tests', {}]])
  })

  test('the last call of a cut-off reply is not trusted', async () => {
    const calls = ['a', 'b'].map((path) => ({ name: 'read_file', args: { path } }))
    expect((await receive({ calls, finishReason: 'length' })).called).toEqual([both[0], ['read_file', null]])
  })

  test('malformed arguments go back as valid JSON, with string content', async () => {
    const { calls, model, server } = await receive(
      deltas([{ index: 0, id: 'c', function: { name: 'read_file', arguments: '{"path":' } }]),
    )
    expect(calls).toEqual([{ id: 'c', name: 'read_file', args: null }])
    await model.complete({ messages: [...messages, { role: 'assistant', content: '', calls }], tools })
    expect(server.requests[1]?.messages[1]).toEqual({
      role: 'assistant',
      content: '',
      tool_calls: [{ id: 'c', type: 'function', function: { name: 'read_file', arguments: '{}' } }],
    })
  })

  test('usage is the last value sent, not a sum', async () => {
    const usage = (completion: number) => ({
      choices: [],
      usage: { prompt_tokens: 9, completion_tokens: completion },
    })
    const { modelSession } = await receive(
      streamReply([chunk({ content: 'a' }), usage(1), chunk({}, 'stop'), usage(4)]),
    )
    expect(modelSession.meter.usage).toEqual({ inputTokens: 9, outputTokens: 4 })
  })
})

const json = '{"name":"read_file","arguments":{"path":"a"}}'
const xml = '<function=read_file>\n<parameter=path>\na\n</parameter>\n</function>'

describe('calls that arrive as text', () => {
  test.each([
    ['Hermes', `<tool_call>${json}</tool_call>`],
    ['no closing tag', `<tool_call>\n${json}`],
    ['prose in the wrapper', `<tool_call>Reading it: ${json}</tool_call>`],
    ['XML', `<tool_call>\n${xml}\n</tool_call>`],
    ['XML with no opening tag', `${xml}\n</tool_call>`],
    ['bare JSON', json],
    ['fenced JSON', `I will read it.\n\`\`\`json\n${json}\n\`\`\``],
    ['<tools> with a list', `<tools>[${json}]</tools>`],
    ['LM Studio', `[TOOL_REQUEST]${json}[END_TOOL_REQUEST]`],
    ['parameters for arguments', '{"name":"read_file","parameters":{"path":"a"}}'],
    [
      'Harmony',
      `<|channel|>analysis<|message|>Look first.<|end|><|start|>assistant<|channel|>commentary to=functions.read_file <|constrain|>json<|message|>{"path":"a"}<|call|>`,
    ],
    [
      'Harmony, addressed in the role',
      '<|start|>assistant to=functions.read_file<|channel|>commentary json<|message|>{"path":"a"}',
    ],
    ['Harmony, after plain words', 'Reading.<|channel|>commentary to=read_file<|message|>{"path":"a"}'],
    [
      'Harmony without its tokens',
      'analysisLook first.assistantcommentary to=functions.read_file json{"path":"a"}',
    ],
    ['Harmony with only its header', 'commentary to=functions.read_filejson{"path":"a"}'],
    ['before any end of thought', `<think>Let me look.\n<tool_call>${xml}</tool_call>`],
  ])('%s, one character at a time', async (_, text) => {
    const pieces = Array.from(text, (content) => chunk({ content }))
    const reply = await receive(streamReply([...pieces, chunk({}, 'stop')]))
    expect(reply.called).toEqual([both[0]])
    expect(reply.text).not.toMatch(/[<{`]|commentary|assistant|Look first/)
  })

  test('XML values lose one line break at each end, and take their type from the schema', async () => {
    const parameters = { path: 'a', old: '\n  12\n', new: '12', all: 'true' }
    const body = Object.entries(parameters).map(
      ([key, value]) => `<parameter=${key}>\n${value}\n</parameter>`,
    )
    const { called } = await receive(`<function=edit_file>${body.join('\n')}</function>`)
    expect(called).toEqual([['edit_file', { ...parameters, all: true }]])
  })

  test('code in a call may hold tags, braces and raw line breaks', async () => {
    const { called } = await receive(
      '<tool_call>{"name":"edit_file","arguments":{"path":"a","old":"}\n</think>","new":"</tool_call>"}}</tool_call>',
    )
    expect(called).toEqual([['edit_file', { path: 'a', old: '}\n</think>', new: '</tool_call>' }]])
  })

  test('a Harmony call may hold Harmony, break off, or name a tool that is not on offer', async () => {
    const harmony = (name: string, args: string) => `<|channel|>commentary to=${name}<|message|>${args}`
    const args = { path: 'a', old: '<|call|>', new: '\nto=functions.run_tests {}' }
    expect((await receive(harmony('functions.edit_file', JSON.stringify(args)))).called).toEqual([
      ['edit_file', args],
    ])
    expect((await receive(harmony('functions.edit_file', '{"path":'))).called).toEqual([['edit_file', null]])
    expect((await receive(harmony('container.exec', '{}'))).called).toEqual([['container.exec', {}]])
  })

  test("Harmony left in a native call's name", async () => {
    const half = { ...read('a'), name: 'read_file<|channel|>commentary' }
    expect((await receive(deltas([{ id: '1', function: half }]))).called).toEqual([both[0]])
  })

  test('a call that breaks off is malformed', async () => {
    const { called } = await receive(
      '<tool_call>{"name":"edit_file","arguments":{"path":"a","old":"x","new":"function () {',
    )
    expect(called).toEqual([['edit_file', null]])
  })

  test.each([
    '{"name":"my-package","version":"1.0.0"}',
    '<tool_call>{"name":"shell","arguments":{}}</tool_call>',
    'It sends to=functions.read_file {"path":"a"} on the <|channel|> token.',
    `The README shows ${json} as an example.`,
  ])('%s is only text', async (text) => expect(await receive(text)).toMatchObject({ text, calls: [] }))
})

describe('reasoning', () => {
  test.each([
    ['in tags', chunk({ content: '<think>Hm.</think>\nAnswer' }, 'stop')],
    ['with no opening tag', chunk({ content: 'Hm.</think>Answer' }, 'stop')],
    [
      'on a Harmony channel',
      chunk(
        {
          content:
            '<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Answer<|return|>',
        },
        'stop',
      ),
    ],
    ['in Harmony without its tokens', chunk({ content: 'analysisHm.assistantfinalAnswer' }, 'stop')],
    [
      'in a part of the content',
      chunk(
        {
          content: [
            { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] },
            { type: 'text', text: 'Answer' },
          ],
        },
        'stop',
      ),
    ],
    ['in its own field', chunk({ reasoning_content: 'Hm.', content: 'Answer' }, 'stop')],
    ['holding the answer itself', chunk({ reasoning: 'Answer', content: null }, 'stop')],
  ])('%s', async (_, only) => expect((await receive(streamReply([only]))).text).toBe('Answer'))

  test('a thought that is cut off is no answer', async () => {
    expect(await receive({ text: '<think>First I', finishReason: 'length' })).toMatchObject({
      text: '',
      cutOff: true,
    })
  })

  const details = [{ type: 'reasoning.encrypted', data: 'x', index: 0 }]
  test.each([
    [{ reasoning: 'Hm.' }, { reasoning: 'Hm.Hm.' }],
    [{ reasoning: 'Hm.', reasoning_content: 'Hm.' }, { reasoning_content: 'Hm.Hm.' }],
    [{ reasoning_details: details }, { reasoning_details: [...details, ...details] }],
  ])('%j goes back with its call, until the server objects', async (delta, echoed) => {
    const { calls, reasoning, model, server } = await receive(
      streamReply([
        chunk(delta),
        chunk(delta),
        chunk({ tool_calls: [{ id: 'c', function: read('a') }] }, 'tool_calls'),
      ]),
      httpReply(400, { error: { message: `Unknown field ${Object.keys(echoed)[0]} in messages[1]` } }),
    )
    await model.complete({
      messages: [...messages, { role: 'assistant', content: '', calls, reasoning }],
      tools,
    })
    const plain = { role: 'assistant', content: '', tool_calls: expect.any(Array) }
    expect(server.requests.slice(1).map((request) => request.messages[1])).toEqual([
      { ...plain, ...echoed },
      plain,
    ])
  })
})
