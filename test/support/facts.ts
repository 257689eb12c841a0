import type { FileSummary } from '../../src-main/core/change.ts'
import type { Facts } from '../../src-main/core/decisions/facts.ts'
import type { Proof, Verdict } from '../../src-main/core/evidence.ts'

export const verdict = (proof: Proof, more: Partial<Verdict> = {}): Verdict => ({
  proof,
  reasons: [],
  faults: [],
  added: [],
  rewritten: [],
  rewrites: [],
  moved: [],
  retired: [],
  harmlessTestEdits: [],
  fixed: proof === 'proven' ? ['adds up'] : [],
  regressed: proof === 'failing' ? ['rounds down'] : [],
  vanished: [],
  stillFailing: [],
  flaky: [],
  setAside: [],
  coverage: { changed: 1, run: 1, notRun: [], runBy: [] },
  unmeasured: [],
  mutants: null,
  shortcuts: [],
  behaviour: null,
  culprit: null,
  missed: [],
  coarse: false,
  before: null,
  after: null,
  ...more,
})

/** A file with one line changed. */
export const file = (path: string, more: Partial<FileSummary> = {}): FileSummary => ({
  path,
  kind: 'modified',
  added: 1,
  removed: 1,
  binary: false,
  test: null,
  ...more,
})

export const measured = (proof: Proof, more: Partial<Facts['evidence']> = {}): Facts['evidence'] => ({
  scope: 'full',
  reportedByAgent: false,
  checks: [],
  verdict: verdict(proof),
  ...more,
})

/** A proven one-line fix, but for `more`. */
export const facts = (more: Partial<Facts> = {}): Facts => ({
  files: [file('src/cart.js')],
  commands: [],
  madeExecutable: [],
  inspection: { secrets: [], destructive: [], gaming: [], shortcuts: [] },
  engines: ['agent'],
  byAgent: true,
  bare: false,
  evidence: measured('proven'),
  modelRisk: null,
  local: null,
  ...more,
})
