import { clip } from '../tokens.ts'
import { type Message, tokensOf } from './messages.ts'

const DROPPED = '[Left out to save room. Call the tool again if you need it.]'

function shortened(message: Message): Message {
  if (message.role === 'user') return { role: 'user', content: message.short ?? message.content }
  const isLong = message.role === 'tool' && message.content.length > 200
  return isLong ? { role: 'tool', callId: message.callId, content: DROPPED } : message
}

/**
 * The conversation within `room` tokens, or null if even its core is too long. Old results and attached files
 * go first, then the oldest exchanges. The instructions and the latest exchange stay.
 */
export function fitMessages(messages: readonly Message[], room: number): Message[] | null {
  const kept = [...messages]
  const fits = () => tokensOf(kept) <= room
  const lastReply = () => kept.findLastIndex(({ role }) => role === 'assistant')
  const shortenUpTo = (end: number) => {
    for (const [index, message] of kept.slice(0, end).entries()) if (!fits()) kept[index] = shortened(message)
  }

  shortenUpTo(lastReply() === -1 ? kept.length : lastReply())
  while (!fits()) {
    const oldest = kept.findIndex(({ role }) => role === 'assistant')
    if (oldest === lastReply()) break
    // A call and its results leave together. What the user said in between stays.
    const after = kept.findIndex(({ role }, index) => index > oldest && role !== 'tool')
    kept.splice(oldest, after - oldest)
  }
  if (fits()) return kept

  const latest = lastReply() + 1
  if (latest === 0 || latest === kept.length) return null
  const share = (room - tokensOf(kept.slice(0, latest))) / (kept.length - latest) - 10
  const clipped = kept.map((message, index) =>
    index < latest ? message : { ...message, content: clip(message.content, share) },
  )
  return tokensOf(clipped) <= room ? clipped : null
}
