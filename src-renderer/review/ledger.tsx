import type { ReactNode } from 'react'
import type { Project } from '../../src-main/core/project.ts'
import { useQuery } from '../bridge/use-query.ts'
import { duration } from '../components/format.ts'
import { Link } from '../components/link.tsx'
import { showSettings } from '../shell/navigation.ts'

export const Line = ({ label, children }: { label: string; children: ReactNode }) => (
  <div>
    <dt className="eyebrow">{label}</dt>
    <dd className="stack tight">{children}</dd>
  </div>
)

export function ChecksLine({ project, testMs }: { project: Project; testMs?: number | null }) {
  const checks = useQuery('project.checks', { path: project.path }, { on: 'never' })
  const commands = Object.values(checks.data?.settings.commands ?? {})
  return (
    <Line label="Checks">
      <p className="row wrap">
        {commands.map((command, index) => (
          <code key={index} className="chip">
            {command}
          </code>
        ))}
        {commands.length === 0 &&
          (checks.error ?? (checks.data ? 'None was found, so changes will be untested.' : '…'))}
      </p>
      <p className="muted small">
        They run in a copy of the folder{testMs ? `, and the tests took ${duration(testMs)} last time` : ''}.{' '}
        <Link onClick={() => showSettings('checks')}>Edit the checks</Link>
      </p>
    </Line>
  )
}
