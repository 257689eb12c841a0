import type { Json } from '../../../core/audit/audit-event.ts'
import type { Masker } from '../../../core/ports.ts'
import { isObject, type JsonObject } from './json.ts'
import type { Message } from './messages.ts'

async function maskJson(masker: Masker, value: Json | undefined): Promise<Json | undefined> {
  if (typeof value === 'string') return masker.mask(value)
  if (Array.isArray(value))
    return Promise.all(value.map(async (item) => (await maskJson(masker, item)) ?? null))
  if (!isObject(value)) return value
  const entries = Object.entries(value).map(async ([key, item]) => [key, await maskJson(masker, item)])
  return Object.fromEntries(await Promise.all(entries)) as JsonObject
}

async function maskMessage(masker: Masker, message: Message): Promise<Message> {
  const masked = { ...message, content: await masker.mask(message.content) }
  if (masked.role === 'user' && masked.short) masked.short = await masker.mask(masked.short)
  if (masked.role === 'assistant') {
    masked.calls = await Promise.all(
      masked.calls.map(async (call) => ({
        ...call,
        args: (await maskJson(masker, call.args)) as JsonObject | null,
      })),
    )
  }
  return masked
}

/** Masks a conversation. It is sent again at every turn, so each message is masked only once. */
export function conversationMasker(masker: Masker): (messages: readonly Message[]) => Promise<Message[]> {
  const seen = new WeakMap<Message, Message>()
  return async (messages) => {
    const all: Message[] = []
    for (const message of messages) {
      const masked = seen.get(message) ?? (await maskMessage(masker, message))
      seen.set(message, masked)
      all.push(masked)
    }
    return all
  }
}
