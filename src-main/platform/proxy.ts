// Node's own fetch ignores HTTPS_PROXY, HTTP_PROXY and NO_PROXY.
import { BlockList, isIP } from 'node:net'
import type { Dispatcher, RequestInit as UndiciInit } from 'undici'
import { Refusal } from '../core/refusal.ts'

const variable = (name: string) =>
  (process.env[name.toLowerCase()]?.trim() || process.env[name]?.trim()) ?? ''

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4')

function inRange(address: string, range: string): boolean {
  const [network = '', bits = ''] = range.split('/')
  const width = isIP(network) === 6 ? 128 : 32
  if (!isIP(address) || !isIP(network) || !/^\d*$/.test(bits) || Number(bits) > width) return false
  const list = new BlockList()
  list.addSubnet(network, bits ? Number(bits) : width, familyOf(network))
  return list.check(address, familyOf(address))
}

/** To a proxy these would mean its own machine. */
const THIS_COMPUTER = ['localhost', '127.0.0.0/8', '0.0.0.0', '::1']

function isExempt({ hostname, port, protocol }: URL): boolean {
  const host = hostname.replace(/^\[|\]$|\.$/g, '')
  const portSuffix = new RegExp(`:${port || (protocol === 'https:' ? 443 : 80)}$`)
  const listed = variable('NO_PROXY')
    .toLowerCase()
    .split(/[\s,]+/)
  return [...THIS_COMPUTER, ...listed].some((entry) => {
    const name = isIP(entry) ? entry : entry.replace(portSuffix, '').replace(/^\*?\.|^\[|\]$/g, '')
    return name === '*' || `.${host}`.endsWith(`.${name}`) || inRange(host, name)
  })
}

/** The proxy that the environment names for an address, or null when it is reached directly. */
export function proxyFor(address: string | URL): URL | null {
  const url = new URL(address)
  const name = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY'
  const value = variable(name)
  if (!value || isExempt(url)) return null
  const proxy = URL.parse(value.includes('://') ? value : `http://${value}`)
  if (proxy && ['http:', 'https:', 'socks5:'].includes(proxy.protocol)) return proxy
  // The value may hold a password, so it is not quoted.
  throw new Refusal('invalid', `${name} is not a proxy's URL. One looks like http://proxy.example.com:3128.`)
}

const agents = new Map<string | undefined, Dispatcher>()

/** Node's own gives up after five minutes of silence. */
const noTimeLimit = { headersTimeout: 0, bodyTimeout: 0 }

/** It waits for as long as `signal` lets it. */
export async function proxiedFetch(url: string | URL, init: RequestInit): Promise<Response> {
  const uri = proxyFor(url)?.href
  const undici = await import('undici')
  // Proxies commonly allow tunnels to port 443 alone, so plain HTTP is forwarded.
  const dispatcher =
    agents.get(uri) ??
    (uri ? new undici.ProxyAgent({ uri, proxyTunnel: false, ...noTimeLimit }) : new undici.Agent(noTimeLimit))
  agents.set(uri, dispatcher)
  return (await undici.fetch(url, { ...(init as UndiciInit), dispatcher })) as unknown as Response
}
