import { ListTodo } from 'lucide-react'
import type { Project } from '../../src-main/core/project.ts'
import { call } from '../bridge/call.ts'
import { useAction } from '../bridge/use-action.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { Checkbox, TextArea } from '../components/fields.tsx'
import { lineRange } from '../components/format.ts'
import { Page } from '../components/page.tsx'
import { Callout } from '../components/states.tsx'
import { takeFocus } from '../components/take-focus.ts'
import { onceItChanges } from '../shell/runs.ts'
import { SandboxWarning } from '../shell/sandbox-warning.tsx'
import { AgentPicker, chosenAgents } from './agent-picker.tsx'
import { NoticeCallout } from './notices.tsx'
import { PathPicker } from './path-picker.tsx'
import { startRun, useAgentRefusal } from './start.ts'
import { useTaskDraft } from './task-draft.ts'

export function NewTask({ project }: { project: Project }) {
  const { draft, task, edit, addContext } = useTaskDraft(project)
  const paths = useQuery('project.files', { path: project.path }, { on: 'never' }).data ?? []
  const model = useQuery('settings.show', {}).data?.model
  const agents = chosenAgents(task)
  const outside = agents.length > 0
  const refusal = useAgentRefusal({ outside })
  const start = useAction(async () => {
    const { request, context, openedTests, confirmPlan } = task
    const input = { request, context, openedTests, agents, confirmPlan: confirmPlan && !outside }
    onceItChanges(await startRun(call('run.task', { path: project.path, ...input })), draft.saved)
  })
  return (
    <Page
      narrow
      title="New task"
      description="An agent works in a workspace, and proposes one proved change."
      actions={draft.value && <Button onClick={() => draft.set(undefined)}>Clear the form</Button>}
    >
      {model === null && !outside && (
        <NoticeCallout
          project={project}
          notice={{
            code: 'no_model',
            message: 'The built-in agent needs a model, and none is set. An outside agent brings its own.',
          }}
        />
      )}
      <form
        className="stack task-form"
        onSubmit={(event) => {
          event.preventDefault()
          if (!refusal) start.run()
        }}
      >
        <TextArea
          ref={takeFocus}
          label="What should be done?"
          required
          rows={4}
          placeholder="Add validation to the signup form"
          value={task.request}
          onChange={({ target }) => edit({ request: target.value })}
        />
        <AgentPicker choice={task} onChange={edit} />
        <PathPicker
          label="Files to start from"
          hint="For a selection, open a file under Files, and select its lines."
          paths={paths}
          picked={task.context.map(({ path, startLine, endLine }) =>
            startLine ? `${path}:${lineRange(startLine, endLine)}` : path,
          )}
          onPick={(path) => addContext({ path })}
          onRemove={(index) => edit({ context: task.context.toSpliced(index, 1) })}
        />
        <PathPicker
          label="Tests that it may edit"
          hint={`The agent may add tests anywhere, but ${outside ? 'is asked to restore any that it rewrites outside' : 'rewrite them only in'} these files. A rewritten test needs approval, and is never proof.`}
          paths={paths}
          picked={task.openedTests}
          onPick={(path) => edit({ openedTests: [...new Set([...task.openedTests, path])] })}
          onRemove={(index) => edit({ openedTests: task.openedTests.toSpliced(index, 1) })}
        />
        {!outside && (
          <Checkbox
            label="Show me the plan before any edit is made"
            checked={task.confirmPlan}
            onChange={() => edit({ confirmPlan: !task.confirmPlan })}
          />
        )}
        <SandboxWarning />
        {start.error && <Callout tone="bad">{start.error}</Callout>}
        <div className="row">
          <Button
            type="submit"
            variant="primary"
            size="large"
            icon={ListTodo}
            busy={start.busy}
            refusal={refusal}
          >
            Start task
          </Button>
          {model && !outside && (
            <p className="muted small">
              The request, and each file that the agent reads, goes to{' '}
              <strong>{new URL(model.baseUrl).host}</strong> with secrets masked.
            </p>
          )}
        </div>
      </form>
    </Page>
  )
}
