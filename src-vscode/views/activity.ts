import { ThemeIcon } from 'vscode'
import type { Run } from '../contract.ts'
import type { Folder } from '../folder.ts'
import type { State } from '../state.ts'
import { paragraphs, progressText } from '../text.ts'
import { iconOf, type Node } from './tree.ts'

const MOST_LINES = 300

function planNodes({ plan }: Run): Node[] {
  if (!plan) return []
  const listed = (labels: string[], icon: string) =>
    labels.map((label) => ({ label, icon: new ThemeIcon(icon) }))
  const children = [
    ...plan.steps.map((step, index) => ({ label: `${index + 1}. ${step}` })),
    ...listed(plan.files, 'file'),
    ...listed(plan.commands, 'terminal'),
  ]
  return [
    {
      label: 'Plan',
      description: plan.summary,
      icon: new ThemeIcon('list-ordered'),
      children,
      expanded: true,
    },
  ]
}

function waitingNodes(run: Run): Node[] {
  const icon = iconOf('warning', 'question')
  return [
    ...(run.awaitsConfirmation
      ? [{ label: 'Go ahead with this plan…', icon, command: 'confirmPlan', run }]
      : []),
    ...run.questions.map((question) => ({
      key: question.id,
      label: `${question.agent} asks: ${question.title}`,
      tooltip: paragraphs(question.title, question.detail),
      icon,
      command: 'answer',
      run,
      question,
    })),
  ]
}

function runNode(folder: Folder, run: Run, named: boolean): Node {
  const title = run.request ?? (run.kind === 'review' ? 'Review' : 'Task')
  const going = run.progress ? progressText(run.progress) : 'Starting'
  // Newest first, since a tree does not scroll along.
  const lines = folder.activity.filter(Boolean).slice(-MOST_LINES).reverse()
  return {
    key: run.id,
    label: named ? `${folder.name}: ${title}` : title,
    description: run.end ? run.summary : going,
    icon: run.end ? iconOf(run.end === 'done' ? 'good' : 'warning') : new ThemeIcon('loading~spin'),
    offers: [run.end ? 'endedRun' : 'liveRun'],
    expanded: true,
    children: [
      ...(run.end ? [] : waitingNodes(run)),
      ...planNodes(run),
      ...run.notices.map((label) => ({ label, icon: new ThemeIcon('info') })),
      ...lines.map(({ index, text, detail, tone }) => ({
        key: String(index),
        label: text,
        tooltip: paragraphs(text, detail),
        icon: iconOf(tone),
      })),
    ],
    folder,
    run,
  }
}

export const activityNodes = ({ folders }: State): Node[] =>
  folders.flatMap((folder) => (folder.run ? runNode(folder, folder.run, folders.length > 1) : []))
