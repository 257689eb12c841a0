import { useMutation } from '@tanstack/react-query'
import { useRef } from 'react'
import { toast } from '../components/toasts.tsx'
import { call, problemOf } from './call.ts'
import { client, refresh } from './use-query.ts'

/** Does something that the user asked for, and shows a refusal as a toast. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work()
  } catch (error) {
    toast(problemOf(error).message, 'bad')
  }
}

/** Like `attempt`, for a form that shows its own progress and its own error. */
export function useAction<Args extends unknown[], Result>(work: (...args: Args) => Promise<Result>) {
  const { mutateAsync, isPending, error, data } = useMutation(
    { mutationFn: (args: Args) => work(...args), onSettled: refresh },
    client,
  )
  // `isPending` follows only at the next render, and a second press may come before that.
  const going = useRef(false)
  function run(...args: Args): void {
    if (going.current) return
    going.current = true
    // The form may be closed meanwhile, and then it gets no `onError`.
    let shown = false
    void mutateAsync(args, { onError: () => (shown = true) })
      .catch((failure: unknown) => shown || toast(problemOf(failure).message, 'bad'))
      .finally(() => (going.current = false))
  }
  return { busy: isPending, error: error && problemOf(error).message, data, run }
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
