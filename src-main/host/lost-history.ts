import { Outage } from '../core/outage.ts'
import { lostHeads } from '../store/loss.ts'
import type { Store } from '../store/store.ts'
import { type UseCaseName, useCaseNamed } from './use-cases.ts'

/** What it takes to look into the loss, and to get past it. */
const stillOpen = /^(audit\.(?!record)|store\.|actor\.me$|runtime\.show$)/

const foundWhole = new WeakSet<Store>()

/** Checked when a store is first used, and again before every apply, since a database can be restored under us. */
export async function refuseAfterLoss(store: Store, name: UseCaseName): Promise<void> {
  if (stillOpen.test(name) || (foundWhole.has(store) && (await useCaseNamed(name)).needs !== 'apply')) return
  const lost = await lostHeads(store.db, store.knownHeads)
  if (lost.length === 0) return void foundWhole.add(store)
  foundWhole.delete(store)
  throw new Outage(
    'store',
    `The store ${store.location} is damaged or out of date: it lacks event ${Math.max(...lost.map(({ seq }) => seq))}, which this computer saw committed. A rule, an incident or a revoked token may be lost with it, so nothing is decided or applied. Restore its latest backup, or go on without those events with "countersign audit accept-loss".`,
  )
}
