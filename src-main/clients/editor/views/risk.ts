import type { Decision, Guardrail, Mode } from '../../../core/decisions/decision.ts'
import { hitText } from '../../cli/change-text.ts'
import type { Risk, Row, Tone } from '../contract.ts'

const levels: Record<Mode, { label: string; tone: Tone }> = {
  auto_approved: { label: 'Auto-approved', tone: 'good' },
  warning: { label: 'Warning', tone: 'warning' },
  approval_required: { label: 'Approval required', tone: 'warning' },
  blocked: { label: 'Blocked', tone: 'bad' },
}

const said = (label: string, text: string): Row => ({ label, text, tone: 'neutral' })

const group = (heading: Row, children: Row[]): Row[] =>
  children.length > 0 ? [{ ...heading, children }] : []

function guardrailRow({ label, summary, passed, hits }: Guardrail): Row {
  const tone = passed ? 'good' : 'bad'
  const children = hits.map((hit): Row => ({
    label: '',
    text: hitText(hit),
    tone,
    path: hit.path,
    line: hit.line,
  }))
  return { label, text: summary, tone, ...(children.length > 0 && { children }) }
}

export function riskView(decision: Decision, { preview = false } = {}): Risk {
  const { mode, score, rationale, factors, matchedRules, guardrails } = decision
  const passed = guardrails.filter((guardrail) => guardrail.passed).length
  const why = [
    ...rationale.map((sentence) => said('', sentence)),
    ...group(
      said('Score', `${score} of 100`),
      factors.map(({ points, label, detail }) => said(`+${points} ${label}`, detail)),
    ),
    ...group(
      said('Matched rules', String(matchedRules.length)),
      matchedRules.map(({ effect, glob, paths, reason }) =>
        said(`${effect} ${glob}`, `${reason} (${paths.join(', ')})`),
      ),
    ),
    ...group(
      {
        ...said('Guardrails', `${passed} of ${guardrails.length} pass`),
        tone: passed < guardrails.length ? 'bad' : 'good',
      },
      guardrails.map(guardrailRow),
    ),
  ]
  return { mode, ...levels[mode], score, preview, why }
}
