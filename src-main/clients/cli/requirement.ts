import { Option } from 'commander'
import { whyNotUnchanged } from '../../core/behaviour.ts'
import type { Change } from '../../core/change.ts'
import { plain } from './terminal.ts'

const requirements = ['passing', 'proven', 'approved', 'unchanged'] as const
export type Required = (typeof requirements)[number]

export const requireOption = () =>
  new Option('--require <level>', 'exit 1 unless the change is at least this').choices(requirements)

const shortfalls: Record<Required, (change: Change) => string | false> = {
  passing: ({ proof }) => proof !== 'passing' && proof !== 'proven' && `it is ${proof}`,
  proven: ({ proof }) =>
    proof !== 'proven' && (proof === 'passing' ? 'no test fails without this change' : `it is ${proof}`),
  approved: ({ status }) => status !== 'approved' && `its status is ${status.replace('_', ' ')}`,
  unchanged: ({ proof, evidence }) =>
    !evidence || proof === 'failing' || proof === 'untested'
      ? `it is ${proof}`
      : (whyNotUnchanged(evidence.verdict) ?? false),
}

/** Whether the command should exit 1. Says on stderr why a requirement is not met. */
export function fallsShort(change: Change, required: Required | undefined): boolean {
  const shortfall = required && shortfalls[required](change)
  if (shortfall) console.error(`--require ${required} is not met: ${plain(shortfall)}.`)
  return Boolean(shortfall) || change.status === 'blocked' || ['failing', 'untested'].includes(change.proof)
}
