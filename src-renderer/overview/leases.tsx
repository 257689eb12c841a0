import { useState } from 'react'
import type { RequestOutput } from '../../src-preload/contract.ts'
import { call } from '../bridge/call.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { FormDialog } from '../components/dialog.tsx'
import { TextField, textIn } from '../components/fields.tsx'
import { ago, count } from '../components/format.ts'
import type { FormDraft } from '../components/kept-fields.ts'
import { Card } from '../components/page.tsx'
import { useDraft } from '../shell/drafts.ts'
import { useRefusal } from '../shell/session.ts'

type Lease = RequestOutput<'gate.leases'>[number]

function LeaseRow({ lease: { leaseId, kind, actor, at, changeIds } }: { lease: Lease }) {
  const [asking, setAsking] = useState(false)
  const reason: FormDraft = useDraft(`release ${leaseId}`, 'Your reason for releasing a lease is not sent.')
  const [id, ...others] = changeIds
  const first = useQuery('change.show', id ? { id } : null, { on: 'never' }).data
  const unsure =
    kind === 'apply'
      ? 'Its files may or may not have been written, so its changes go stale and need a new revision.'
      : 'Its changes stay applied, whether or not their files were put back.'
  return (
    <li className="row">
      <p className="grow clip">
        <strong>{actor}</strong> began to {kind} {first ? `“${first.title}”` : 'a change'}
        {others.length > 0 && ` and ${count(others.length, 'other')}`}{' '}
        <span className="muted">{ago(at)}</span>
      </p>
      <Button size="small" refusal={useRefusal('reject')} onClick={() => setAsking(true)}>
        Release…
      </Button>
      {asking && (
        <FormDialog
          title={`Release the lease that ${actor} holds?`}
          description={`Do this only if their workstation is gone. ${unsure}`}
          submit="Release"
          danger
          draft={reason}
          onSubmit={(values) => call('gate.release', { leaseId, reason: textIn(values, 'reason') })}
          onClose={() => setAsking(false)}
        >
          <TextField label="Reason (optional)" name="reason" />
        </FormDialog>
      )}
    </li>
  )
}

export function Leases() {
  const leases = useQuery('gate.leases', {}).data
  if (!leases?.length) return null
  return (
    <Card
      title="Live leases"
      description="Each holds its changes until the workstation reports how it ended."
    >
      <ul className="stack tight">
        {leases.map((lease) => (
          <LeaseRow key={lease.leaseId} lease={lease} />
        ))}
      </ul>
    </Card>
  )
}
