import type { WindowEvent } from '../../src-preload/contract.ts'

const FLUSH_MS = 50
/** For each project and flush. About a megabyte a second, which xterm draws without falling behind. */
const TERMINAL_CHARACTERS = 64 * 1024

function tailOf(data: string): string {
  if (data.length <= TERMINAL_CHARACTERS) return data
  const tail = data.slice(-TERMINAL_CHARACTERS)
  // Starting on a fresh line avoids half an escape sequence.
  return `\x1b[0m\r\n\x1b[2m[output skipped to keep up]\x1b[0m\r\n${tail.slice(tail.indexOf('\n') + 1)}`
}

/** Batches events for a page or an editor, keeping only the latest state of a run and the tail of a flood of output. */
export function createOutbox(deliver: (events: WindowEvent[]) => void): (event: WindowEvent) => void {
  const waiting = new Map<string | symbol, WindowEvent>()
  const output = new Map<string, string>()
  let timer: NodeJS.Timeout | null = null

  function flush() {
    timer = null
    const terminal = [...output].map(([projectPath, data]): WindowEvent => {
      return { type: 'terminal', projectPath, data: tailOf(data) }
    })
    const events = [...waiting.values(), ...terminal]
    waiting.clear()
    output.clear()
    deliver(events)
  }

  return (event) => {
    if (event.type === 'terminal') {
      const data = (output.get(event.projectPath) ?? '') + event.data
      const flooded = data.length > 8 * TERMINAL_CHARACTERS
      output.set(event.projectPath, flooded ? data.slice(-2 * TERMINAL_CHARACTERS) : data)
    } else if (event.type === 'run') waiting.set(event.run.id, event)
    else if (event.type === 'progress') waiting.set(event.projectPath, event)
    else if (event.type === 'mutants') waiting.set(event.progress.changeId, event)
    else waiting.set(event.type === 'changed' || event.type === 'jobs' ? event.type : Symbol(), event)
    timer ??= setTimeout(flush, FLUSH_MS)
  }
}
