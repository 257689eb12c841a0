import { History as HistoryIcon, Undo2 } from 'lucide-react'
import { useState } from 'react'
import type { PolicyVersion } from '../../src-main/core/decisions/policy.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Badge } from '../components/badge.tsx'
import { Button } from '../components/button.tsx'
import { Segmented } from '../components/fields.tsx'
import { dateTime } from '../components/format.ts'
import { Split } from '../components/split.tsx'
import { Empty, Loaded } from '../components/states.tsx'
import { VirtualList } from '../components/virtual-list.tsx'
import { DiffEditor, FileEditor } from '../editor/editors.tsx'
import { useRefusal } from '../shell/session.ts'
import type { Scope } from './store.ts'

const comparisons = [
  { value: 'previous', label: 'What it changed' },
  { value: 'inForce', label: 'What rolling back changes' },
] as const

interface HistoryProps {
  scope: Scope
  inForce: PolicyVersion
  onRollBack: (version: PolicyVersion) => void
}

const VersionRow = ({ saved, current }: { saved: PolicyVersion; current: boolean }) => (
  <>
    <p className="row">
      <strong className="grow">Version {saved.version}</strong>
      {current && <Badge label="In force" tone="good" />}
    </p>
    {saved.note && <p className="clip">{saved.note}</p>}
    {saved.at && (
      <p className="clip muted small">
        {saved.actor} · {dateTime(saved.at)}
      </p>
    )}
  </>
)

function Versions({ versions, scope, inForce, onRollBack }: HistoryProps & { versions: PolicyVersion[] }) {
  const [chosen, setChosen] = useState<number | null>(null)
  const [against, setAgainst] = useState<'previous' | 'inForce'>('previous')
  // A project's first version took over from the default of that time.
  const defaults = useQuery('policy.history', scope === null ? null : {}).data ?? []
  const refusal = useRefusal('edit_policy')
  const shown = versions.find(({ version }) => version === chosen) ?? versions[0]
  if (!shown) {
    return (
      <Empty icon={HistoryIcon} title="This project has never had its own policy">
        It follows the default. Each version that you save for it will be kept here.
      </Empty>
    )
  }

  const current = shown.version === inForce.version
  const previous = [...versions, ...defaults].find(({ version }) => version < shown.version)
  const before = (against === 'previous' ? previous : inForce)?.yaml ?? shown.yaml
  const list = (
    <VirtualList
      label="Versions"
      items={versions}
      keyOf={({ version }) => String(version)}
      rowHeight={72}
      selected={String(shown.version)}
      onSelect={({ version }) => setChosen(version)}
    >
      {(saved) => <VersionRow saved={saved} current={saved.version === inForce.version} />}
    </VirtualList>
  )
  return (
    <Split name="the versions" side="left" size={280} minSize={200} aside={list}>
      <div className="toolbar">
        <Segmented label="Compare" options={comparisons} value={against} onChange={setAgainst} />
        <span className="grow" />
        <Button
          icon={Undo2}
          refusal={refusal ?? (current ? 'This version is in force already.' : null)}
          onClick={() => onRollBack(shown)}
        >
          Roll back to version {shown.version}…
        </Button>
      </div>
      {shown.note && <p className="version-note prose">{shown.note}</p>}
      {before === shown.yaml ? (
        <FileEditor path="policy.yaml" text={shown.yaml} />
      ) : (
        <DiffEditor path="policy.yaml" before={before} after={shown.yaml} layout="unified" />
      )}
    </Split>
  )
}

export function History(props: HistoryProps) {
  const history = useQuery('policy.history', { projectId: props.scope })
  return (
    <Loaded query={history}>
      {(versions) => <Versions key={versions[0]?.version} versions={versions} {...props} />}
    </Loaded>
  )
}
