// Real agents, kept on this computer: a scratch home, a scripted model, and a proxy that turns everything down.
import { once } from 'node:events'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { delimiter, dirname } from 'node:path'
import { onTestFinished } from 'vitest'
import { tempFolder } from '../support/folders.ts'

/** Gives its address. */
export async function serveOnLoopback(listener: RequestListener): Promise<string> {
  const server = createServer(listener)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.closeAllConnections()
    server.close()
  })
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

/** All the variables that an agent gets, so that none of the user's keys or folders reaches it. */
export async function isolated(homeFiles: Record<string, string> = {}) {
  const proxy = await serveOnLoopback((_, response) => response.writeHead(403).end())
  const proxies = { http_proxy: proxy, https_proxy: proxy, no_proxy: '127.0.0.1,localhost' }
  return {
    ...proxies,
    ...Object.fromEntries(Object.entries(proxies).map(([name, value]) => [name.toUpperCase(), value])),
    // Some need a newer Node than the user may have.
    PATH: dirname(process.execPath) + delimiter + process.env.PATH,
    HOME: tempFolder(homeFiles),
    COUNTERSIGN_HOME: tempFolder(),
    COUNTERSIGN_MUTANT_SECONDS: '0',
    NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
    CI: 'true',
    DO_NOT_TRACK: '1',
  }
}

export const qwenSettings = {
  '.qwen/settings.json': JSON.stringify({
    general: { enableAutoUpdate: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    memory: { enableManagedAutoMemory: false },
  }),
}

export const openAiVariables = (baseUrl: string) => ({
  OPENAI_BASE_URL: baseUrl,
  OPENAI_API_KEY: 'none',
  OPENAI_MODEL: 'scripted',
})

export const openCodeSettings = (baseURL: string) => ({
  '.config/opencode/opencode.json': JSON.stringify({
    model: 'local/scripted',
    enabled_providers: ['local'],
    provider: { local: { npm: '@ai-sdk/openai-compatible', options: { baseURL }, models: { scripted: {} } } },
    permission: { edit: 'ask' },
    share: 'disabled',
  }),
})

export const openCodeVariables = Object.fromEntries(
  [
    'PURE',
    'DISABLE_AUTOUPDATE',
    'DISABLE_MODELS_FETCH',
    'DISABLE_LSP_DOWNLOAD',
    'DISABLE_DEFAULT_PLUGINS',
  ].map((name) => [`OPENCODE_${name}`, 'true']),
)
