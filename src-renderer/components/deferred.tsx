import { type ComponentType, type ReactNode, useEffect, useState } from 'react'
import { Loading } from './states.tsx'

/**
 * A component whose code is loaded when it is first shown, or on `preload`. Unlike `lazy` it shows as soon
 * as it is there: Suspense holds a fallback for 300 ms.
 */
export function deferred<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  fallback: ReactNode = <Loading />,
) {
  let loaded: { default: ComponentType<Props> } | undefined
  const preload = async () => (loaded ??= await load())

  function Deferred(props: Props) {
    const [module, setModule] = useState(loaded)
    useEffect(() => {
      // Thrown from an update, a failure reaches the error boundary.
      const fail = (error: unknown) =>
        setModule(() => {
          throw error
        })
      preload().then(setModule, fail)
    }, [])
    return module ? <module.default {...props} /> : fallback
  }
  return Object.assign(Deferred, { preload })
}
