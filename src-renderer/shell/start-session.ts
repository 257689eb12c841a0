import { call, onEvent } from '../bridge/call.ts'
import { attempt } from '../bridge/use-action.ts'
import { client, readAllAgain, refresh } from '../bridge/use-query.ts'
import { toast } from '../components/toasts.tsx'
import { restoreDrafts } from './drafts.ts'
import { showChange } from './navigation.ts'
import { openProject, reopenProject } from './projects.ts'
import { readSession, useSession } from './session.ts'
import { trustAnswered } from './trust-question.ts'

export async function startSession(): Promise<void> {
  onEvent('open', ({ path }) => void attempt(() => trustAnswered().then(() => openProject(path))))
  onEvent('showChange', ({ id }) => showChange(id))
  // Files change in other apps, and "5 min ago" ages.
  window.addEventListener('focus', refresh)
  setInterval(() => readAllAgain('changed'), 60_000)
  // Whatever stops the project from opening here also stops `readSession`, which reports it.
  await Promise.allSettled([readSession(), reopenProject(), restoreDrafts()])
  useSession.setState({ started: true })
  call('desktop.follow', {}).catch(() => {})
  void call('desktop.takeRecovered', {}).then(
    (news) => news.length > 0 && toast(news.join('\n'), 'bad'),
    () => {},
  )
  const stop = client.getQueryCache().subscribe(({ type }) => {
    if (type !== 'updated' || client.isFetching() > 0) return
    stop()
    requestIdleCallback(() => useSession.setState({ drawn: true }), { timeout: 200 })
  })
}
