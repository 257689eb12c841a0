import type { Finding } from '../../src-main/core/finding.ts'
import { Badge } from '../components/badge.tsx'

export function FindingState({ changeId, fixed, gone }: Pick<Finding, 'changeId' | 'fixed' | 'gone'>) {
  if (changeId) return <Badge label={fixed ? 'Fixed' : 'Has a fix'} tone="good" />
  return gone ? <Badge label="Line changed" tone="neutral" /> : null
}
