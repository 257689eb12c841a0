import { type ReactNode, useRef } from 'react'
import { demands, type PolicyVersion } from '../../src-main/core/decisions/policy.ts'
import { attempt } from '../bridge/use-action.ts'
import { Button } from '../components/button.tsx'
import { Checkbox, TextField } from '../components/fields.tsx'
import { Card } from '../components/page.tsx'
import { RiskScale } from '../components/risk-scale.tsx'
import { Callout } from '../components/states.tsx'
import { toast } from '../components/toasts.tsx'
import { useCommand } from '../shell/commands.ts'
import { useRefusal } from '../shell/session.ts'
import { faultOf, useFault } from './fault.ts'
import { PathRules } from './path-rules.tsx'
import {
  demandLabels,
  type Draft,
  draftOf,
  policyJson,
  policyOf,
  type Scope,
  type Threshold,
  thresholdLabels,
  usePolicyDraft,
} from './store.ts'

/** The threshold that no score reaches. */
const NEVER = 101

interface ThresholdsProps {
  draft: Draft
  readOnly: boolean
  onEdit: (edit: Partial<Draft>) => void
}

function Thresholds({ draft, readOnly, onEdit }: ThresholdsProps) {
  const policy = policyOf(draft)
  const field = (name: Threshold, range: { min: number; max?: number }, hint?: string) => (
    <TextField
      label={thresholdLabels[name]}
      type="number"
      required
      hint={hint}
      {...range}
      value={draft.numbers[name]}
      onChange={(event) => onEdit({ numbers: { ...draft.numbers, [name]: event.target.value } })}
    />
  )
  const score = { min: 0, max: NEVER }
  return (
    <Card
      title="Thresholds"
      description={`A change’s risk is scored from 0 to 100, so a threshold of ${NEVER} is never reached.`}
    >
      <RiskScale named policy={policy} />
      <fieldset className="thresholds" disabled={readOnly}>
        {field('autoApproveBelow', score, 'If every guardrail passes.')}
        {field('approvalFrom', score, 'A guardrail may ask sooner.')}
        {field('dualApprovalFrom', score, 'From different people.')}
        {field('maxFiles', { min: 1 }, 'More is never auto-approved.')}
        {field('maxChangedLines', { min: 1 }, 'Added and removed together.')}
        <Checkbox
          label="Requesters may approve"
          hint="Their own change. Reports list each self-approval."
          checked={draft.requesterMayApprove}
          onChange={(event) => onEdit({ requesterMayApprove: event.target.checked })}
        />
      </fieldset>
    </Card>
  )
}

const Demands = ({ draft, readOnly, onEdit }: ThresholdsProps) => (
  <Card title="Tests" description="A change that falls short of one of these needs an approval.">
    <fieldset className="thresholds" disabled={readOnly}>
      {demands.map((name) => (
        <Checkbox
          key={name}
          {...demandLabels[name]}
          checked={draft.demands[name]}
          onChange={(event) => onEdit({ demands: { ...draft.demands, [name]: event.target.checked } })}
        />
      ))}
    </fieldset>
  </Card>
)

interface PolicyFormProps {
  scope: Scope
  inForce: PolicyVersion
  /** Shown above the fields. */
  children: ReactNode
  onSubmit: (text: string) => void
}

export function PolicyForm({ scope, inForce, children, onSubmit }: PolicyFormProps) {
  const refusal = useRefusal('edit_policy')
  const form = useRef<HTMLFormElement>(null)
  const { value: unsaved, set } = usePolicyDraft(scope)
  const discard = () => set(undefined)
  const saved = draftOf(inForce)
  const draft = unsaved ?? saved

  function edit(edited: Partial<Draft>) {
    const next = { ...draft, ...edited }
    set(policyJson(policyOf(next)) === policyJson(policyOf(saved)) ? undefined : next)
  }

  const fault = useFault(unsaved)
  async function submit(edits: Draft) {
    const found = await faultOf(edits)
    if (found) toast(found, 'warn')
    else onSubmit(policyJson(policyOf(edits)))
  }

  useCommand('save', () => form.current?.requestSubmit(), unsaved !== undefined)
  useCommand('discard', discard, unsaved !== undefined)

  return (
    <form
      className="fill"
      ref={form}
      onSubmit={(event) => {
        event.preventDefault()
        if (unsaved) void attempt(() => submit(unsaved))
      }}
    >
      <section className="scroll" aria-label="Rules" tabIndex={0}>
        <div className="policy-form stack">
          {refusal && (
            <Callout tone="neutral">
              <strong>Read only.</strong> {refusal}
            </Callout>
          )}
          {children}
          <Thresholds draft={draft} readOnly={refusal !== null} onEdit={edit} />
          <Demands draft={draft} readOnly={refusal !== null} onEdit={edit} />
          <PathRules rules={draft.rules} refusal={refusal} onChange={(rules) => edit({ rules })} />
        </div>
      </section>
      {fault && (
        <div className="policy-footer">
          <Callout tone="bad">{fault}</Callout>
        </div>
      )}
      {unsaved && (
        <div className="policy-footer row">
          <output className="grow">
            <strong>Unsaved edits.</strong>{' '}
            {unsaved.version !== inForce.version &&
              `They began from version ${unsaved.version}, and saving them replaces version ${inForce.version}.`}
          </output>
          <Button onClick={discard}>Discard</Button>
          <Button type="submit" variant="primary" command="save">
            Simulate and save…
          </Button>
        </div>
      )}
    </form>
  )
}
