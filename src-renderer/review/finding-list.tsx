import { CircleCheck, ListFilter, ScanSearch } from 'lucide-react'
import type { Finding, Severity } from '../../src-main/core/finding.ts'
import type { Run } from '../../src-main/core/run.ts'
import { Badge } from '../components/badge.tsx'
import { fileName } from '../components/format.ts'
import { severityLabels } from '../components/labels.ts'
import { Empty } from '../components/states.tsx'
import { VirtualList } from '../components/virtual-list.tsx'
import { useRemembered } from '../shell/remembered.ts'
import { FindingState } from './finding-state.tsx'
import { showSurface, useReview } from './store.ts'

const rank: Record<Severity, number> = { critical: 0, high: 1, medium: 2, low: 3 }

const filters = {
  All: () => true,
  Bugs: ({ category }) => category === 'bug',
  Security: ({ category }) => category === 'security',
  Quality: ({ category }) => category === 'quality',
  'High or worse': ({ severity }) => rank[severity] <= rank.high,
  'With no fix': ({ changeId }) => !changeId,
  Dismissed: () => true,
} satisfies Record<string, (finding: Finding) => boolean>

type Filter = keyof typeof filters

function matching(findings: Finding[], filter: Filter, search: string) {
  const holdsSearch = ({ message, path, rule }: Finding) =>
    `${message} ${path} ${rule}`.toLowerCase().includes(search.trim().toLowerCase())
  return findings
    .filter(
      (finding) =>
        Boolean(finding.dismissed) === (filter === 'Dismissed') &&
        filters[filter](finding) &&
        holdsSearch(finding),
    )
    .toSorted((a, b) => rank[a.severity] - rank[b.severity])
}

export function FindingList({ run }: { run: Run | undefined }) {
  const selected = useReview(({ surface }) => (surface.kind === 'finding' ? surface.id : null))
  const [search, setSearch] = useRemembered(`findings ${run?.id}`, '')
  const [filter, setFilter] = useRemembered<Filter>(`findings shown ${run?.id}`, 'All')
  if (!run?.findings.length) {
    return run?.end === 'done' ? (
      <Empty icon={CircleCheck} title="No findings">
        The report says what was checked.
      </Empty>
    ) : (
      <Empty icon={ScanSearch} title="No findings yet">
        Bugs, security and quality problems appear here as they are found.
      </Empty>
    )
  }
  const findings = matching(run.findings, filter, search)
  return (
    <>
      <div className="toolbar list-filter">
        <input
          className="input small grow"
          type="search"
          aria-label="Filter findings"
          placeholder="Filter"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <select
          className="input small"
          aria-label="Show"
          value={filter}
          onChange={({ target }) => setFilter(target.value as Filter)}
        >
          {Object.keys(filters).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </div>
      {findings.length === 0 ? (
        <Empty icon={ListFilter} title="No finding matches">
          Widen the filter to see more.
        </Empty>
      ) : (
        <VirtualList
          label="Findings"
          items={findings}
          keyOf={({ id }) => id}
          rowHeight={62}
          selected={selected}
          onSelect={({ id }) => showSurface({ kind: 'finding', id })}
        >
          {({ message, severity, path, line, ...state }) => (
            <>
              <p className="row-title">{message}</p>
              <p className="row row-badges">
                <Badge {...severityLabels[severity]} />
                <span className="grow clip muted small" title={path}>
                  {fileName(path)}:{line}
                </span>
                <FindingState {...state} />
              </p>
            </>
          )}
        </VirtualList>
      )}
    </>
  )
}
