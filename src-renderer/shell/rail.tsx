import { bridge } from '../bridge/call.ts'
import { useQuery } from '../bridge/use-query.ts'
import { useCommand } from './commands.ts'
import { Logo } from './logo.tsx'
import { goTo, type Pane, useNavigation } from './navigation.ts'
import { panes } from './panes.ts'

function RailItem({ pane, waiting }: { pane: Pane; waiting?: number }) {
  const current = useNavigation((navigation) => navigation.pane === pane)
  const Icon = panes[pane].icon
  useCommand(pane, () => goTo(pane))
  return (
    <button
      type="button"
      className="rail-item"
      aria-current={current ? 'page' : undefined}
      aria-description={waiting ? `${waiting} awaiting you` : undefined}
      onClick={() => goTo(pane)}
    >
      <Icon />
      {bridge.commands[pane].label}
      {waiting ? (
        <span className="rail-count" aria-hidden>
          {waiting > 99 ? '99+' : waiting}
        </span>
      ) : null}
    </button>
  )
}

export function Rail() {
  const awaiting = useQuery('change.list', { awaitingMe: true, limit: 100 })
  return (
    <nav className="rail" aria-label="Panes">
      <div className="rail-logo">
        <Logo size={28} />
      </div>
      <RailItem pane="overview" />
      <RailItem pane="review" />
      <RailItem pane="changes" waiting={awaiting.data?.length} />
      <RailItem pane="policy" />
      <RailItem pane="audit" />
      <span className="grow" />
      <RailItem pane="settings" />
    </nav>
  )
}
