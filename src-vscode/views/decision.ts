import { ThemeIcon } from 'vscode'
import type { Change, Risk, Row } from '../contract.ts'
import { activeSide } from '../editor/revision-uri.ts'
import type { State } from '../state.ts'
import { iconOf, type Node } from './tree.ts'

/** More would push the rest out of sight. */
const MOST_UNFOLDED = 5

function rowNodes(rows: Row[], change?: Change): Node[] {
  return rows.map(({ label, text, tone, path, line, children = [] }) => ({
    label: label || text,
    description: label ? text : '',
    icon: iconOf(tone),
    children: rowNodes(children, change),
    expanded: tone !== 'good' && tone !== 'neutral' && children.length <= MOST_UNFOLDED,
    ...(change && path && { command: 'openPlace', change, path, line }),
  }))
}

const group = (label: string, icon: string, children: Node[]): Node[] =>
  children.length > 0 ? [{ label, icon: new ThemeIcon(icon), children, expanded: true }] : []

const riskNodes = ({ label, score, tone, preview, why }: Risk, change?: Change): Node[] => [
  {
    key: 'risk',
    label: `Risk: ${label}`,
    description: `${score} of 100${preview ? ', from the plan' : ''}`,
    icon: iconOf(tone, 'shield'),
  },
  ...group('Why this decision', 'law', rowNodes(why, change)),
]

/** The one that the user chose or, until they choose and while no run is at work, their latest proof. */
export function shownChange({ current, folders }: State): Change | null {
  if (current || folders.some(({ run }) => run && !run.end)) return current
  const proved = folders.flatMap(({ work }) => work?.change ?? [])
  return proved.sort((a, b) => b.updatedAt.localeCompare(a.updatedAt))[0] ?? null
}

const shownRisk = (state: State) =>
  shownChange(state)?.risk ?? state.folders.find(({ run }) => run && !run.end)?.run?.risk

/** A row cuts a sentence short, so the decision's own stand above the tree too. */
export function decisionMessage(state: State): string {
  const risk = shownRisk(state)
  const sentences = risk?.why.filter(({ label }) => !label).map(({ text }) => text) ?? []
  return risk ? [`${risk.label}.`, ...sentences].join(' ') : ''
}

export function decisionNodes(state: State): Node[] {
  const change = shownChange(state)
  if (!change) {
    const risk = shownRisk(state)
    return risk ? riskNodes(risk) : []
  }
  const { title, standing, stale, verdict, reason, revision } = change
  const side = activeSide()
  const behind = side?.id === change.id && side.digest !== change.digest
  const newer = `Revision ${revision} has replaced the one on the screen. Show it.`
  return [
    ...(behind ? [{ label: newer, icon: iconOf('warning'), command: 'openChange', change }] : []),
    {
      key: change.id,
      label: title,
      description: `by ${change.author}, ${standing}`,
      icon: new ThemeIcon('git-pull-request'),
      command: 'openChange',
      change,
    },
    ...(reason ? [{ label: reason, icon: new ThemeIcon('quote') }] : []),
    ...(stale ? [{ label: 'Stale', description: stale, icon: iconOf('bad') }] : []),
    ...riskNodes(change.risk, change),
    {
      key: 'verdict',
      label: verdict.headline,
      icon: iconOf(verdict.tone, 'beaker'),
      children: rowNodes(verdict.rows, change),
      expanded: true,
    },
    ...group(
      'Runs when it is applied',
      'terminal',
      change.commands.map((label) => ({ label })),
    ),
    ...group('Needed to apply', 'checklist', change.open ? rowNodes(change.requirements) : []),
    ...group('Comments', 'comment-discussion', rowNodes(change.comments)),
  ]
}
