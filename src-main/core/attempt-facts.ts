import type { Change } from './change.ts'
import type { Attempt } from './outside-agent.ts'
import { count } from './words.ts'

type Fact = (change: Change) => string | number | null | undefined

const facts: Record<string, Fact> = {
  Proof: ({ proof }) => proof,
  'Tests that prove it': ({ evidence }) => evidence?.verdict.fixed.length,
  'Tests that fail': ({ evidence }) => evidence?.verdict.after?.failed,
  'Tests rewritten': ({ evidence }) => evidence?.verdict.rewritten.length,
  Shortcuts: ({ evidence }) => evidence?.verdict.shortcuts.length,
  'Changed lines run': ({ evidence }) => {
    const coverage = evidence?.verdict.coverage
    return coverage && `${coverage.run} of ${coverage.changed}`
  },
  'Mutants caught': ({ evidence }) => {
    const mutants = evidence?.verdict.mutants
    return mutants && `${mutants.caught} of ${mutants.tried}`
  },
  Size: ({ files }) => {
    const sum = (side: 'added' | 'removed') => files.reduce((total, file) => total + file[side], 0)
    return `${count(files.length, 'file')}, +${sum('added')} -${sum('removed')}`
  },
  Decision: ({ decision }) => decision.mode.replace('_', ' '),
}

/** Rows for a table with a column for each attempt. Each starts with its label. */
export function attemptRows(attempts: readonly Attempt[], changes: readonly Change[]): string[][] {
  const columns = attempts.map(({ changeId }) => changes.find(({ id }) => id === changeId))
  return [
    ...Object.entries(facts).map(([label, fact], row) => [
      label,
      ...columns.map((change) =>
        change ? String(fact(change) ?? 'not measured') : row === 0 ? 'no change' : '',
      ),
    ]),
    ['Sent back', ...attempts.map(({ rounds }) => count(rounds, 'time'))],
  ]
}
