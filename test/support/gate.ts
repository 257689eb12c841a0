import { randomUUID } from 'node:crypto'
import { bytesOf } from '../../src-main/core/bytes.ts'
import type { Proof } from '../../src-main/core/evidence.ts'
import { digestOf, encodeRevision } from '../../src-main/core/revision.ts'
import { ensureActors } from '../../src-main/gate/identity.ts'
import { dispatch } from '../../src-main/host/dispatch.ts'
import { EventBus } from '../../src-main/host/event-bus.ts'
import { findAccount } from '../../src-main/store/gate/actors.ts'
import { verdict } from './facts.ts'

const project = { id: 'shop', name: 'Shop' }

export const edit = (path: string, next: string | null = 'two\n', base: string | null = 'one\n') => ({
  path,
  base: base === null ? null : bytesOf(base),
  next: next === null ? null : bytesOf(next),
  baseMode: 0o644,
  mode: 0o644,
})

export const evidenceOf = (digest: string, proof: Proof, check = {}) => ({
  digest,
  treeHash: 'tree',
  scope: 'full',
  verdict: verdict(proof),
  checks: [
    {
      kind: 'test',
      command: 'npm test',
      framework: 'node:test',
      outcome: 'passed',
      problem: null,
      exitCode: 0,
      durationMs: 5,
      sandbox: 'bubblewrap',
      partial: false,
      tests: [{ id: 'adds up', name: 'adds up', file: null, status: 'passed' }],
      loadErrors: [],
      output: 'ok 1',
      ...check,
    },
  ],
})

/** The input of `gate.submit` for a proven one-line fix, but for what is given. */
export function submission({
  edits = [edit('src/cart.js')],
  commands = [],
  barePatch = null,
  proof = 'proven',
  ...more
} = {}) {
  const revision = { edits, commands, git: null, barePatch }
  return {
    project,
    title: 'Fix the total',
    reason: 'It was wrong.',
    author: { engine: 'agent', name: 'A model' },
    revision: encodeRevision(revision),
    evidence: proof && evidenceOf(digestOf(revision), proof),
    ...more,
  }
}

export const needsOne = { edits: [edit('.github/workflows/ci.yml')] }
export const needsTwo = { ...needsOne, proof: 'failing', commands: ['make docs'] }
export const denied = { edits: [edit('infra/prod/db.txt')] }

/** The gate alone over a store, with no workstation: applying takes a lease and writes no file. */
export async function gateOver(store, home: string, { team = false, door = 'http' } = {}) {
  await ensureActors(store, team)

  const events = new EventBus(() => store.headSeq())
  const dependencies = { home, store, team, events, link: null, closing: new AbortController().signal }

  async function call(who: string, name, input = {}) {
    const { actor } = await findAccount(store.db, who)
    return dispatch(dependencies, name, input, { actor, door })
  }

  async function lease(who: string, changes, more = {}) {
    const leaseId = randomUUID()
    const wanted = changes.map(({ id, digest }) => ({ id, digest }))
    await call(who, 'gate.lease', {
      leaseId,
      kind: 'apply',
      changes: wanted,
      evidence: null,
      files: [],
      ...more,
    })
    return leaseId
  }

  const settle = (who: string, leaseId: string, outcome = 'done') =>
    call(who, 'gate.settle', { leaseId, outcome })

  return {
    store,
    home,
    call,
    lease,
    settle,
    propose: (given = {}, who = 'developer') => call(who, 'gate.submit', submission(given)),
    show: ({ id }, who = 'admin') => call(who, 'change.show', { id }),
    approve: (who: string, { id, digest }) => call(who, 'change.approve', { id, digest }),
    setPolicy: (policy, projectId?: string) =>
      call('admin', 'policy.set', { projectId, projectName: projectId, text: JSON.stringify(policy) }),
    apply: async (...changes) => settle('developer', await lease('developer', changes)),
    async undo({ applyId }, who = 'developer') {
      const leaseId = randomUUID()
      await call(who, 'gate.lease', { leaseId, kind: 'undo', applyId, files: [] })
      return settle(who, leaseId)
    },
  }
}
