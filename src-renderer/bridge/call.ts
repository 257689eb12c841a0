import type {
  Bridge,
  Problem,
  RequestInput,
  RequestName,
  RequestOutput,
  WindowEvent,
} from '../../src-preload/contract.ts'

declare global {
  interface Window {
    countersign: Bridge
  }
}

export const bridge = window.countersign

class CallError extends Error {
  readonly problem: Problem

  constructor(problem: Problem) {
    super(problem.message)
    this.problem = problem
  }
}

export function problemOf(error: unknown): Problem {
  if (error instanceof CallError) return error.problem
  return { code: 'unexpected', message: error instanceof Error ? error.message : String(error) }
}

/** Runs a use case as the window's actor. A refusal is thrown, with a message fit to show. */
export async function call<Name extends RequestName>(
  name: Name,
  input: RequestInput<Name>,
): Promise<RequestOutput<Name>> {
  const answer = await bridge.call(name, input)
  if ('problem' in answer) throw new CallError(answer.problem)
  return answer.value
}

const listeners = new Set<(event: WindowEvent) => void>()
bridge.listen((event) => listeners.forEach((listener) => listener(event)))

export function onEvent<Type extends WindowEvent['type']>(
  type: Type,
  listener: (event: Extract<WindowEvent, { type: Type }>) => void,
): () => void {
  const filtered = (event: WindowEvent) => {
    if (event.type === type) listener(event as Extract<WindowEvent, { type: Type }>)
  }
  listeners.add(filtered)
  return () => void listeners.delete(filtered)
}
