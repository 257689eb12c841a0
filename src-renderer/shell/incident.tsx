import { Siren } from 'lucide-react'
import { useState } from 'react'
import { call } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { FormDialog } from '../components/dialog.tsx'
import { TextField, textIn } from '../components/fields.tsx'
import { dateTime } from '../components/format.ts'
import { runCommand, useCommand } from './commands.ts'
import { useRefusal, useSession } from './session.ts'

export function IncidentSwitch() {
  const enabled = useSession((session) => session.incident?.enabled ?? false)
  const refusal = useRefusal('switch_incident')
  const [asking, setAsking] = useState(false)
  useCommand('incident', () => setAsking(true))
  return (
    <>
      <Button
        variant="quiet"
        icon={Siren}
        label="Incident mode"
        aria-pressed={enabled}
        refusal={refusal}
        onClick={() => setAsking(true)}
      />
      {asking && (
        <FormDialog
          title={enabled ? 'End incident mode?' : 'Start incident mode?'}
          description={
            enabled
              ? 'Runs, approvals and applies will be allowed again.'
              : 'Running work stops at once. Runs, approvals and applies are refused for everyone until it ends; reading, rejecting and undo still work.'
          }
          submit={enabled ? 'End incident mode' : 'Start incident mode'}
          danger={!enabled}
          refusal={refusal}
          onSubmit={(values) =>
            call('incident.set', { enabled: !enabled, reason: textIn(values, 'reason') || undefined })
          }
          onClose={() => setAsking(false)}
        >
          {!enabled && (
            <TextField label="Reason" name="reason" required hint="Everyone sees it in the banner." />
          )}
        </FormDialog>
      )}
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
