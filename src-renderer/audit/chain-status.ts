import type { RequestOutput } from '../../src-preload/contract.ts'
import { ago, count } from '../components/format.ts'
import type { Label } from '../components/labels.ts'

/** Claims no more than is known: only a verification reads the whole log. */
export function chainStatus({ state, events, lastVerification: last }: RequestOutput<'audit.status'>): {
  badge: Label
  words: string
} {
  if (state === 'damaged') {
    const words = last && !last.intact ? last.summary : 'The log does not end where it should. Verify it.'
    return { badge: { label: 'Damaged', tone: 'bad' }, words }
  }
  if (events === 0) return { badge: { label: 'Empty', tone: 'neutral' }, words: 'No events yet' }
  return {
    badge: { label: 'Signed', tone: last ? 'good' : 'neutral' },
    words: `${count(events, 'event')}, ${last ? `last verified ${ago(last.at)}` : 'never verified in full'}`,
  }
}
