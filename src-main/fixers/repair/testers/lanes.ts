import { availableParallelism } from 'node:os'
import type { EditSession } from '../../../core/ports.ts'

export const laneCount = ({ checks }: EditSession): number => (checks.serial ? 1 : availableParallelism())

/** Makes a lane's resource when the lane is first used. */
export function perLane<T>(make: (lane: number) => Promise<T>) {
  const made = new Map<number, Promise<T>>()
  return {
    get(lane: number): Promise<T> {
      const resource = made.get(lane) ?? make(lane)
      made.set(lane, resource)
      return resource
    },
    async all(): Promise<T[]> {
      const settled = await Promise.allSettled(made.values())
      return settled.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []))
    },
  }
}
