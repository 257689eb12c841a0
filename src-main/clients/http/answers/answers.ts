// What each route answers with. The compiler holds these to the use cases' types, and a test to real responses.
import { z } from 'zod'
import { evidenceSchema } from '../../../core/evidence-schema.ts'
import { envelopeSchema } from '../../../core/statement/statement.ts'
import type { Output, sharedUseCases } from '../../../host/use-cases.ts'
import {
  amount,
  change,
  changeEvent,
  changeState,
  decision,
  fileDiff,
  lease,
  planAnswer,
  project,
  revision,
  role,
  text,
  texts,
  time,
} from './change.ts'
import {
  actor,
  auditEvent,
  chainStatus,
  facets,
  incident,
  me,
  overview,
  policy,
  policyVersion,
  runtime,
  simulation,
  token,
  verification,
} from './governance.ts'

const evidence = evidenceSchema.nullable()

/** The parts that have a name of their own in the OpenAPI document. */
export const namedAnswers = {
  Actor: actor,
  AuditEvent: auditEvent,
  Change: change,
  Decision: decision,
  Evidence: evidence,
  FileDiff: fileDiff,
  Incident: incident,
  Plan: planAnswer,
  Policy: policy,
  PolicyVersion: policyVersion,
  Token: token,
}

const schemas = {
  'actor.add': actor,
  'actor.changePassphrase': actor,
  'actor.edit': actor,
  'actor.list': z.array(actor),
  'actor.me': me,
  'actor.remove': actor,
  'audit.acceptLoss': z.object({ lastLost: amount }),
  'audit.archives': z.array(z.object({ name: text, at: time })),
  'audit.facets': facets,
  'audit.head': z.object({ seq: amount }),
  'audit.list': z.object({ events: z.array(auditEvent), next: amount.nullable() }),
  'audit.record': z.null(),
  'audit.status': chainStatus,
  'audit.verify': verification,
  'change.approve': change,
  'change.diff': z.array(fileDiff),
  'change.events': changeState.extend({ events: z.array(changeEvent) }),
  'change.evidence': evidence,
  'change.list': z.array(change),
  'change.reject': change,
  'change.requestChanges': change,
  'change.reveal': z.object({ files: z.array(fileDiff), commands: texts }),
  'change.revision': revision,
  'change.show': change,
  'change.skip': change,
  'change.wait': change,
  'gate.attachEvidence': change,
  'gate.attachMutants': change,
  'gate.checkApply': decision,
  'gate.checkSign': z.object({ id: text }),
  'gate.findProject': project.nullable(),
  'gate.lease': z.object({ policyVersion: amount }),
  'gate.leases': z.array(lease),
  'gate.markStale': change,
  'gate.preview': decision,
  'gate.release': z.array(change),
  'gate.settle': z.array(change),
  'gate.sign': z.object({ envelope: envelopeSchema, signer: text, identity: z.enum(['demo', 'real']) }),
  'gate.submit': change,
  'incident.set': incident,
  'incident.show': incident,
  'overview.show': overview,
  'patch.submit': change,
  'plan.make': planAnswer,
  'plan.show': planAnswer,
  'policy.clearOverride': policyVersion,
  'policy.history': z.array(policyVersion),
  'policy.rollBack': policyVersion,
  'policy.set': policyVersion,
  'policy.setPathRules': policyVersion,
  'policy.show': policyVersion,
  'policy.simulate': simulation,
  'runtime.show': runtime,
  'token.create': token.extend({ role, token: text.describe('Shown this once') }),
  'token.list': z.array(token),
  'token.revoke': token,
}

export type Answering = keyof typeof sharedUseCases | 'patch.submit' | 'runtime.show'

type Fitting = {
  [Name in Answering]: Name extends keyof typeof schemas
    ? Output<Name> extends z.output<(typeof schemas)[Name]>
      ? z.ZodType
      : 'a schema that fits what this use case returns'
    : 'a schema above for what this use case returns'
}

export const answers: Record<Answering, z.ZodType> = schemas satisfies Fitting
