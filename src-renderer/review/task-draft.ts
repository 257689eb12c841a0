import type { Project } from '../../src-main/core/project.ts'
import { useDraft } from '../shell/drafts.ts'
import type { AgentChoice } from './agent-picker.tsx'

interface Task extends AgentChoice {
  request: string
  context: { path: string; startLine?: number; endLine?: number }[]
  openedTests: string[]
  confirmPlan: boolean
}

const blank: Task = { request: '', context: [], openedTests: [], confirmPlan: true, agents: [], command: '' }

/** A project's task form. It stays filled in until a change comes of it. */
export function useTaskDraft({ path, name }: Project) {
  const draft = useDraft<Task>(`task ${path}`, `No change has come of the task that you wrote for ${name}.`)
  const task = draft.value ?? blank
  function edit(part: Partial<Task>) {
    const next = { ...task, ...part }
    draft.set(JSON.stringify(next) === JSON.stringify(blank) ? undefined : next)
  }
  function addContext(added: Task['context'][number]) {
    const others = task.context.filter(
      (other) => other.path !== added.path || other.startLine !== added.startLine,
    )
    edit({ context: [...others, added] })
  }
  return { draft, task, edit, addContext }
}
