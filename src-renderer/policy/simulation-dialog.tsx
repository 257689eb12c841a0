import { useState } from 'react'
import type { Policy, PolicyVersion } from '../../src-main/core/decisions/policy.ts'
import type { RequestOutput } from '../../src-preload/contract.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { Dialog, FormDialog } from '../components/dialog.tsx'
import { Few } from '../components/few.tsx'
import { TextField, textIn } from '../components/fields.tsx'
import { count, number } from '../components/format.ts'
import type { FormDraft } from '../components/kept-fields.ts'
import { type Label, modeLabels, statusLabels } from '../components/labels.ts'
import { Callout, Loading } from '../components/states.tsx'
import { useDraft } from '../shell/drafts.ts'
import { Differences } from './differences.tsx'
import { type Scope, thresholdLabels, thresholds } from './store.ts'

type Simulation = RequestOutput<'policy.simulate'>
type Outcome = Simulation['changes'][number]['before']

/** A policy that is about to come into force, by whichever route. */
export interface Candidate {
  title: string
  /** YAML or JSON. */
  text: string
  submit: string
  /** The note to start from. Without it, none is asked for. */
  note?: string
  /** `replaces` is the version that it was compared with. */
  save: (replaces: number, note: string) => Promise<unknown>
}

const LINES_AROUND = 3

function Excerpt({ text, line }: { text: string; line: number }) {
  const first = Math.max(1, line - LINES_AROUND)
  const lines = text.split(/\r\n?|\n/).slice(first - 1, line + LINES_AROUND)
  return (
    <pre className="output excerpt" tabIndex={0}>
      {lines.map((content, index) => {
        const Tag = first + index === line ? 'mark' : 'span'
        return (
          <Tag key={index} data-line={first + index}>
            {content}
          </Tag>
        )
      })}
    </pre>
  )
}

function Refused({
  text,
  reason,
  line,
  onClose,
}: {
  text: string
  reason: string
  line: number | undefined
  onClose: () => void
}) {
  return (
    <Dialog wide title="This policy can’t be used" onClose={onClose}>
      <Callout tone="bad">{reason}</Callout>
      {line && <Excerpt text={text} line={line} />}
      <footer className="row">
        <Button onClick={onClose}>Close</Button>
      </footer>
    </Dialog>
  )
}

const outcomeLabel = ({ mode, approvalsNeeded }: Outcome): Label =>
  mode === 'approval_required'
    ? { label: count(approvalsNeeded, 'approval'), tone: 'sign' }
    : modeLabels[mode]

function PastChanges({ examined, changes }: Simulation) {
  if (examined === 0) return <p className="muted">There is no past change to try it on yet.</p>
  return (
    <div>
      <p className={changes.length === 0 ? 'muted' : undefined}>
        {changes.length === 0 ? 'None' : number(changes.length)} of {count(examined, 'past change')} would
        have been decided differently.
      </p>
      <Few items={changes} first={4}>
        {({ id, title, status, before, after }) => (
          <article key={id} className="simulated" aria-label={title}>
            <div className="grow">
              <strong>{title}</strong> <span className="muted small">· {statusLabels[status].label}</span>
              <p className="muted small">{after.rationale.join(' ')}</p>
            </div>
            <p className="row">
              <Badge {...outcomeLabel(before)} /> → <Badge {...outcomeLabel(after)} />
            </p>
          </article>
        )}
      </Few>
    </div>
  )
}

/** The service names a threshold by its key, and the form by its label. */
function withLabels(loosening: string): string {
  const key = thresholds.find((name) => loosening.startsWith(`${name} rose`))
  return key ? loosening.replace(key, `“${thresholdLabels[key]}”`) : loosening
}

const Effects = ({ inForce, simulation }: { inForce: Policy; simulation: Simulation }) => (
  <>
    <section className="stack tight" aria-label="What changes">
      <h3 className="eyebrow">What changes</h3>
      <Differences before={inForce} after={simulation.policy} />
    </section>
    {simulation.loosened.length > 0 && (
      <Callout tone="warn">
        <strong>This loosens the policy,</strong> which audit reports list as an exception.
        <Few items={simulation.loosened} first={3}>
          {(way, index) => <p key={index}>– {withLabels(way)}</p>}
        </Few>
      </Callout>
    )}
    <section className="stack tight" aria-label="Simulation">
      <h3 className="eyebrow">Simulation</h3>
      <PastChanges {...simulation} />
    </section>
  </>
)

interface SimulationDialogProps {
  scope: Scope
  inForce: PolicyVersion
  candidate: Candidate
  onClose: () => void
}

/** Shows what a policy would do, before it is saved. */
export function SimulationDialog({ scope, inForce, candidate, onClose }: SimulationDialogProps) {
  const { title, text, submit, note, save } = candidate
  const [seen] = useState(inForce)
  const draft: FormDraft = useDraft(
    `policy note ${scope ?? ''} ${title}`,
    'Your note on the policy is not saved.',
  )
  const { data, error, errorLine } = useQuery('policy.simulate', { projectId: scope, text }, { on: 'never' })
  if (error !== null) return <Refused text={text} reason={error} line={errorLine} onClose={onClose} />
  return (
    <FormDialog
      wide
      title={title}
      description="Open changes are decided again at once. Closed ones keep their decision."
      submit={submit}
      refusal={data ? null : 'The simulation is still running.'}
      onSubmit={(values) => save(seen.version, textIn(values, 'note'))}
      overtaken={
        inForce.version === seen.version
          ? null
          : `Version ${inForce.version} has come into force since this opened. Close this, and read it first.`
      }
      draft={draft}
      onClose={onClose}
    >
      {data ? (
        <Effects inForce={seen.policy} simulation={data} />
      ) : (
        <Loading label="Deciding past changes again…" />
      )}
      {note !== undefined && (
        <TextField label="Note for the history (optional)" name="note" maxLength={2000} defaultValue={note} />
      )}
    </FormDialog>
  )
}
