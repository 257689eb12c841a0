import { commands } from 'vscode'
import type { Question, Run } from '../contract.ts'
import type { Folder } from '../folder.ts'
import { type Buttons, confirm, reportingErrors, tell } from '../messages.ts'
import { paragraphs } from '../text.ts'
import { unsavedIn } from '../unsaved.ts'
import type { Parts } from './parts.ts'
import { withProgress } from './progress.ts'

export async function askAboutPlan({ host }: Parts, { id, plan, risk }: Run): Promise<void> {
  const detail = paragraphs(
    plan?.summary,
    plan?.steps.map((step, index) => `${index + 1}. ${step}`).join('\n'),
    plan?.files.length ? `Files: ${plan.files.join(', ')}` : null,
    plan?.commands.length ? `Commands:\n${plan.commands.join('\n')}` : null,
    risk && `Risk: ${risk.label}, ${risk.score} of 100`,
  )
  const choice = await confirm('Go ahead with this plan?', detail, 'Go Ahead', 'Stop the Task')
  if (choice) await host.call(choice === 'Go Ahead' ? 'run/confirmPlan' : 'job/cancel', { id })
}

export async function askQuestion({ host }: Parts, { id }: Run, question: Question): Promise<void> {
  const { agent, title, detail } = question
  // Enter presses the first, which must not be "always allow".
  const options = question.options.toSorted((a, b) => Number(a.allows) - Number(b.allows))
  // The agent words its own options, so what each one does is said in ours.
  const labels = options.map(({ label, allows }) => `${allows ? 'Yes' : 'No'}: ${label}`)
  const choice = await confirm(`${agent} asks: ${title}`, detail, ...labels)
  if (choice)
    await host.call('run/answer', {
      id,
      questionId: question.id,
      optionId: options[labels.indexOf(choice)]?.id,
    })
}

/** A dialog that opened by itself could take a key that was meant for the editor, so these are notifications. */
function announceWaits(parts: Parts, run: Run, told: Set<string>): void {
  const isNew = (id: string) => !told.has(id) && told.add(id)
  if (run.awaitsConfirmation && isNew('plan'))
    tell('info', `The agent has a plan: ${run.plan?.summary}`, {
      'Go Ahead': () => parts.host.call('run/confirmPlan', { id: run.id }),
      'Read It…': () => askAboutPlan(parts, run),
    })
  for (const question of run.questions.filter(({ id }) => isNew(id)))
    tell('warning', `${question.agent} asks: ${question.title}`, {
      'Answer…': () => askQuestion(parts, run, question),
    })
}

async function showOutcome(
  { host, state, diffs, reports }: Parts,
  folder: Folder,
  run: Run,
  unsaved: boolean,
) {
  await state.refresh()
  const [first] = run.changeIds
  const isReview = run.kind === 'review'
  const showFirst = async () => diffs.open(await host.call('change/show', { id: first! }))
  const buttons: Buttons = {
    ...(first &&
      isReview && {
        'Show Changes': () => commands.executeCommand('countersign.changes.focus').then(showFirst),
      }),
    ...(first &&
      isReview && { 'Apply All…': () => commands.executeCommand('countersign.applyAll', { folder }) }),
    'Open Report': () => reports.open('run', run.id),
  }
  const why = first ? [] : run.notices.filter((notice) => !run.summary.includes(notice))
  const leftOut = unsaved ? ['It does not include your unsaved edits.'] : []
  const level = run.end === 'done' || run.end === 'cancelled' ? 'info' : 'warning'
  tell(level, [run.summary, ...why, ...leftOut].join(' '), buttons)
  if (first && !isReview) await showFirst()
}

/** Stays with a run that the user began here, and gives it as it ended. */
export async function followRun(parts: Parts, folder: Folder, begun: Run): Promise<Run> {
  const { host, state } = parts
  const { id, kind } = begun
  const unsaved = unsavedIn(folder).length > 0
  const now = () => (folder.run?.id === id ? folder.run : begun)
  const told = new Set<string>()
  const listening = state.onChange(() => announceWaits(parts, now(), told))
  state.select(null)
  state.follow(folder, now())
  if (kind === 'task') void commands.executeCommand('countersign.activity.focus', { preserveFocus: true })
  try {
    const title = `${kind === 'review' ? 'Reviewing' : 'Working in'} ${folder.name}`
    const ended = await withProgress(
      state,
      title,
      () => now().progress,
      (token) => {
        token.onCancellationRequested(() => reportingErrors(() => host.call('job/cancel', { id })))
        return host.call('run/wait', { id })
      },
    )
    state.follow(folder, ended)
    await showOutcome(parts, folder, ended, unsaved)
    return ended
  } finally {
    listening.dispose()
  }
}
