import type { Duplex } from 'node:stream'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { listModels, testConnection } from '../../../../src-main/fixers/agent/endpoint.ts'
import { addressOf, baseUrlFor } from '../../../../src-main/fixers/agent/model-client/address.ts'
import { providerOf } from '../../../../src-main/fixers/agent/presets.ts'
import type { ToolContext } from '../../../../src-main/fixers/agent/tool-context.ts'
import { webSearch } from '../../../../src-main/fixers/agent/tools/web-search.ts'
import { proxyFor } from '../../../../src-main/platform/proxy.ts'
import { createMasker } from '../../../../src-main/secrets/masker.ts'
import { httpUrl } from '../../../../src-main/workstation/settings/edit.ts'
import { chunk, httpReply, streamReply } from '../../../support/model-server.ts'
import { endpointAt } from '../harness.ts'
import { openAi } from './mocks.ts'
import { type Received, refuse, serve } from './server.ts'

const ok = () => streamReply([chunk({ content: 'OK' }, 'stop')])

test.each([
  ['https://api.tokenfactory.nebius.com/v1/', 'custom', 'nebius'],
  ['https://api.tokenfactory.us-central1.nebius.com/v1', 'custom', 'nebius'],
  ['https://API.openai.com/v1/chat/completions', 'custom', 'openai'],
  ['https://api.deepseek.com', 'openai', 'deepseek'],
  ['http://127.0.0.1:1234/v1', 'custom', 'lmstudio'],
  ['http://localhost:8080/v1', 'openai', 'openai'],
  ['https://api.openai.com.example.com/v1', 'custom', 'custom'],
])('%s, saved as %s, goes by the preset %s', (baseUrl, provider, preset) => {
  expect(providerOf({ baseUrl, provider })).toBe(preset)
})

describe('Azure', () => {
  const deployment = '/openai/deployments/mine/chat/completions'
  const guarded =
    (answer: (received: Received<never>) => ReturnType<typeof ok>) => (received: Received<never>) => {
      if (received.headers['api-key'] !== 'key-of-the-test') return refuse('Access denied', 401)
      const versioned = received.url.search === '?api-version=2025-01-01-preview'
      return versioned === received.url.pathname.includes('/v1/')
        ? refuse('Resource not found', 404)
        : answer(received)
    }
  const responses = () => guarded(openAi([])['/v1/responses'] ?? ok)
  const connect = (origin: string, path: string) =>
    testConnection(
      endpointAt(`${origin}${path}?api-version=2025-01-01-preview`, { apiKey: 'key-of-the-test' }),
    )

  test.each([deployment, '/openai/deployments/mine/', '/openai/responses'])(
    'takes %s as pasted',
    async (path) => {
      const { origin, posts } = await serve({ [deployment]: guarded(ok), '/openai/responses': responses() })
      await connect(origin, path)
      expect(posts.map(({ status }) => status)).toEqual([200])
    },
  )

  test("a deployment that needs the Responses API gets its resource's", async () => {
    const { origin, posts } = await serve({
      [deployment]: () => refuse('The chatCompletion operation does not work with the specified model.'),
      '/openai/v1/responses': responses(),
    })
    await connect(origin, deployment)
    expect(posts.at(-1)).toMatchObject({ status: 200, body: { model: 'mine' } })
    expect(await listModels({ baseUrl: origin + deployment, apiKey: null })).toEqual(['mine'])
  })

  test.each(['', '/', '/openai/', '/openai/v1/', '/openai/v1/chat/completions'])(
    'a resource with the path "%s"',
    (path) => {
      expect(addressOf(`https://mine.openai.azure.com${path}`)).toMatchObject({
        root: 'https://mine.openai.azure.com/openai/v1',
        azure: true,
      })
    },
  )

  test('the stronger model is another deployment', () => {
    expect(addressOf(baseUrlFor(`https://a.invalid${deployment}?api-version=1`, 'large')).deployment).toBe(
      'large',
    )
  })

  test('settings take its version, and no other query', () => {
    const takes = (query: string) => httpUrl.safeParse(`https://a.invalid${deployment}?${query}`).success
    expect(['api-version=1', 'api-version=1&api-key=secret'].map(takes)).toEqual([true, false])
  })
})

describe('a proxy', () => {
  beforeEach(() => {
    for (const name of ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY'])
      for (const spelling of [name, name.toLowerCase()]) vi.stubEnv(spelling, undefined)
  })
  afterEach(() => void vi.unstubAllEnvs())

  test.each([
    ['https://a.invalid', '', true],
    ['http://a.invalid', '', false],
    ['https://localhost:8443', '', false],
    ['https://127.0.0.2', '', false],
    ['https://[::1]:8443', '', false],
    ['https://a.corp.invalid', 'other, .CORP.invalid', false],
    ['https://acorp.invalid', 'corp.invalid', true],
    ['https://a.invalid', 'a.invalid:443', false],
    ['https://a.invalid', 'a.invalid:8443', true],
    ['https://192.0.2.7', '192.0.2.0/24', false],
    ['https://192.0.2.7', '198.51.100.0/24,192.0.2.0/99', true],
    ['https://a.invalid', '*', false],
  ])('in HTTPS_PROXY is used for %s with NO_PROXY "%s": %s', (url, exempt, used) => {
    vi.stubEnv('HTTPS_PROXY', 'proxy.invalid:3128')
    vi.stubEnv('NO_PROXY', exempt)
    expect(proxyFor(url)?.href).toBe(used ? 'http://proxy.invalid:3128/' : undefined)
  })

  test('carries the list of models, the completion and the web search', async () => {
    const proxy = await serve({
      '/v1/models': () => httpReply(200, { data: [{ id: 'scripted', context_length: 50_000 }] }),
      '/v1/chat/completions': ok,
      '/search': () => httpReply(200, { results: [{ title: 'Found', url: '', content: '' }] }),
    })
    vi.stubEnv('HTTP_PROXY', proxy.origin)
    expect(await testConnection(endpointAt('http://models.invalid/v1'))).toMatchObject({
      contextTokens: 50_000,
    })
    const context = { masker: createMasker(), modelSession: { signal: new AbortController().signal } }
    const found = await webSearch('key', 'http://search.invalid/search').run(
      { query: 'a' },
      context as unknown as ToolContext,
      100,
    )
    expect(found.text).toContain('Found')
  })

  test('is asked for a tunnel with its password, and is named when it refuses', async () => {
    const { server, origin } = await serve({})
    const tunnels = new Set<string>()
    server.on('connect', ({ url, headers }, socket: Duplex) => {
      tunnels.add(`${url} ${headers['proxy-authorization']}`)
      socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n')
    })
    vi.stubEnv('HTTPS_PROXY', origin.replace('//', '//me:hidden@'))
    const { message } = await testConnection(endpointAt('https://models.invalid/v1')).catch((error) => error)
    expect(message).toMatch(/models.invalid through the proxy at 127.0.0.1.*407/)
    expect(message).not.toContain('hidden')
    expect([...tunnels]).toEqual([`models.invalid:443 Basic ${btoa('me:hidden')}`])
  })
})
