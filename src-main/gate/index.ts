import { addActor, editActor, removeActor, showActors, whoAmI } from './actors.ts'
import { attachFollowUp } from './attach-follow-up.ts'
import { revealDiff, showDiff } from './diff.ts'
import { attachEvidence } from './evidence.ts'
import { findProject } from './find-project.ts'
import { setIncident, showIncident } from './incident.ts'
import { checkApply, lease } from './lease.ts'
import { markStale } from './mark-stale.ts'
import { changePassphrase } from './own-passphrase.ts'
import {
  clearOverride,
  policyHistory,
  rollBackPolicy,
  setPathRules,
  setPolicy,
  showPolicy,
} from './policy.ts'
import { preview } from './preview.ts'
import { listChanges, showChange, showEvidence, showRevision } from './read.ts'
import { listLeases, release, settle } from './settle.ts'
import { checkSign, sign } from './sign.ts'
import { simulatePolicy } from './simulate.ts'
import { submit } from './submit.ts'
import { createToken, revokeToken, showTokens } from './tokens.ts'
import { approve, reject, requestChanges, skip } from './vote.ts'

export const gateUseCases = {
  'change.list': listChanges,
  'change.show': showChange,
  'change.diff': showDiff,
  'change.reveal': revealDiff,
  'change.evidence': showEvidence,
  'change.revision': showRevision,
  'change.approve': approve,
  'change.reject': reject,
  'change.requestChanges': requestChanges,
  'change.skip': skip,
  'gate.submit': submit,
  'gate.attachEvidence': attachEvidence,
  'gate.attachMutants': attachFollowUp,
  'gate.markStale': markStale,
  'gate.findProject': findProject,
  'gate.preview': preview,
  'gate.checkApply': checkApply,
  'gate.lease': lease,
  'gate.checkSign': checkSign,
  'gate.sign': sign,
  'gate.settle': settle,
  'gate.leases': listLeases,
  'gate.release': release,
  'policy.show': showPolicy,
  'policy.set': setPolicy,
  'policy.simulate': simulatePolicy,
  'policy.history': policyHistory,
  'policy.rollBack': rollBackPolicy,
  'policy.clearOverride': clearOverride,
  'policy.setPathRules': setPathRules,
  'incident.show': showIncident,
  'incident.set': setIncident,
  'actor.me': whoAmI,
  'actor.list': showActors,
  'actor.add': addActor,
  'actor.edit': editActor,
  'actor.changePassphrase': changePassphrase,
  'actor.remove': removeActor,
  'token.create': createToken,
  'token.list': showTokens,
  'token.revoke': revokeToken,
}
