import { FlaskConical } from 'lucide-react'
import type { Policy } from '../../src-main/core/decisions/policy.ts'
import { useQuery } from '../bridge/use-query.ts'
import { useSettled } from '../bridge/use-settled.ts'
import { DecisionDetails } from '../changes/decision-details.tsx'
import { TextField } from '../components/fields.tsx'
import { Callout, Empty } from '../components/states.tsx'
import { useRemembered } from '../shell/remembered.ts'
import { policyJson, policyOf, type Scope, usePolicyDraft } from './store.ts'

export function TryBox({ scope, inForce }: { scope: Scope; inForce: Policy }) {
  const [typed, setTyped] = useRemembered('try box', { path: '', command: '' })
  const path = useSettled(typed.path.trim())
  const command = useSettled(typed.command.trim())
  const draft = usePolicyDraft(scope).value
  // A rule that has just been added has no glob yet.
  const unsaved = draft && policyOf({ ...draft, rules: draft.rules.filter(({ glob }) => glob) })
  const text = useSettled(unsaved ? policyJson(unsaved) : '') || undefined
  const asked = path || command ? { projectId: scope, paths: [path], commands: [command], text } : null
  const decision = useQuery('gate.preview', asked, { keepLast: true })

  const field = (label: string, name: keyof typeof typed, placeholder: string) => (
    <TextField
      label={label}
      mono
      spellCheck={false}
      placeholder={placeholder}
      value={typed[name]}
      onChange={(event) => setTyped({ ...typed, [name]: event.target.value })}
    />
  )
  return (
    <aside className="fill" aria-label="Try a path or command">
      <div className="try-fields stack">
        <header>
          <h2>Try a path or command</h2>
          <p className="muted small">
            Decided by {unsaved ? 'your unsaved edits' : 'the policy in force'}. Nothing is run.
          </p>
        </header>
        {field('Path', 'path', 'infra/prod/main.tf')}
        {field('Command', 'command', 'git push --force')}
      </div>
      {asked ? (
        <section className="scroll" aria-label="Decision" tabIndex={0}>
          {decision.data && <DecisionDetails decision={decision.data} policy={unsaved ?? inForce} />}
          {decision.error && (
            <div className="decision-section">
              {decision.errorLine ? (
                <Callout tone="neutral">Your edits can be tried once the form has no error.</Callout>
              ) : (
                <Callout tone="bad">{decision.error}</Callout>
              )}
            </div>
          )}
        </section>
      ) : (
        <Empty icon={FlaskConical} title="What would the gate say?">
          Type a path, a command or both to see the mode, the rules that match and the score.
        </Empty>
      )}
    </aside>
  )
}
