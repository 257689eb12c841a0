import { stripVTControlCharacters } from 'node:util'
import type { WindowEvent } from '../../../src-preload/contract.ts'
import type { ListedJob } from '../../use-case/events.ts'
import { createOutbox } from '../outbox.ts'
import type { Notifications } from './contract.ts'
import type { Session } from './session.ts'
import { activityView, jobView, runView } from './views/run.ts'

export type Notify = <Name extends keyof Notifications>(method: Name, params: Notifications[Name]) => void

export function forwardEvents(session: Session, notify: Notify): void {
  let busyFolders = new Set<string>()

  function forwardJobs(all: ListedJob[]) {
    const byFolder = Map.groupBy(all, ({ project }) => project.path)
    for (const folder of busyFolders.union(byFolder))
      notify('jobs', { folder, jobs: (byFolder.get(folder) ?? []).map(jobView) })
    busyFolders = new Set(byFolder.keys())
  }

  function forward(event: WindowEvent) {
    if (event.type === 'changed') notify('changed', {})
    if (event.type === 'jobs') forwardJobs(event.jobs)
    if (event.type === 'run') notify('run', runView(event.run, session.actor))
    if (event.type === 'activity') {
      const { projectPath: folder, runId, activity, index } = event
      notify('activity', { folder, runId, activity: activityView(activity, index) })
    }
    if (event.type === 'terminal')
      notify('output', { folder: event.projectPath, text: stripVTControlCharacters(event.data) })
  }
  const send = createOutbox((events) => events.forEach(forward))
  session.service.subscribe(send)
  session.service.follow(session.caller(), send)
}
