import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { edit } from '../support/gate.ts'
import { onEachStore } from './open-gate.ts'

const HANG_MS = 600_000

// What each kind of change needs is written down here, apart from the gate's own rules.
const kinds = {
  small: { path: 'src/a.js', needs: (policy) => (policy.approvalFrom === 0 ? 1 : 0) },
  guarded: { path: '.env', needs: (policy) => (policy.dualApprovalFrom === 40 ? 2 : 1) },
  risky: { path: '.env', proof: 'failing', commands: ['make'], needs: () => 2 },
  denied: { path: 'infra/prod/a', needs: () => Infinity },
}
const policies = [{}, { approvalFrom: 0 }, { dualApprovalFrom: 40 }, { requesterMayApprove: false }]
const weighted = (weights) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([key, weight]) => Array(weight).fill(key)))

const step = fc.record({
  action: weighted({
    propose: 4,
    revise: 2,
    approve: 10,
    lease: 10,
    settle: 5,
    release: 1,
    vote: 1,
    stale: 1,
    undo: 2,
    policy: 2,
    role: 2,
    incident: 1,
  }),
  who: weighted({ viewer: 1, developer: 3, lead: 3, admin: 3 }),
  kind: weighted({ small: 2, guarded: 3, risky: 2, denied: 1 }),
  pick: fc.noBias(fc.nat(59)),
  choice: fc.noBias(fc.nat(59)),
})

/** Drives the gate, and keeps its own account of what succeeded. */
function driver(gate, tally) {
  const roles = { viewer: 'viewer', developer: 'developer', lead: 'lead', admin: 'admin' }
  const known = { roles, policy: {}, incident: false, changes: [], leases: [] }
  const among = (items, n) => items.at(-1 - (n % Math.min(3, items.length)))
  let edits = 0

  async function submit(kind, who, entry = { requesters: new Set() }) {
    const { path, needs: _needs, ...rest } = kinds[kind]
    const { id, digest } = await gate.propose(
      { ...rest, edits: [edit(path, `${++edits}\n`)], changeId: entry.id },
      who,
    )
    entry.requesters.add(who)
    return Object.assign(entry, { id, digest, kind, approvers: new Set(), barred: false })
  }

  function expectApplicable(entry, who) {
    const counting = [...entry.approvers].filter(
      (actor) =>
        roles[actor] !== 'viewer' &&
        (known.policy.requesterMayApprove !== false || !entry.requesters.has(actor)),
    )
    const needed = kinds[entry.kind].needs(known.policy)
    expect(counting.length).toBeGreaterThanOrEqual(needed)
    expect([known.incident, entry.barred, roles[who] === 'viewer']).toEqual([false, false, false])
    tally[needed]++
  }

  const onChange = {
    revise: (entry, { kind, who }) => submit(kind, who, entry),
    async approve(entry, { who }) {
      await gate.approve(who, entry)
      entry.approvers.add(who)
    },
    async vote(entry, { who, choice }) {
      await gate.call(who, ['change.reject', 'change.requestChanges', 'change.skip'][choice % 3], entry)
      entry.barred = true
    },
    async stale(entry, { who }) {
      await gate.call(who, 'gate.markStale', { ...entry, reason: 'It moved.' })
      entry.barred = true
    },
    async lease(entry, { who, choice }) {
      const batch = choice % 4 === 0 ? [entry, among(known.changes, choice)] : [entry]
      const leaseId = await gate.lease(who, batch)
      for (const part of batch) expectApplicable(part, who)
      for (const part of batch) part.barred = true
      known.leases.push({ leaseId, who, batch })
    },
    undo: async (entry, { who }) => gate.undo({ applyId: (await gate.show(entry)).applyId ?? 'none' }, who),
  }

  const others = {
    propose: async ({ kind, who }) => known.changes.push(await submit(kind, who)),
    async settle({ choice }) {
      const [lease] = known.leases
      if (!lease) return
      await gate.settle(lease.who, lease.leaseId, choice % 4 ? 'done' : 'failed')
      known.leases.shift()
      if (choice % 4 === 0 && !lease.released) for (const part of lease.batch) part.barred = false
    },
    async release({ who }) {
      const [lease] = known.leases
      if (!lease) return
      await gate.call(who, 'gate.release', lease)
      lease.released = true
    },
    async policy({ who, choice }) {
      await gate.call(who, 'policy.set', { text: JSON.stringify(policies[choice % 4]) })
      known.policy = policies[choice % 4]
    },
    async role({ who, pick, choice }) {
      const [id, role] = [['viewer', 'developer', 'lead'][pick % 3], ['viewer', 'lead'][choice % 2]]
      await gate.call(who === 'viewer' ? who : 'admin', 'actor.edit', { id, role })
      roles[id] = role
    },
    async incident({ who }) {
      await gate.call(who, 'incident.set', { enabled: !known.incident })
      known.incident = !known.incident
    },
  }

  return async (given) => {
    const entry = among(known.changes, given.pick)
    if (given.action in others) await others[given.action](given)
    else if (entry) await onChange[given.action](entry, given)
  }
}

/** The state of things as the log alone tells it. */
function replay(events) {
  const state = {
    changes: {},
    roles: { viewer: 'viewer', developer: 'developer', lead: 'lead', admin: 'admin' },
    incident: false,
    policy: 0,
  }
  for (const { action, changeId, data } of events) {
    if (action === 'change.proposed') state.changes[changeId] = { status: null, votes: 0 }
    const change = state.changes[changeId]
    if (/proposed|revised/.test(action)) Object.assign(change, { digest: data.digest, stale: false })
    if (/approved|rejected|requested|skipped/.test(action)) change.votes++
    if (action === 'change.decided') Object.assign(change, { mode: data.mode, needs: data.approvalsNeeded })
    if (action === 'change.stale') change.stale = true
    if (action === 'change.status') {
      expect(data.from).toBe(change.status)
      Object.assign(change, { status: data.to, stale: change.stale && data.to !== 'applied' })
    }
    if (action === 'actor.edited') state.roles[data.id] = data.role
    if (action === 'policy.edited') state.policy = data.version
    if (action.startsWith('incident.')) state.incident = action === 'incident.on'
  }
  return state
}

async function stateOf({ call }) {
  const changes = (await call('admin', 'change.list')).map(
    ({ id, status, digest, stale, comments, decision }) => [
      id,
      {
        status,
        digest,
        stale: stale !== null,
        votes: comments.length,
        mode: decision.mode,
        needs: decision.approvalsNeeded,
      },
    ],
  )
  return {
    changes: Object.fromEntries(changes),
    roles: Object.fromEntries((await call('admin', 'actor.list')).map(({ id, role }) => [id, role])),
    incident: (await call('admin', 'incident.show')).enabled,
    policy: (await call('admin', 'policy.history'))[0].version,
  }
}

onEachStore((openGate) => {
  test(
    'in any sequence of actions, nothing is applied without its approvals, and the log tells the whole state',
    async () => {
      const leasesByApprovalsNeeded = [0, 0, 0]
      await fc.assert(
        fc.asyncProperty(fc.array(step, { minLength: 80, maxLength: 80 }), async (steps) => {
          const gate = await openGate()
          const take = driver(gate, leasesByApprovalsNeeded)
          for (const [index, given] of steps.entries()) {
            await take(given).catch((error) => {
              if (error.name !== 'Refusal') throw error
            })
            if (index % 10 === 9) expect(replay(await gate.events())).toEqual(await stateOf(gate))
          }
        }),
        { seed: 4, numRuns: 15, endOnFailure: true },
      )
      // Otherwise the sequences would be all refusals, and would show nothing.
      for (const leases of leasesByApprovalsNeeded) expect(leases).toBeGreaterThan(2)
    },
    HANG_MS,
  )
})
