import './audit.css'
import { Download, ShieldCheck } from 'lucide-react'
import { useEffect } from 'react'
import { useQuery } from '../bridge/use-query.ts'
import { useSettled } from '../bridge/use-settled.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { shortHash } from '../components/format.ts'
import { statusLabels } from '../components/labels.ts'
import { PaneHeader } from '../components/page.tsx'
import { Tabs } from '../components/tabs.tsx'
import { showAuditDialog, showChange, useNavigation } from '../shell/navigation.ts'
import { useRefusal, useServer } from '../shell/session.ts'
import { ArchiveNotice, ArchivePicker } from './archive-picker.tsx'
import { chainStatus } from './chain-status.ts'
import { EventLog } from './event-log.tsx'
import { ExportDialog } from './export-dialog.tsx'
import { FilterBar } from './filter-bar.tsx'
import { useNames } from './names.ts'
import { dropFocus, eventNumberIn, filterOf, notePresentLog, useArchive, useFields } from './store.ts'
import { VerifyDialog } from './verify-dialog.tsx'

const views = [
  { value: 'full', label: 'All events' },
  { value: 'compact', label: 'Compact' },
  { value: 'processing', label: 'Processing log' },
] as const

function Focus({ changeId, runId = '' }: { changeId?: string; runId?: string }) {
  const archive = useArchive()
  const change = useQuery('change.show', changeId && !archive ? { id: changeId } : null).data
  return (
    <section className="audit-focus row" aria-label="Timeline">
      <span className="eyebrow">{changeId ? 'Timeline of' : 'Events of'}</span>
      <h2 className="clip">
        {changeId ? (change?.title ?? shortHash(changeId)) : `Run ${shortHash(runId)}`}
      </h2>
      {change && <Badge {...statusLabels[change.status]} />}
      <span className="grow" />
      {change && (
        <Button size="small" onClick={() => showChange(change.id)}>
          Open the change
        </Button>
      )}
      <Button size="small" onClick={dropFocus}>
        Back to the log
      </Button>
    </section>
  )
}

export default function AuditPane() {
  const fields = useFields()
  const focus = useNavigation((navigation) => navigation.auditFocus)
  const dialog = useNavigation((navigation) => navigation.auditDialog)
  const archive = useArchive()
  const status = useQuery('audit.status', { archive }).data
  const facets = useQuery('audit.facets', { archive }).data
  const names = useNames(facets)
  const server = useServer()?.url
  const generation = useQuery('audit.facets', {}).data?.generation
  useEffect(() => {
    if (generation !== undefined) notePresentLog(`${server} ${generation}`)
  }, [server, generation])
  const chain = status && chainStatus(status)
  const settled = useSettled(fields.search.trim())
  // Only typing waits; clearing takes effect at once.
  const search = fields.search.trim() && settled
  const filter = filterOf({ ...fields, search }, focus)
  const upTo = eventNumberIn(search)
  const narrowed = upTo !== null || Object.keys(filter).some((part) => part !== 'view')

  return (
    <div className="fill">
      <PaneHeader title="Audit">
        {chain && <Badge {...chain.badge} />}
        <p className="grow clip muted">{chain?.words}</p>
        <ArchivePicker />
        <Button icon={ShieldCheck} onClick={() => showAuditDialog('verify')}>
          Verify…
        </Button>
        <Button icon={Download} refusal={useRefusal('export')} onClick={() => showAuditDialog('export')}>
          Export…
        </Button>
      </PaneHeader>
      <ArchiveNotice />
      <Tabs label="View" tabs={views} value={fields.view} onChange={(view) => useFields.setState({ view })}>
        <FilterBar facets={facets} names={names} narrowed={narrowed} />
        {focus && <Focus {...focus} />}
        <EventLog names={names} filter={filter} upTo={upTo} narrowed={narrowed} />
      </Tabs>
      {dialog === 'verify' && (
        <VerifyDialog own={status?.fingerprint} onClose={() => showAuditDialog(null)} />
      )}
      {dialog === 'export' && (
        <ExportDialog filter={filter} names={names} onClose={() => showAuditDialog(null)} />
      )}
    </div>
  )
}
