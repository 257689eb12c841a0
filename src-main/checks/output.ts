import { stripVTControlCharacters } from 'node:util'
import { limits } from '../core/limits.ts'

const half = limits.keptOutputBytes / 2
const longestLine = 64 * 1024
const liveCharactersPerSecond = 512 * 1024
const endOfFlood = 32 * 1024

export const plainText = (raw: string): string => stripVTControlCharacters(raw).replace(/\r+\n?/g, '\n')

/** Keeps the start and the end of a stream of any length. */
export function keptOutput(): { add(data: string): void; text(): string } {
  let head = ''
  let tail = ''
  let total = 0
  return {
    add(data) {
      const room = half - head.length
      total += data.length
      head += data.slice(0, room)
      tail += data.slice(room)
      if (tail.length > 2 * half) tail = tail.slice(-half)
    },
    text() {
      if (total <= 2 * half) return plainText(head + tail)
      // Whole lines only: half a secret would get past the masker.
      const start = head.slice(0, head.lastIndexOf('\n') + 1)
      const end = tail.slice(-half).replace(/^[^\n]*\n/, '')
      const leftOut = (total - start.length - end.length).toLocaleString('en-US')
      return plainText(`${start}… ${leftOut} characters left out …\n${end}`)
    },
  }
}

/** Passes output on until it comes faster than a terminal could show it, and then only the end of each second's. */
export function throttled(onOutput: (data: string) => void): Disposable & { add(data: string): void } {
  let timer: NodeJS.Timeout | undefined
  let sent = 0
  let held = ''

  function catchUp() {
    clearTimeout(timer)
    const end = held.slice(-endOfFlood).replace(/^.*\r?\n/, '')
    if (held) onOutput(held.length > endOfFlood ? `\r\n… too much output to show …\r\n${end}` : held)
    timer = undefined
    sent = 0
    held = ''
  }

  return {
    add(data) {
      timer ??= setTimeout(catchUp, 1000)
      if (sent <= liveCharactersPerSecond) onOutput(data)
      else held = (held.length > 2 * endOfFlood ? held.slice(-endOfFlood) : held) + data
      sent += data.length
    },
    [Symbol.dispose]: catchUp,
  }
}

export function lineSplitter(onLine: (line: string) => void): { add(data: string): void; end(): void } {
  let partial = ''
  return {
    add(data) {
      const lines = data.split('\n')
      lines[0] = partial.length < longestLine ? partial + lines[0] : partial
      partial = lines.pop() ?? ''
      for (const line of lines) onLine(line.replace(/\r+$/, ''))
    },
    end() {
      if (partial) onLine(partial)
    },
  }
}
