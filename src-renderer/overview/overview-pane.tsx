import './overview.css'
import { create } from 'zustand'
import { useQuery } from '../bridge/use-query.ts'
import { Segmented } from '../components/fields.tsx'
import { count } from '../components/format.ts'
import { modeLabels, statusLabels } from '../components/labels.ts'
import { Page } from '../components/page.tsx'
import { Loaded } from '../components/states.tsx'
import { useProject } from '../shell/session.ts'
import { ProveMyChanges } from '../work/prove-button.tsx'
import { Awaiting } from './awaiting.tsx'
import { Breakdown } from './breakdown.tsx'
import { Leases } from './leases.tsx'
import { Rejections } from './rejections.tsx'
import { RuntimeCard } from './runtime-card.tsx'
import { Trends } from './trends.tsx'

const reaches = [
  { value: 'project', label: 'This project' },
  { value: 'all', label: 'All projects' },
] as const

const spans = ['7', '30', '90'].map((value) => ({ value, label: `${value} days` }))

const useOverview = create<{ reach: 'project' | 'all'; span: string }>(() => ({
  reach: 'project',
  span: '7',
}))

export default function OverviewPane() {
  const project = useProject()
  const { reach, span } = useOverview()
  const projectId = reach === 'project' ? project?.id : undefined
  const overview = useQuery('overview.show', { projectId, days: Number(span) }, { keepLast: true })
  return (
    <Page title="Overview" actions={<ProveMyChanges />}>
      <Leases />
      <Rejections />
      <div className="overview-row" data-wide="first">
        <Awaiting />
        <RuntimeCard />
      </div>
      <Loaded query={overview}>
        {({ changes, days }) => (
          <>
            <div className="overview-heading row">
              <h2 className="clip">{projectId ? project?.name : 'All projects'}</h2>
              <p className="grow clip muted">{count(changes.total, 'change')} in all. Days are in UTC.</p>
              {project && (
                <Segmented
                  label="Projects"
                  options={reaches}
                  value={reach}
                  onChange={(next) => useOverview.setState({ reach: next })}
                />
              )}
              <Segmented
                label="Span of the charts"
                options={spans}
                value={span}
                onChange={(next) => useOverview.setState({ span: next })}
              />
            </div>
            <Trends days={days} />
            <div className="overview-row" data-wide="last">
              <Breakdown title="Changes by mode" labels={modeLabels} counts={changes.byMode} />
              <Breakdown title="Changes by status" labels={statusLabels} counts={changes.byStatus} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  )
}
