import { Siren } from 'lucide-react'
import { useState } from 'react'
import type { Incident } from '../../src-main/core/approvals/change-state.ts'
import { call } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { FormDialog } from '../components/dialog.tsx'
import { TextField, textIn } from '../components/fields.tsx'
import { dateTime } from '../components/format.ts'
import type { FormDraft } from '../components/kept-fields.ts'
import { runCommand, useCommand } from './commands.ts'
import { useDraft } from './drafts.ts'
import { useRefusal, useSession } from './session.ts'

/** Asks about the state that was `seen`, whatever becomes of it meanwhile. */
function IncidentDialog({ seen, onClose }: { seen: Incident; onClose: () => void }) {
  const now = useSession((session) => session.incident) ?? seen
  const reason: FormDraft = useDraft('incident', 'Your reason for starting incident mode is not sent.')
  const ends = seen.enabled
  const news = now.enabled
    ? `started incident mode since this opened: ${now.reason}`
    : 'ended incident mode since this opened.'
  return (
    <FormDialog
      title={ends ? 'End incident mode?' : 'Start incident mode?'}
      description={
        ends
          ? 'Runs, approvals and applies will be allowed again.'
          : 'Running work stops at once. Runs, approvals and applies are refused for everyone until it ends; reading, rejecting and undo still work.'
      }
      submit={ends ? 'End incident mode' : 'Start incident mode'}
      danger={!ends}
      refusal={useRefusal('switch_incident')}
      overtaken={now.at === seen.at ? null : `${now.actor} has ${news}`}
      draft={ends ? undefined : reason}
      onSubmit={(values) =>
        call('incident.set', {
          enabled: !ends,
          reason: textIn(values, 'reason') || undefined,
          seenAt: seen.at,
        })
      }
      onClose={onClose}
    >
      {!ends && <TextField label="Reason" name="reason" required hint="Everyone sees it in the banner." />}
    </FormDialog>
  )
}

export function IncidentSwitch() {
  const incident = useSession((session) => session.incident)
  const [seen, setSeen] = useState<Incident | null>(null)
  useCommand('incident', () => setSeen(incident))
  return (
    <>
      <Button
        variant="quiet"
        icon={Siren}
        label="Incident mode"
        aria-pressed={incident?.enabled ?? false}
        refusal={useRefusal('switch_incident')}
        onClick={() => setSeen(incident)}
      />
      {seen && <IncidentDialog seen={seen} onClose={() => setSeen(null)} />}
    </>
  )
}

export function IncidentBanner() {
  const incident = useSession((session) => session.incident)
  const refusal = useRefusal('switch_incident')
  if (!incident?.enabled) return null
  return (
    <section className="incident-banner" aria-label="Incident">
      <Siren />
      <p className="grow" role="alert">
        <strong>Incident mode: {incident.reason}</strong> · Runs, approvals and applies are refused. Started
        by {incident.actor}
        {incident.at && `, ${dateTime(incident.at)}`}.
      </p>
      <Button size="small" refusal={refusal} onClick={() => runCommand('incident')}>
        End…
      </Button>
    </section>
  )
}
