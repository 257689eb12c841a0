import type { Decision, Guardrail, Hit } from '../../src-main/core/decisions/decision.ts'
import type { Policy } from '../../src-main/core/decisions/policy.ts'
import { Badge, Stamp } from '../components/badge.tsx'
import { Few } from '../components/few.tsx'
import { modeLabels } from '../components/labels.ts'
import { Link } from '../components/link.tsx'
import { RiskScale } from '../components/risk-scale.tsx'
import { Checked, Section } from './section.tsx'

export type OnPlace = (place: { path: string; line?: number }) => void

function Sides({ decision, sides }: { decision: Decision; sides: NonNullable<Decision['sides']> }) {
  const rows = { Local: sides.local, Server: sides.server, Final: decision }
  return (
    <table className="table small" aria-label="Risk by side">
      <tbody>
        {Object.entries(rows).map(([name, { mode, score }]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td className="mono">{score}</td>
            <td>
              <Badge {...modeLabels[mode]} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}

/** The mode, the score and the rationale. With the policy that decided, the score is shown on its scale. */
export const Verdict = ({ decision, policy }: { decision: Decision; policy?: Policy }) => (
  <div className="decision-section">
    <div className="row verdict">
      <Stamp {...modeLabels[decision.mode]} />
      <p className="muted small">
        Risk <strong>{decision.score}</strong>
      </p>
    </div>
    {policy && <RiskScale policy={policy} score={decision.score} />}
    {decision.rationale.map((sentence) => (
      <p key={sentence} className="prose">
        {sentence}
      </p>
    ))}
    {decision.sides && <Sides decision={decision} sides={decision.sides} />}
  </div>
)

function HitLine({ hit: { path, line, command, detail }, onPlace }: { hit: Hit; onPlace?: OnPlace }) {
  const place = path && (line ? `${path}:${line}` : path)
  return (
    <div className="hit small">
      {path && onPlace ? (
        <Link className="mono" onClick={() => onPlace({ path, line })}>
          {place}
        </Link>
      ) : (
        place && <code>{place}</code>
      )}
      {command && <code className="prose">{command}</code>}
      <p>{detail}</p>
    </div>
  )
}

function GuardrailRow({ guardrail, onPlace }: { guardrail: Guardrail; onPlace?: OnPlace }) {
  return (
    <Checked state={guardrail.passed ? 'passed' : 'failed'}>
      <details open={!guardrail.passed}>
        <summary>{guardrail.label}</summary>
        <p className="muted small">{guardrail.summary}</p>
        <Few items={guardrail.hits}>
          {(hit, index) => <HitLine key={index} hit={hit} onPlace={onPlace} />}
        </Few>
      </details>
    </Checked>
  )
}

/** What led to a decision: the rules that matched, the guardrails and the score's factors. */
export function Grounds({ decision, onPlace }: { decision: Decision; onPlace?: OnPlace }) {
  const { matchedRules, guardrails, factors, score } = decision
  const passed = guardrails.filter((guardrail) => guardrail.passed)
  return (
    <>
      {matchedRules.length > 0 && (
        <Section title="Matched rules">
          {matchedRules.map(({ glob, effect, reason, paths }) => (
            <div key={`${effect} ${glob}`}>
              <p className="row wrap">
                <Badge label={effect} tone={effect === 'deny' ? 'bad' : 'sign'} /> <code>{glob}</code>
              </p>
              <p className="small">{reason}</p>
              <Few items={paths}>
                {(path) => (
                  <p key={path} className="mono muted">
                    {path}
                  </p>
                )}
              </Few>
            </div>
          ))}
        </Section>
      )}
      <Section
        title="Guardrails"
        aside={
          <span className="muted small">
            {passed.length} of {guardrails.length} pass
          </span>
        }
      >
        <ul>
          {[...guardrails.filter((guardrail) => !guardrail.passed), ...passed].map((guardrail) => (
            <GuardrailRow key={guardrail.id} guardrail={guardrail} onPlace={onPlace} />
          ))}
        </ul>
      </Section>
      <Section title="How the risk adds up">
        <ul className="factors">
          {factors.map(({ id, label, detail, points }) => (
            <li key={id}>
              <div className="grow">
                {label}
                <p className="muted small">{detail}</p>
              </div>
              <span className="mono">{points < 0 ? `−${-points}` : `+${points}`}</span>
            </li>
          ))}
          <li>
            <span className="grow">Risk, out of 100</span>
            <span className="mono">{score}</span>
          </li>
        </ul>
      </Section>
    </>
  )
}

export const DecisionDetails = ({ decision, policy }: { decision: Decision; policy?: Policy }) => (
  <div>
    <Verdict decision={decision} policy={policy} />
    <Grounds decision={decision} />
  </div>
)
