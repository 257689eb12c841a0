import { submitPatch } from './changes/submit-patch.ts'
import { verifyRange } from './changes/verify-range.ts'
import { requestPlan, showPlan } from './plans/use-cases.ts'
import { auditHead, awaitVerdict, changeEvents } from './watch.ts'

/** Shared like the gate's, and able to wait for the log to grow or for a worker. */
export const waitingUseCases = {
  'audit.head': auditHead,
  'change.events': changeEvents,
  'change.wait': awaitVerdict,
  'plan.make': requestPlan,
  'plan.show': showPlan,
}

/** These run where they are called, because that computer may hold the project. */
export const outsideUseCases = {
  'patch.submit': submitPatch,
  'range.verify': verifyRange,
}
