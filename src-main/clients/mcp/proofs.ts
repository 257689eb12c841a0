// A proof belongs to the server and not to the request, so a client that gives up loses nothing.
import { once } from 'node:events'
import { Refusal } from '../../core/refusal.ts'

interface Proof {
  /** What it proves. The same again joins it. */
  content: string
  result: Promise<unknown>
  stop: AbortController
}

export const STILL_PROVING = Symbol('still proving')

/** The proofs whose result no request has been given yet, by the place that they are for. */
export class Proofs {
  readonly #unclaimed = new Map<string, Proof>()

  /** Joins the proof of this content, or starts one. A proof of the place's earlier content is stopped. */
  #proofOf(place: string, content: string, prove: (signal: AbortSignal) => Promise<unknown>): Proof {
    const earlier = this.#unclaimed.get(place)
    if (earlier?.content === content) return earlier
    earlier?.stop.abort(new Refusal('conflict', 'The work has changed, and a later call is proving it.'))
    const stop = new AbortController()
    // The earlier one must not reach the gate after this one.
    const result = Promise.allSettled([earlier?.result]).then(() => prove(stop.signal))
    result.catch(() => undefined)
    const proof = { content, result, stop }
    this.#unclaimed.set(place, proof)
    return proof
  }

  /** Waits until the proof ends or `patience` does. */
  async wait(
    { place, content }: { place: string; content: string },
    prove: (signal: AbortSignal) => Promise<unknown>,
    patience: AbortSignal,
  ): Promise<unknown> {
    const proof = this.#proofOf(place, content, prove)
    if (!patience.aborted) await Promise.race([Promise.allSettled([proof.result]), once(patience, 'abort')])
    if (patience.aborted) return STILL_PROVING
    if (this.#unclaimed.get(place) === proof) this.#unclaimed.delete(place)
    return proof.result
  }
}
