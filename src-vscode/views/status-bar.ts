import { type Disposable, MarkdownString, StatusBarAlignment, ThemeColor, window, workspace } from 'vscode'
import type { Tone } from '../contract.ts'
import type { Folder } from '../folder.ts'
import type { State } from '../state.ts'
import { asMarkdown, oneLine, paragraphs, progressText } from '../text.ts'
import { unsavedIn } from '../unsaved.ts'
import { iconOf, type Subject } from './tree.ts'

interface Look {
  icon: string
  text: string
  tooltip: string
  command: string
  subject?: Subject
  tone?: Tone
}

function verdictLook(folder: Folder): Look | null {
  const job = folder.jobs.find(({ kind }) => kind !== 'mutants')
  if (job) {
    const text = job.progress ? progressText(job.progress) : job.title
    return { icon: 'loading~spin', text, tooltip: job.title, command: 'countersign.changes.focus' }
  }
  if (!folder.work) return null
  const { change, outdated } = folder.work
  const { verdict, risk } = change
  if (outdated || unsavedIn(folder).length > 0) {
    const why = outdated
      ? 'The folder has changed since it was proved.'
      : 'The proof does not include unsaved edits.'
    const tooltip = paragraphs(why, 'Click to prove it again.')
    return {
      icon: 'history',
      text: `Stale: ${verdict.headline}`,
      tooltip,
      command: 'countersign.prove',
      subject: { folder },
    }
  }
  const following = folder.jobs.find(({ changeId }) => changeId === change.id)
  const rows = verdict.rows.map(({ label, text }) => `${label}: ${text}`)
  return {
    icon: following ? 'loading~spin' : iconOf(verdict.tone).id,
    text: verdict.headline,
    tooltip: paragraphs(change.title, ...rows, `Risk: ${risk.label}`, following?.title),
    command: 'countersign.why',
    subject: { change },
    tone: verdict.tone,
  }
}

function mainLook(state: State): Look | null {
  const { failure } = state.host
  if (failure)
    return {
      icon: 'error',
      text: 'Countersign is not running',
      tooltip: failure.message,
      command: 'countersign.restart',
    }
  const inFront = state.folderHolding(window.activeTextEditor?.document.uri)
  const folder = inFront ?? state.folders.find(verdictLook)
  const look = folder && verdictLook(folder)
  if (!look) return null
  return state.folders.length > 1 ? { ...look, text: `${folder.name}: ${look.text}` } : look
}

function incidentLook({ status }: State): Look | null {
  if (!status?.incident) return null
  return {
    icon: 'flame',
    text: 'Incident mode',
    tooltip: status.incident,
    command: 'countersign.changes.focus',
    tone: 'bad',
  }
}

export function showStatusBar(state: State): Disposable[] {
  const items = Object.entries({ Incident: incidentLook, Verdict: mainLook }).map(([name, lookOf]) => {
    const item = window.createStatusBarItem(name.toLowerCase(), StatusBarAlignment.Left)
    item.name = `Countersign ${name}`
    return { item, lookOf }
  })

  function draw() {
    for (const { item, lookOf } of items) {
      const look = lookOf(state)
      if (!look) {
        item.hide()
        continue
      }
      item.text = `$(${look.icon}) ${oneLine(look.text)}`
      item.tooltip = new MarkdownString(asMarkdown(look.tooltip))
      item.accessibilityInformation = { label: `Countersign: ${oneLine(look.text)}` }
      item.command = { title: look.text, command: look.command, arguments: [look.subject] }
      item.backgroundColor = look.tone === 'bad' ? new ThemeColor('statusBarItem.errorBackground') : undefined
      item.show()
    }
  }

  return [
    ...items.map(({ item }) => item),
    state.onChange(draw),
    window.onDidChangeActiveTextEditor(draw),
    window.tabGroups.onDidChangeTabs(draw),
    // With no edits in it, the event says that a document was saved or became dirty.
    workspace.onDidChangeTextDocument(({ contentChanges }) => contentChanges.length === 0 && draw()),
  ]
}
