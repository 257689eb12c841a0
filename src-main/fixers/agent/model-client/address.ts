import { Refusal } from '../../../core/refusal.ts'

/** Where an endpoint's routes are, whichever of its addresses was pasted. */
export interface Address {
  /** With no route, query or closing slash. */
  root: string
  query: Record<string, string>
  /** The route that was pasted along, if any. */
  route: string | undefined
  azure: boolean
  /** Of an Azure address that names one. */
  deployment: string | undefined
}

const AZURE_HOST = /\.(openai|cognitiveservices|services\.ai|api\.cognitive)\.(azure|microsoft)\.(com|us|cn)$/
const AZURE_API_VERSION = '2024-10-21'

export function addressOf(baseUrl: string): Address {
  const url = URL.parse(baseUrl.trim())
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new Refusal('invalid', `"${baseUrl}" is not a base URL. Give one such as http://localhost:8080/v1.`)
  }
  const [, path = '', route] =
    /^(.*?)(?:\/(chat\/completions|responses|messages))?\/*$/.exec(url.pathname) ?? []
  const query = Object.fromEntries(url.searchParams)
  const deployment = /\/openai\/deployments\/([^/]+)$/.exec(path)?.[1]
  const azure = AZURE_HOST.test(url.hostname) || 'api-version' in query || deployment !== undefined
  if (deployment) query['api-version'] ??= AZURE_API_VERSION
  // The portal also shows a resource's address with no path at all.
  const bare = azure && (path === '' || (path === '/openai' && !query['api-version']))
  if (bare) return { root: `${url.origin}/openai/v1`, query: {}, route, azure, deployment }
  return { root: url.origin + path, query, route, azure, deployment }
}

/** The base URL of another model at the same endpoint. Only Azure's names the model. */
export const baseUrlFor = (baseUrl: string, model: string): string =>
  baseUrl.replace(/(?<=\/openai\/deployments\/)[^/?]+/, encodeURIComponent(model))

/** An Azure deployment has no Responses route of its own: its resource has one for all. */
export function responsesAddress(address: Address): Address {
  if (!address.deployment) return address
  return { ...address, root: address.root.replace(/deployments\/[^/]+$/, 'v1'), query: {} }
}
