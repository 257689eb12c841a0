import { execFile } from 'node:child_process'
import type { ServerResponse } from 'node:http'
import { text } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { needs } from '../runners/project.ts'
import { writeFiles } from '../support/folders.ts'
import { breakWhole, fixAdd } from '../support/maths-project.ts'
import { chunk, streamReply } from '../support/model-server.ts'
import { programPath } from '../support/processes.ts'
import { openTestService, repository } from '../support/service.ts'
import { sums, sumsWith } from './fake.ts'
import { isolated, openAiVariables, qwenSettings, serveOnLoopback } from './real.ts'

interface RealAgent {
  args: string[]
  home?: (url: string, project: string) => Record<string, string>
  env?: (url: string) => Record<string, string>
  /** "Done.", as its provider streams it. */
  done: (response: ServerResponse) => void
}

const typed = (events: ({ type: string } & Record<string, unknown>)[]) =>
  streamReply(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`))

const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 }

const agents: Record<string, RealAgent> = {
  claude: {
    args: ['-p'],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'none',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
    }),
    done: typed([
      {
        type: 'message_start',
        message: { id: 'm', type: 'message', role: 'assistant', model: 'scripted', content: [], usage },
      },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Done.' } },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
      { type: 'message_stop' },
    ]),
  },
  codex: {
    // A person trusts a hook once, under /hooks.
    args: ['exec', '--dangerously-bypass-hook-trust'],
    home: (url, project) => ({
      '.codex/config.toml': `model = "scripted"
        model_provider = "local"
        check_for_update_on_startup = false
        analytics.enabled = false
        features.plugins = false
        model_providers.local = { name = "local", base_url = "${url}/v1" }
        projects."${project}".trust_level = "trusted"`,
    }),
    done: typed([
      { type: 'response.created', response: { id: 'r' } },
      {
        type: 'response.output_item.done',
        item: {
          id: 'm',
          type: 'message',
          role: 'assistant',
          content: [{ type: 'output_text', text: 'Done.' }],
        },
      },
      { type: 'response.completed', response: { id: 'r', usage } },
    ]),
  },
  gemini: {
    args: ['--model', 'scripted', '-p'],
    home: () => ({
      '.gemini/settings.json': JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
      }),
    }),
    env: (url) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: 'none',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    }),
    done: streamReply([
      { candidates: [{ content: { role: 'model', parts: [{ text: 'Done.' }] }, finishReason: 'STOP' }] },
    ]),
  },
  qwen: {
    args: ['-p'],
    home: () => qwenSettings,
    env: (url) => openAiVariables(`${url}/v1`),
    done: streamReply([chunk({ role: 'assistant', content: 'Done.' }), chunk({}, 'stop'), 'data: [DONE]']),
  },
}

// Each takes seconds and hundreds of megabytes, so the others run only when they are named.
const tested = (process.env.TEST_STOP_HOOKS ?? 'claude').split(',')

test.for(tested)(
  "%s's stop hook sends a regression back, and lets the mended work through",
  { timeout: 300_000 },
  async (name, context) => {
    needs(context, name, `command -v ${name}`)
    const { args, home, env: variables, done } = agents[name]
    const cwd = repository(sums)
    const told: string[] = []
    // The model's side of the conversation stands in for the agent's edits.
    const url = await serveOnLoopback(async (request, response) => {
      const body = await text(request)
      if (!body.includes('Make add add')) return void response.writeHead(404).end()
      const feedback = /Countersign ran the project.*?say why and stop/.exec(body)?.[0]
      if (feedback) told.push(feedback)
      writeFiles(cwd, { 'maths.js': told.length > 0 ? sumsWith(fixAdd) : sumsWith(fixAdd, breakWhole) })
      done(response)
    })
    const env = { ...(await isolated(home?.(url, cwd))), ...variables?.(url) }
    async function run(program: string, ...words: string[]) {
      const running = promisify(execFile)(program, words, { cwd, env, signal: context.signal })
      running.child.stdin?.end()
      await running
    }

    await run(process.execPath, programPath(), 'hooks', 'install', name)
    await run(name, ...args, 'Make add add')

    expect(told[0]).toMatch(/fail now.*truncates/)
    const { call } = await openTestService({ home: env.COUNTERSIGN_HOME })
    expect(await call('change.list', {})).toMatchObject([
      { revision: 2, proof: 'proven', author: { engine: 'agent' } },
    ])
  },
)
