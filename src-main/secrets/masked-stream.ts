import type { Masker } from '../core/ports.ts'

/** How long the start of a line waits for its end, as a prompt's or a progress bar's never comes. */
const LINE_WAIT_MS = 200

/** Passes text on masked and in order, by whole lines where it can. Disposal waits for the last of it. */
export function maskedStream(
  masker: Masker,
  pass: (text: string) => void,
): AsyncDisposable & { add: (text: string) => void } {
  let held = ''
  let ready = ''
  let timer: NodeJS.Timeout | undefined
  let passed = Promise.resolve()

  function release(length: number) {
    ready += held.slice(0, length)
    held = held.slice(length)
    clearTimeout(timer)
    timer = held ? setTimeout(() => release(held.length), LINE_WAIT_MS) : undefined
    passed = passed.then(async () => {
      const text = ready
      ready = ''
      if (text) pass(await masker.mask(text))
    })
  }

  return {
    add(text) {
      held += text
      if (!timer || text.includes('\n')) release(held.lastIndexOf('\n') + 1)
    },
    [Symbol.asyncDispose]() {
      release(held.length)
      return passed
    },
  }
}
