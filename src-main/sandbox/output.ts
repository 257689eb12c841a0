import { stripVTControlCharacters } from 'node:util'
import { limits } from '../core/limits.ts'

const KEPT_AT_EACH_END = limits.keptOutputBytes / 2
const LONGEST_LINE = 64 * 1024
const LIVE_CHARACTERS_PER_SECOND = 512 * 1024
const END_OF_FLOOD = 32 * 1024

export const plainText = (raw: string): string => stripVTControlCharacters(raw).replace(/\r+\n?/g, '\n')

/** Of text that was cut, only whole lines are passed on: half a secret would get past the masker. */
const fromNextLine = (text: string) => text.replace(/^[^\r\n]*\r*\n?/, '')

/** Keeps the start and the end of a stream of any length. */
function keptOutput(): { add(data: string): void; text(): string } {
  let head = ''
  let tail = ''
  let total = 0
  return {
    add(data) {
      const room = KEPT_AT_EACH_END - head.length
      total += data.length
      head += data.slice(0, room)
      tail += data.slice(room)
      if (tail.length > 2 * KEPT_AT_EACH_END) tail = tail.slice(-KEPT_AT_EACH_END)
    },
    text() {
      if (total <= 2 * KEPT_AT_EACH_END) return plainText(head + tail)
      const start = head.slice(0, head.lastIndexOf('\n') + 1)
      const end = fromNextLine(tail.slice(-KEPT_AT_EACH_END))
      const leftOut = (total - start.length - end.length).toLocaleString('en-US')
      return plainText(`${start}… ${leftOut} characters left out …\n${end}`)
    },
  }
}

/** Passes output on until it comes faster than a terminal could show it, and then only the end of each second's. */
function throttled(onOutput: (data: string) => void): Disposable & { add(data: string): void } {
  let timer: NodeJS.Timeout | undefined
  let sent = 0
  let held = ''

  function catchUp() {
    clearTimeout(timer)
    const end = fromNextLine(held.slice(-END_OF_FLOOD))
    if (held) onOutput(held.length > END_OF_FLOOD ? `\r\n… too much output to show …\r\n${end}` : held)
    timer = undefined
    sent = 0
    held = ''
  }

  return {
    add(data) {
      timer ??= setTimeout(catchUp, 1000)
      if (sent <= LIVE_CHARACTERS_PER_SECOND) onOutput(data)
      else held = (held.length > 2 * END_OF_FLOOD ? held.slice(-END_OF_FLOOD) : held) + data
      sent += data.length
    },
    [Symbol.dispose]: catchUp,
  }
}

interface RecordedOutput extends Disposable {
  add: (data: string) => void
  text: () => string
}

/** Shows a command's output as it comes, and keeps it. Disposal shows what was still held back. */
export function recordOutput(onOutput: (data: string) => void = () => {}): RecordedOutput {
  const kept = keptOutput()
  const live = throttled(onOutput)
  return {
    add(data) {
      kept.add(data)
      live.add(data)
    },
    text: () => kept.text(),
    [Symbol.dispose]: () => live[Symbol.dispose](),
  }
}

export function lineSplitter(onLine: (line: string) => void): { add(data: string): void; end(): void } {
  let partial = ''
  return {
    add(data) {
      const lines = data.split('\n')
      lines[0] = partial.length < LONGEST_LINE ? partial + lines[0] : partial
      partial = lines.pop() ?? ''
      for (const line of lines) onLine(line.replace(/\r+$/, ''))
    },
    end() {
      if (partial) onLine(partial)
    },
  }
}
