import { useEffect, useRef, useState } from 'react'
import { toast } from '../components/toasts.tsx'
import { call, problemOf, refresh } from './call.ts'

/** Does something that the user asked for, and shows a refusal as a toast. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work()
  } catch (error) {
    toast(problemOf(error).message, 'bad')
  }
}

/** Like `attempt`, for a form that shows its own progress and its own error. */
export function useAction<Args extends unknown[]>(work: (...args: Args) => unknown) {
  const [state, setState] = useState<{ busy: boolean; error: string | null }>({ busy: false, error: null })
  const shown = useRef(false)
  useEffect(() => {
    shown.current = true
    return () => void (shown.current = false)
  }, [])
  function fail(error: unknown) {
    const { message } = problemOf(error)
    // The form may have been closed meanwhile.
    if (shown.current) setState({ busy: false, error: message })
    else toast(message, 'bad')
  }
  const run = (...args: Args): void => {
    if (state.busy) return
    setState({ busy: true, error: null })
    void (async () => work(...args))()
      .then(() => setState({ busy: false, error: null }), fail)
      .finally(refresh)
  }
  return { ...state, run }
}

/** Asks where to save `text`, suggesting `name`. */
export async function saveText(name: string, text: string): Promise<void> {
  const path = await call('desktop.saveText', { name, text })
  if (path) toast(`Saved ${path}`)
}

export async function copyText(text: string, what: string): Promise<void> {
  await call('desktop.copy', { text })
  toast(`Copied ${what}.`)
}
