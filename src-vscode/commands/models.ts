import { ProgressLocation, window } from 'vscode'
import { HostFailure } from '../host/process.ts'
import { keyring, saveKey, saveSetting } from '../host/settings.ts'
import { ask, httpAddress, pick, tell } from '../messages.ts'
import { messageOf } from '../text.ts'
import type { Command, Parts } from './parts.ts'

interface Endpoint {
  baseUrl: string
  needsKey: boolean
  models: string[]
}

const kept = "It is kept in VS Code's secret storage"

async function askForKey(title: string, prompt: string): Promise<string | undefined> {
  return (await ask(title, prompt, { password: true }))?.trim()
}

/** Gives the key, which is empty if there is none now, or undefined if the user backed out. */
async function setKeyFor({ host, secrets }: Parts, baseUrl: string) {
  const { origin } = new URL(baseUrl)
  const key = await askForKey(
    `API key for ${origin}`,
    `${kept}, and is sent to no other address. Leave it empty for none.`,
  )
  if (key === undefined) return undefined
  await saveKey(secrets, 'modelKeys', origin, key)
  await host.configure()
  return key
}

async function chooseEndpoint({ host }: Parts): Promise<Endpoint | 'shared' | undefined> {
  const endpoints = (await host.call('model/endpoints', {})).filter(({ baseUrl }) => URL.canParse(baseUrl))
  const choice = await pick<Endpoint | 'other' | 'shared'>('Which endpoint?', [
    ...endpoints.map((value) => ({ label: value.label, description: value.baseUrl, value })),
    { label: 'Another endpoint…', description: 'any that is OpenAI-compatible', value: 'other' },
    {
      label: "Countersign's own setting",
      description: 'the model that the app uses, if any',
      value: 'shared',
    },
  ])
  if (choice !== 'other') return choice
  const baseUrl = await ask('Another endpoint', 'Its base URL, which often ends in /v1.', {
    validateInput: httpAddress,
  })
  return baseUrl ? { baseUrl, needsKey: true, models: [] } : undefined
}

async function modelAt({ host }: Parts, { baseUrl, models }: Endpoint): Promise<string | undefined> {
  const options = {
    location: ProgressLocation.Notification,
    title: 'Asking the endpoint for its models',
    cancellable: true,
  }
  const listed = await window.withProgress(options, (_, token) =>
    host.call('model/list', { baseUrl }, token).catch((error: unknown) => {
      if (error instanceof HostFailure || token.isCancellationRequested) throw error
      tell('warning', `The endpoint's models could not be listed. ${messageOf(error)}`)
      return models
    }),
  )
  const items = [...listed.map((value) => ({ label: value, value })), { label: 'Another model…', value: '' }]
  const choice = listed.length > 0 ? await pick('Which model?', items) : ''
  return choice === '' ? ask('Which model?', 'Its name, as the endpoint spells it.') : choice
}

/** Whether there is a model now. */
export async function chooseModel(parts: Parts, { askKey = false } = {}): Promise<boolean> {
  const { host, secrets } = parts
  const endpoint = await chooseEndpoint(parts)
  if (!endpoint) return false
  let chosen: { baseUrl: string; model: string } | undefined
  if (endpoint !== 'shared') {
    const { baseUrl, needsKey } = endpoint
    const lacksKey = needsKey && !(await keyring(secrets, 'modelKeys'))[new URL(baseUrl).origin]
    if ((askKey || lacksKey) && (await setKeyFor(parts, baseUrl)) === undefined) return false
    const model = await modelAt(parts, endpoint)
    if (!model) return false
    chosen = { baseUrl, model }
  }
  // With no model in between, so that nothing is ever sent to one endpoint under another's model.
  await saveSetting('model', undefined)
  await saveSetting('endpoint', chosen?.baseUrl)
  await saveSetting('model', chosen?.model)
  await host.configure()
  const { model } = await host.call('status', {})
  tell(
    'info',
    model
      ? `Countersign uses ${model.model} at ${model.baseUrl}.`
      : 'No model is set, so only the built-in engines run.',
  )
  return model !== null
}

export const modelCommands = {
  chooseModel: (parts) => chooseModel(parts),

  async setApiKey(parts) {
    const { model } = await parts.host.call('status', {})
    if (!model) return chooseModel(parts, { askKey: true })
    const key = await setKeyFor(parts, model.baseUrl)
    if (key !== undefined)
      tell('info', `The key for ${new URL(model.baseUrl).origin} is ${key ? 'saved' : 'removed'}.`)
  },

  async setTavilyKey({ secrets }) {
    const key = await askForKey(
      'Tavily key',
      `It lets the agent search the web. ${kept}. Leave it empty for none.`,
    )
    if (key === undefined) return
    await (key ? secrets.store('tavilyKey', key) : secrets.delete('tavilyKey'))
    tell('info', `The Tavily key is ${key ? 'saved' : 'removed'}.`)
  },
} satisfies Record<string, Command>
