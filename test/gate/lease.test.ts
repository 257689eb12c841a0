import { describe, expect, test } from 'vitest'
import { sha256 } from '../../src-main/core/bytes.ts'
import { verdict } from '../support/facts.ts'
import { denied, edit, evidenceOf, needsOne } from '../support/gate.ts'
import { onEachStore, refused } from './open-gate.ts'

const cart = { path: 'src/cart.js', before: sha256('one\n'), after: sha256('two\n') }

onEachStore((openGate) => {
  test('apply logs its intent and its outcome, with what an auditor would ask about', async () => {
    const gate = await openGate()
    const change = await gate.approve('developer', await gate.propose({ proof: null }))
    const evidence = evidenceOf(change.digest, 'untested', { sandbox: 'none' })
    const leaseId = await gate.lease('developer', [change], { files: [cart], evidence })
    expect(await gate.settle('developer', leaseId)).toMatchObject([{ status: 'applied', applyId: leaseId }])
    await gate.settle('developer', leaseId)
    await refused(gate.settle('developer', leaseId, 'failed'), 'conflict', 'already ended as done')

    const data = {
      digest: change.digest,
      files: [cart],
      untested: true,
      unsandboxed: true,
      approvals: [{ actor: 'developer', selfApproval: true }],
    }
    expect((await gate.events()).slice(-4)).toMatchObject([
      { action: 'apply.started', data: { ...data, decision: { policyVersion: 0 } } },
      { action: 'apply.done', data },
      { action: 'change.status', data: { from: 'approved', to: 'applied' } },
      { action: 'action.refused', data: { useCase: 'gate.settle', code: 'conflict' } },
    ])
  })

  test('refuses what is pending, blocked, stale or already applied, even to an admin', async () => {
    const gate = await openGate()
    await refused(gate.lease('admin', [await gate.propose(needsOne)]), 'conflict', 'It needs 1 approval')
    await refused(gate.lease('admin', [await gate.propose(denied)]), 'conflict', 'blocked, for every role')
    const stale = await gate.call('developer', 'gate.markStale', {
      ...(await gate.propose()),
      reason: 'The file has changed.',
    })
    await refused(gate.lease('admin', [stale]), 'conflict', 'The file has changed.')
    const [applied] = await gate.apply(await gate.propose({ changeId: stale.id }))
    await refused(gate.lease('admin', [applied]), 'conflict', 'already applied')
  })

  test('refuses to write anything but what was approved', async () => {
    const gate = await openGate()
    const change = await gate.propose()
    await refused(
      gate.lease('developer', [change], { files: [cart, { ...cart, path: '.env' }] }),
      'conflict',
      '.env would be written',
    )
    await refused(
      gate.lease('developer', [change], { files: [{ ...cart, after: sha256('other') }] }),
      'conflict',
      'not approved',
    )
    await gate.lease('developer', [change], {
      files: [{ ...cart, before: sha256('edited'), after: sha256('merged') }],
    })
  })

  test('a failure that was approved may be applied, and a new one may not', async () => {
    const gate = await openGate()
    const failing = (regressed) => ({
      evidence: { ...evidenceOf('merged', 'failing'), verdict: verdict('failing', { regressed }) },
    })
    await refused(
      gate.lease('developer', [await gate.propose()], failing(['rounds down'])),
      'conflict',
      'rounds down',
    )
    const known = await gate.approve('lead', await gate.propose({ proof: 'failing' }))
    await refused(
      gate.lease('developer', [known], failing(['rounds down', 'adds tax'])),
      'conflict',
      '(adds tax)',
    )
    await gate.lease('developer', [known], failing(['rounds down']))
  })

  test('splitting a change dodges no limit, and the union is undone as one', async () => {
    const gate = await openGate()
    await gate.setPolicy({ maxFiles: 1, maxChangedLines: 3 })
    const parts = [
      await gate.propose({ edits: [edit('a.js')] }),
      await gate.propose({ edits: [edit('b.js')] }),
    ]
    expect(parts.map(({ status }) => status)).toEqual(['approved', 'approved'])
    await gate.approve('lead', parts[0])
    await refused(
      gate.call('developer', 'gate.checkApply', { changes: parts }),
      'conflict',
      'need 1 approval each',
    )
    await refused(gate.apply(...parts), 'conflict', `Approve "Fix the total" (${parts[1].id})`)
    await gate.approve('lead', parts[1])
    const [first] = await gate.apply(...parts)
    expect(await gate.undo(first)).toMatchObject([{ status: 'undone' }, { status: 'undone' }])
    await refused(gate.undo(first), 'conflict', 'already undone')
  })

  test('a change that has the approval it needed asks none of those applied with it', async () => {
    const gate = await openGate()
    await gate.setPolicy({ maxFiles: 1, maxChangedLines: 3 })
    const workflow = await gate.propose({ edits: [edit('.github/workflows/ci.yml')] })
    const [a, b] = [
      await gate.propose({ edits: [edit('a.js')] }),
      await gate.propose({ edits: [edit('b.js')] }),
    ]
    await gate.approve('lead', workflow)
    await gate.approve('admin', workflow)
    await refused(gate.apply(workflow, a, b), 'conflict', 'these 2 changes need 1 approval each')
    expect(await gate.apply(workflow, a)).toMatchObject([{ status: 'applied' }, { status: 'applied' }])
  })

  test('refuses a batch that names a change twice or mixes projects', async () => {
    const gate = await openGate()
    const change = await gate.propose()
    await refused(gate.apply(change, change), 'invalid', 'named twice')
    await refused(
      gate.apply(change, await gate.propose({ project: { id: 'blog', name: 'Blog' } })),
      'invalid',
      'different projects',
    )
  })

  test('a dependency is applied first and undone last', async () => {
    const gate = await openGate()
    const first = await gate.propose({ title: 'First' })
    const second = await gate.propose({ title: 'Second', dependsOn: [first.id] })
    await refused(gate.apply(second, first), 'conflict', 'It depends on "First"')
    await gate.call('developer', 'gate.checkApply', { changes: [first, second] })
    const [below] = await gate.apply(first)
    const [above] = await gate.apply(second)
    await refused(gate.undo(below), 'conflict', 'Undo that first')
    await gate.undo(above)
    await gate.undo(below)
    await refused(gate.apply(await gate.propose({ dependsOn: [first.id] })), 'conflict', 'That was undone')
  })

  test('incident mode refuses approvals and applies, while settling, rejecting and undo still work', async () => {
    const gate = await openGate()
    const [ready, pending] = [await gate.propose(), await gate.propose(needsOne)]
    const underWay = await gate.lease('developer', [await gate.propose()])
    await gate.call('lead', 'incident.set', { enabled: true, reason: 'Checkout is down' })
    expect(await gate.call('viewer', 'incident.show')).toMatchObject({ enabled: true, actor: 'lead' })
    await refused(gate.approve('admin', pending), 'conflict', 'Checkout is down')
    await refused(gate.apply(ready), 'conflict', 'Checkout is down')
    const [applied] = await gate.settle('developer', underWay)
    expect(await gate.undo(applied)).toMatchObject([{ status: 'undone' }])
    expect((await gate.call('lead', 'change.reject', pending)).status).toBe('rejected')
    await gate.call('lead', 'incident.set', { enabled: false })
    expect(await gate.apply(ready)).toMatchObject([{ status: 'applied' }])
  })

  describe('a live lease', () => {
    async function leasedChange(settings = {}) {
      const gate = await openGate(settings)
      const change = await gate.propose()
      return { gate, change, leaseId: await gate.lease('developer', [change]) }
    }

    test('holds off votes, revisions and other leases, and is used once', async () => {
      const { gate, change, leaseId } = await leasedChange()
      await refused(gate.call('lead', 'change.reject', change), 'conflict', 'being applied')
      await refused(gate.propose({ ...needsOne, changeId: change.id }), 'conflict', 'being applied')
      await refused(gate.lease('lead', [change]), 'conflict', `release lease ${leaseId}`)
      await gate.settle('developer', leaseId, 'failed')
      await refused(gate.lease('developer', [change], { leaseId }), 'conflict', 'has been used')
      expect(await gate.apply(change)).toMatchObject([{ status: 'applied' }])
    })

    test('that fails leaves the change to the policy now in force', async () => {
      const { gate, leaseId } = await leasedChange()
      await gate.setPolicy({ approvalFrom: 0 })
      expect(await gate.settle('developer', leaseId, 'failed')).toMatchObject([{ status: 'pending' }])
    })

    test('is settled by its holder, or from the same computer', async () => {
      const remote = await leasedChange()
      await refused(
        remote.gate.settle('admin', remote.leaseId, 'failed'),
        'forbidden',
        "Only developer's workstation",
      )
      const local = await leasedChange({ door: 'cli' })
      expect(await local.gate.settle('admin', local.leaseId)).toMatchObject([{ status: 'applied' }])
    })

    test("that is released can't lead to a second apply, and a late report still counts", async () => {
      const { gate, change, leaseId } = await leasedChange()
      expect(await gate.call('viewer', 'gate.leases')).toMatchObject([{ leaseId, changeIds: [change.id] }])
      await gate.call('lead', 'gate.release', { leaseId, reason: 'The laptop is lost.' })
      expect(await gate.call('viewer', 'gate.leases')).toEqual([])
      await refused(gate.apply(change), 'conflict', 'never reported back')
      expect(await gate.settle('developer', leaseId)).toMatchObject([{ status: 'applied', stale: null }])
      expect(await gate.events('apply.done')).toMatchObject([{ data: { late: true } }])
    })

    test('that reports after a new revision makes that revision stale', async () => {
      const { gate, change, leaseId } = await leasedChange()
      await gate.call('lead', 'gate.release', { leaseId })
      await gate.propose({ changeId: change.id })
      expect(await gate.settle('developer', leaseId)).toMatchObject([
        { applyId: null, stale: expect.stringContaining('Revision 1') },
      ])
      expect(await gate.events('apply.done')).toMatchObject([{ data: { revision: 1 } }])
    })
  })
})
