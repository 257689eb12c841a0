import { Plus, Trash2 } from 'lucide-react'
import { useRef } from 'react'
import { flushSync } from 'react-dom'
import type { PathRule } from '../../src-main/core/decisions/policy.ts'
import { Button } from '../components/button.tsx'
import { Few } from '../components/few.tsx'
import { Card } from '../components/page.tsx'
import type { Draft } from './store.ts'

type Rules = Draft['rules']

interface RuleRowProps {
  rule: PathRule
  name: string
  readOnly: boolean
  onEdit: (edit: Partial<PathRule>) => void
  onRemove: () => void
}

const RuleRow = ({ rule, name, readOnly, onEdit, onRemove }: RuleRowProps) => (
  <fieldset className="path-rule" aria-label={name} disabled={readOnly}>
    <select
      className="input"
      aria-label="Effect"
      data-tone={rule.effect === 'deny' ? 'bad' : 'sign'}
      value={rule.effect}
      onChange={(event) => onEdit({ effect: event.target.value as PathRule['effect'] })}
    >
      <option value="protect">Protect</option>
      <option value="deny">Deny</option>
    </select>
    <input
      className="input mono"
      aria-label="Glob"
      placeholder="src/billing/**"
      required
      spellCheck={false}
      title={rule.glob}
      value={rule.glob}
      onChange={(event) => onEdit({ glob: event.target.value })}
    />
    <input
      className="input"
      aria-label="Reason"
      placeholder={readOnly ? undefined : 'Why, for whoever meets this rule'}
      title={rule.reason}
      value={rule.reason}
      onChange={(event) => onEdit({ reason: event.target.value })}
    />
    {!readOnly && <Button variant="quiet" icon={Trash2} label="Remove" onClick={onRemove} />}
  </fieldset>
)

interface PathRulesProps {
  rules: Rules
  refusal: string | null
  onChange: (rules: Rules) => void
}

export function PathRules({ rules, refusal, onChange }: PathRulesProps) {
  const list = useRef<HTMLDivElement>(null)
  function add() {
    const key = Math.max(0, ...rules.map((rule) => rule.key)) + 1
    flushSync(() => onChange([{ key, glob: '', effect: 'protect', reason: '' }, ...rules]))
    list.current?.querySelector('input')?.focus()
  }
  return (
    <Card
      title="Path rules"
      description="Protect asks for an approval; deny blocks a change for every role. A glob with no slash matches at any depth, and a folder covers all that is in it."
      actions={
        <Button icon={Plus} refusal={refusal} onClick={add}>
          Add rule
        </Button>
      }
    >
      <div ref={list} className="path-rules">
        {rules.length === 0 && <p className="muted">There is no rule, so no path is protected or denied.</p>}
        <Few items={rules} first={100}>
          {(rule, index) => (
            <RuleRow
              key={rule.key}
              rule={rule}
              name={`Rule ${index + 1}`}
              readOnly={refusal !== null}
              onEdit={(edit) => onChange(rules.with(index, { ...rule, ...edit }))}
              onRemove={() => onChange(rules.toSpliced(index, 1))}
            />
          )}
        </Few>
      </div>
    </Card>
  )
}
