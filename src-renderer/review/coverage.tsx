import type { Run } from '../../src-main/core/run.ts'
import { Few } from '../components/few.tsx'
import { count, duration, tokens } from '../components/format.ts'
import { Card } from '../components/page.tsx'

export function Coverage({ run }: { run: Run }) {
  const { checked, filesScanned, leftOut, model, usage, startedAt, endedAt } = run
  const took = endedAt ? `, in ${duration(Date.parse(endedAt) - Date.parse(startedAt))}` : ''
  return (
    <Card title="What was checked" description={`${count(filesScanned, 'file')}${took}.`}>
      <ul className="bullets">
        {checked.map((what, index) => (
          <li key={index}>{what}</li>
        ))}
        {model && usage.inputTokens > 0 && (
          <li>
            {model.name} at {model.host}, {tokens(usage)}
          </li>
        )}
      </ul>
      {leftOut.length > 0 && (
        <details>
          <summary>{count(leftOut.length, 'file was', 'files were')} not read</summary>
          <Few items={leftOut} first={20}>
            {({ path, reason }, index) => (
              <p key={index} className="small prose">
                <code>{path}</code> <span className="muted">{reason}</span>
              </p>
            )}
          </Few>
        </details>
      )}
    </Card>
  )
}
