import type { Desk } from './desk.ts'

/** Hands the run to the stronger model, and shows why. False when there is none left to turn to. */
export function escalate({ channel, bench }: Desk, why: string): boolean {
  if (!channel.escalate()) return false
  const text = `${channel.options.endpoint.model} ${why}, so ${channel.escalatedTo} takes over.`
  bench.note({ kind: 'escalation', outcome: 'ok', text })
  return true
}
