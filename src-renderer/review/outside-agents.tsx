import { attemptRows } from '../../src-main/core/attempt-facts.ts'
import type { Attempt, Question } from '../../src-main/core/outside-agent.ts'
import type { Run } from '../../src-main/core/run.ts'
import { call } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { Card } from '../components/page.tsx'
import { useDirectRefusal } from '../shell/runs.ts'
import { showSurface } from './store.ts'

export function QuestionCard({ run, question }: { run: Run; question: Question }) {
  const refusal = useDirectRefusal(run)
  const { id: questionId, agent, title, detail, options } = question
  const answer = (optionId?: string) => call('run.answer', { id: run.id, questionId, optionId })
  return (
    <Card title={`${agent} asks for permission`} description={title}>
      {detail && (
        <pre className="output" tabIndex={0}>
          {detail}
        </pre>
      )}
      <div className="row wrap">
        {options.map(({ id, label, allows, always }) => (
          <Button
            key={id}
            variant={allows && !always ? 'primary' : 'plain'}
            refusal={refusal}
            onClick={() => answer(id)}
          >
            {label}
          </Button>
        ))}
        {options.every(({ allows }) => allows) && (
          <Button refusal={refusal} onClick={() => answer()}>
            Refuse
          </Button>
        )}
      </div>
    </Card>
  )
}

export const Ranking = ({ run, attempts }: { run: Run; attempts: Attempt[] }) => (
  <Card
    title="Ranked by proof"
    description="Each agent had the same task and the same files. Apply one of the changes."
  >
    <div className="ranking" tabIndex={0}>
      <table className="table">
        <thead>
          <tr>
            <th scope="col">Agent</th>
            {attempts.map(({ agent }, index) => (
              <th key={agent} scope="col">
                {index + 1}. {agent}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {attemptRows(attempts, run.changes).map(([label, ...cells]) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {cells.map((cell, index) => (
                <td key={index}>{cell}</td>
              ))}
            </tr>
          ))}
          <tr>
            <th scope="row">Change</th>
            {attempts.map(({ agent, changeId, problem }) => (
              <td key={agent}>
                {changeId && (
                  <Button
                    size="small"
                    label={`Open the change by ${agent}`}
                    onClick={() => showSurface({ kind: 'change', id: changeId })}
                  >
                    Open
                  </Button>
                )}
                {problem && <p className="muted small prose">{problem}</p>}
              </td>
            ))}
          </tr>
        </tbody>
      </table>
    </div>
  </Card>
)
