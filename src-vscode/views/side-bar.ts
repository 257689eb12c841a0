import { commands, type Disposable, window } from 'vscode'
import { activeSide } from '../editor/revision-uri.ts'
import type { State } from '../state.ts'
import { count, messageOf, paragraphs, withoutLinks } from '../text.ts'
import { activityNodes } from './activity.ts'
import { offersFor, approvalNodes, changeNodes } from './changes.ts'
import { decisionMessage, decisionNodes, shownChange } from './decision.ts'
import { sessionNodes } from './session.ts'
import { type Node, Tree } from './tree.ts'

function phaseOf({ host, status, problem }: State) {
  if (host.failure || (problem && !status)) return 'failed'
  if (!status) return 'starting'
  if (status.actor) return 'ready'
  return status.team && !status.team.connected && !status.team.needsToken ? 'away' : 'signedOut'
}

/** What the manifest's `when` clauses read. */
function contextOf(state: State): Record<string, unknown> {
  const side = activeSide()
  const inTab = side && state.changeWithId(side.id)
  const shown = shownChange(state)
  const behind = inTab && inTab.digest !== side.digest
  const tabOffers = inTab && [
    ...offersFor(inTab, state),
    ...(inTab.open ? ['open'] : []),
    ...(inTab.files.length > 1 ? ['files'] : []),
  ]
  return {
    phase: phaseOf(state),
    tab: behind ? 'behind' : (tabOffers?.join(' ') ?? ''),
    shown: shown ? offersFor(shown, state).join(' ') : '',
  }
}

export function showSideBar(state: State): Disposable[] {
  function view(name: string, nodes: (state: State) => Node[]) {
    const tree = new Tree(() => nodes(state))
    return { tree, view: window.createTreeView(`countersign.${name}`, { treeDataProvider: tree }) }
  }
  const changes = view('changes', changeNodes)
  const approvals = view('approvals', approvalNodes)
  const decision = view('decision', decisionNodes)
  const session = view('session', sessionNodes)
  const all = [changes, approvals, decision, view('activity', activityNodes), session]
  const context = new Map<string, unknown>()

  function draw() {
    const { status, awaiting, problem, host } = state
    for (const { tree } of all) tree.update()
    changes.view.message = withoutLinks(status?.incident ?? '')
    // Not among the changes, where a message would hide the buttons of the empty view.
    session.view.message = withoutLinks(paragraphs(host.failure?.message, problem, status?.whyNoActor))
    decision.view.message = withoutLinks(decisionMessage(state))
    changes.view.description = status?.actor?.name
    approvals.view.badge = {
      value: awaiting.length,
      tooltip: `${count(awaiting.length, 'change')} for you to approve`,
    }
    for (const [name, value] of Object.entries(contextOf(state))) {
      if (context.get(name) !== value)
        void commands.executeCommand('setContext', `countersign.${name}`, value)
      context.set(name, value)
    }
  }

  function startIfSeen() {
    if (!state.host.wanted && all.some((each) => each.view.visible)) state.host.start()
  }

  /** The side bar explains the change whose diff is in front. */
  async function followTab() {
    const id = activeSide()?.id
    draw()
    if (!id || id === state.current?.id || state.host.failure) return
    const change = state.changeWithId(id) ?? (await state.host.call('change/show', { id }))
    if (activeSide()?.id === id) state.select(change)
  }

  const onTab = () => void followTab().catch((error: unknown) => state.host.log.appendLine(messageOf(error)))
  startIfSeen()
  onTab()
  return [
    ...all.flatMap((each) => [each.view, each.view.onDidChangeVisibility(startIfSeen)]),
    state.onChange(draw),
    state.host.changed.event((what) => what === 'started' && onTab()),
    window.tabGroups.onDidChangeTabs(onTab),
    window.tabGroups.onDidChangeTabGroups(onTab),
  ]
}
