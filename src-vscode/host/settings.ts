import { homedir } from 'node:os'
import { ConfigurationTarget, type SecretStorage, workspace } from 'vscode'
import type { Configuration } from '../contract.ts'

type MachineSetting = 'path' | 'endpoint' | 'model'

/** The manifest gives these the scope "machine", so VS Code takes no value for them from a workspace. */
const setting = (name: MachineSetting) =>
  String(workspace.getConfiguration('countersign').get(name) ?? '').trim()

export const saveSetting = (name: MachineSetting, value: string | undefined) =>
  workspace.getConfiguration('countersign').update(name, value, ConfigurationTarget.Global)

export const program = () => setting('path').replace(/^~(?=[/\\])/, homedir) || 'countersign'

/** Each is kept under the address that it belongs to, and the host sends it to no other. */
type Keyring = 'modelKeys' | 'teamTokens'

export async function keyring(secrets: SecretStorage, name: Keyring) {
  return JSON.parse((await secrets.get(name)) ?? '{}') as Record<string, string>
}

/** An empty key removes the stored one. */
export async function saveKey(secrets: SecretStorage, name: Keyring, address: string, key: string) {
  const keys = { ...(await keyring(secrets, name)), [address]: key || undefined }
  await secrets.store(name, JSON.stringify(keys))
}

export async function configuration(secrets: SecretStorage): Promise<Configuration> {
  const [baseUrl, model] = [setting('endpoint'), setting('model')]
  return {
    model: baseUrl && model ? { baseUrl, model } : null,
    modelKeys: await keyring(secrets, 'modelKeys'),
    teamTokens: await keyring(secrets, 'teamTokens'),
    tavilyKey: (await secrets.get('tavilyKey')) ?? null,
  }
}
