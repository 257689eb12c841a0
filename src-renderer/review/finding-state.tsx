import type { Finding } from '../../src-main/core/finding.ts'
import { Badge } from '../components/badge.tsx'

type State = Pick<Finding, 'changeId' | 'fixed' | 'gone' | 'unconfirmed'>

export function FindingState({ changeId, fixed, gone, unconfirmed }: State) {
  return (
    <>
      {unconfirmed && <Badge label="Unconfirmed" tone="neutral" />}
      {changeId && <Badge label={fixed ? 'Fixed' : 'Has a fix'} tone="good" />}
      {!changeId && gone && <Badge label="Line changed" tone="neutral" />}
    </>
  )
}
