import { canonicalJson, sha256 } from '../../core/bytes.ts'
import type { ToolCall } from './model-client/messages.ts'
import type { CallResult } from './tools/run-call.ts'

const SAME_MISSTEP = 3
const SAME_CALL = 5
const MISSED_EDITS = 6
const MISSTEPS_IN_A_ROW = 20

/** Notices a model that goes round in circles. */
export class LoopWatch {
  readonly #seen = new Map<string, number>()
  #missedEdits = 0
  #missteps = 0

  /** `state` tells the workspace's contents apart. Returns how the model is stuck, or null. */
  observe({ name, args }: ToolCall, { outcome }: CallResult, state: string): string | null {
    const key = sha256(canonicalJson([name, args, state]))
    const times = (this.#seen.get(key) ?? 0) + 1
    this.#seen.set(key, times)
    const edits = name === 'edit_file' || name === 'write_file'
    if (edits && outcome !== 'refused') this.#missedEdits = outcome === 'ok' ? 0 : this.#missedEdits + 1
    this.#missteps = outcome === 'ok' ? 0 : this.#missteps + 1

    if (times >= (outcome === 'ok' && !edits ? SAME_CALL : SAME_MISSTEP))
      return 'kept repeating the same call'
    if (this.#missedEdits >= MISSED_EDITS) return 'kept sending edits that do not match the file'
    return this.#missteps >= MISSTEPS_IN_A_ROW ? 'kept making calls that fail' : null
  }
}
