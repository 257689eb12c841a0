import { expect, test } from 'vitest'
import { denied, needsOne, needsTwo } from '../support/gate.ts'
import { onEachStore, refused } from './open-gate.ts'

const blog = { id: 'blog', name: 'Blog' }

onEachStore((openGate) => {
  test('a new policy decides open changes again, and leaves finished ones alone', async () => {
    const gate = await openGate()
    const [applied] = await gate.apply(await gate.propose())
    const changes = [applied, await gate.propose(), await gate.propose(denied), await gate.propose(needsOne)]
    await gate.call('lead', 'policy.setPathRules', {
      pathRules: [{ glob: 'src/**', effect: 'deny', reason: 'Frozen.' }],
    })
    const now = await Promise.all(changes.map((change) => gate.show(change)))
    expect(now.map(({ status, decision }) => [status, decision.policyVersion])).toEqual([
      ['applied', 0],
      ['blocked', 1],
      ['approved', 1],
      ['approved', 1],
    ])
    expect((await gate.events('policy.edited'))[0].data.loosened).toContain(
      'the deny rule infra/prod/** is gone',
    )
  })

  test('a bad policy is refused with its line, and the old one stays', async () => {
    const gate = await openGate()
    const saved = await gate.setPolicy({ maxFiles: 3 })
    await refused(
      gate.call('lead', 'policy.set', { text: 'maxFiles: 4\napprovalFrom: soon\n' }),
      'invalid',
      'line 2',
    )
    expect(await gate.call('viewer', 'policy.show')).toEqual(saved)
    expect(await gate.call('lead', 'policy.set', { text: saved.yaml })).toEqual(saved)
  })

  test("a project's override governs it alone, until it is cleared", async () => {
    const gate = await openGate()
    await gate.setPolicy({ approvalFrom: 0 }, 'shop')
    await gate.setPolicy({ maxFiles: 3 })
    const [ours, theirs] = [await gate.propose(), await gate.propose({ project: blog })]
    expect([ours, theirs]).toMatchObject([
      { status: 'pending', decision: { policyVersion: 1 } },
      { status: 'approved', decision: { policyVersion: 2 } },
    ])
    expect(await gate.call('lead', 'policy.clearOverride', { projectId: 'shop' })).toMatchObject({
      version: 2,
      projectId: null,
    })
    expect((await gate.show(ours)).status).toBe('approved')
    expect((await gate.events('policy.edited')).at(-1)).toMatchObject({
      projectId: 'shop',
      data: { cleared: true, loosened: expect.arrayContaining(['approvalFrom rose from 0 to 70']) },
    })
  })

  test('rolling back adds a version, and keeps the history', async () => {
    const gate = await openGate()
    await gate.setPolicy({ maxFiles: 3 })
    await gate.setPolicy({ maxFiles: 5 }, 'shop')
    await gate.call('lead', 'policy.rollBack', { version: 0 })
    await refused(gate.call('lead', 'policy.rollBack', { version: 2 }), 'not_found', 'no version 2')
    const history = await gate.call('viewer', 'policy.history')
    expect(history.map(({ version, actor, policy }) => [version, actor, policy.maxFiles])).toEqual([
      [3, 'lead', 10],
      [1, 'admin', 3],
      [0, null, 10],
    ])
  })

  test('rolling back to a cleared override follows the default again', async () => {
    const gate = await openGate()
    await gate.setPolicy({ maxFiles: 5 }, 'shop')
    await gate.call('lead', 'policy.clearOverride', { projectId: 'shop' })
    await gate.setPolicy({ maxFiles: 6 }, 'shop')
    await gate.call('lead', 'policy.rollBack', { projectId: 'shop', version: 2 })
    await gate.setPolicy({ maxFiles: 3 })
    const inForce = await gate.call('lead', 'policy.show', { projectId: 'shop' })
    expect(inForce).toMatchObject({ projectId: null, policy: { maxFiles: 3 } })
  })

  test("rules saved under a project's name are in force, and those for no project are refused", async () => {
    const gate = await openGate()
    const change = await gate.propose()
    const pathRules = [{ glob: 'src/**', effect: 'deny' }]
    await refused(
      gate.call('lead', 'policy.setPathRules', { projectId: 'nope', pathRules }),
      'not_found',
      '"nope"',
    )
    await refused(gate.call('lead', 'policy.set', { projectId: 'nope', text: '{}' }), 'not_found', '"nope"')
    await gate.call('lead', 'policy.setPathRules', { projectId: 'Shop', pathRules })
    expect((await gate.show(change)).status).toBe('blocked')
    expect((await gate.call('lead', 'policy.show', { projectId: 'Shop' })).projectId).toBe('shop')
    await gate.propose({ project: { id: 'other', name: 'Shop' } })
    await refused(
      gate.call('lead', 'policy.setPathRules', { projectId: 'Shop', pathRules }),
      'invalid',
      'Several',
    )
  })

  test('a simulation shows what would have gone differently, and saves nothing', async () => {
    const gate = await openGate()
    await gate.setPolicy({}, 'blog')
    await gate.apply(await gate.propose({ title: 'small' }))
    await gate.approve('developer', await gate.propose({ ...needsOne, title: 'self-approved' }))
    await gate.propose({ ...needsTwo, title: 'unaffected' })
    await gate.propose({ project: blog, title: 'under its own policy' })
    const logged = await gate.store.headSeq()
    const simulation = await gate.call('viewer', 'policy.simulate', {
      text: 'approvalFrom: 2\nrequesterMayApprove: false',
    })
    expect(simulation).toMatchObject({
      examined: 3,
      loosened: [],
      changes: [
        { title: 'self-approved' },
        { title: 'small', before: { mode: 'auto_approved' }, after: { mode: 'approval_required' } },
      ],
    })
    expect(await gate.store.headSeq()).toBe(logged)
  })
})
