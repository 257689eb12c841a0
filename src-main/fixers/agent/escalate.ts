import type { ToolContext } from './tool-context.ts'

/** Hands the run to the stronger model, and shows why. False when there is none left to turn to. */
export function escalate({ modelSession, editSession }: ToolContext, why: string): boolean {
  if (!modelSession.escalate()) return false
  const text = `${modelSession.options.endpoint.model} ${why}, so ${modelSession.escalatedTo} takes over.`
  editSession.note({ kind: 'escalation', outcome: 'ok', text })
  return true
}
