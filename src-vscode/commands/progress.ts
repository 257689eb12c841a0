import { type CancellationToken, ProgressLocation, window } from 'vscode'
import type { Progress } from '../contract.ts'
import type { State } from '../state.ts'
import { progressText, withoutLinks } from '../text.ts'

/** A notification with Cancel, which shows `progressNow` until `work` ends. */
export function withProgress<Value>(
  state: State,
  title: string,
  progressNow: () => Progress | null | undefined,
  work: (token: CancellationToken) => Promise<Value>,
) {
  const options = { location: ProgressLocation.Notification, title: withoutLinks(title), cancellable: true }
  return window.withProgress(options, async (bar, token) => {
    const following = state.onChange(() => {
      const progress = progressNow()
      if (progress) bar.report({ message: withoutLinks(progressText(progress)) })
    })
    return work(token).finally(() => following.dispose())
  })
}
