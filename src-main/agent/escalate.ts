import type { Desk } from './desk.ts'

/** Hands the run to the stronger model, and shows why. False when there is none left to turn to. */
export function escalate({ line, bench }: Desk, why: string): boolean {
  if (!line.escalate()) return false
  const text = `${line.options.endpoint.model} ${why}, so ${line.escalatedTo} takes over.`
  bench.note({ kind: 'escalation', outcome: 'ok', text })
  return true
}
