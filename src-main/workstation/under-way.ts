import { errorCode } from '../core/refusal.ts'

/** The ids of the writes that this process is working on. */
export const inHand = new Set<string>()

/** Whether the process that began a write is still at it. */
export function isUnderWay({ id, pid }: { id: string; pid: number }): boolean {
  if (pid === process.pid) return inHand.has(id)
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) === 'EPERM'
  }
}
