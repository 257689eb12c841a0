import { expect, test } from 'vitest'
import { denied, edit, needsOne, needsTwo } from '../support/gate.ts'
import { onEachStore, refused } from './open-gate.ts'

onEachStore((openGate) => {
  test('two approvals means two different people', async () => {
    const gate = await openGate()
    const change = await gate.propose(needsTwo)
    const half = await gate.approve('developer', change)
    expect(half.status).toBe('pending')
    expect(half.requirements.filter(({ met }) => !met)).toMatchObject([
      { detail: expect.stringContaining('1 more approval') },
    ])
    await refused(gate.approve('developer', change), 'conflict', 'a different person')
    expect(await gate.approve('lead', change)).toMatchObject({
      status: 'approved',
      approvals: [{ actor: 'developer' }, { actor: 'lead', role: 'lead' }],
    })
    expect((await gate.events('change.approved')).map(({ data }) => data.selfApproval)).toEqual([true, false])
  })

  test("where requesters may not approve, neither may an editor nor an agent's owner", async () => {
    const gate = await openGate()
    await gate.setPolicy({ requesterMayApprove: false })
    await gate.call('admin', 'token.create', { for: 'bot', owner: 'developer' })
    const { id } = await gate.propose(needsOne, 'bot')
    const change = await gate.propose({ changeId: id, edits: [edit('.env')] }, 'lead')
    for (const who of ['developer', 'lead'])
      await refused(gate.approve(who, change), 'forbidden', 'someone else')
    expect((await gate.approve('admin', change)).status).toBe('approved')
  })

  test('a vote belongs to the revision that it saw', async () => {
    const gate = await openGate()
    const first = await gate.propose(needsOne)
    const { id, digest } = await gate.propose({ changeId: first.id, edits: [edit('.env')] })
    await refused(gate.approve('lead', first), 'conflict', 'moved on from revision 1')
    await refused(
      gate.approve('lead', { id, digest: digest.slice(0, 2) }),
      'conflict',
      'at least 8 characters',
    )
    expect((await gate.approve('lead', { id, digest: digest.slice(0, 12) })).status).toBe('approved')
  })

  test('requested changes hold until a new revision, whatever the policy becomes', async () => {
    const gate = await openGate()
    const change = await gate.propose(needsOne)
    await gate.call('lead', 'change.requestChanges', { id: change.id, comment: 'Leave CI alone.' })
    await gate.setPolicy({ pathRules: [] })
    await refused(gate.approve('admin', change), 'conflict', 'Wait for a new revision')
    await refused(gate.apply(change), 'conflict', 'lead requested changes')
    expect(await gate.propose({ changeId: change.id })).toMatchObject({
      status: 'approved',
      comments: [{ actor: 'lead', vote: 'request_changes', revision: 1, text: 'Leave CI alone.' }],
    })
  })

  test.each([
    ['change.reject', 'rejected'],
    ['change.skip', 'skipped'],
  ])('%s is final', async (name, status) => {
    const gate = await openGate()
    const change = await gate.propose()
    expect((await gate.call('lead', name, change)).status).toBe(status)
    await gate.setPolicy({ maxFiles: 3 })
    await refused(gate.approve('admin', change), 'conflict', 'final')
    await refused(gate.propose({ ...needsOne, changeId: change.id }), 'conflict', 'final')
    await refused(gate.apply(change), 'conflict', 'final')
  })

  test("a developer skips their own change, and not another's", async () => {
    const gate = await openGate()
    await refused(
      gate.call('developer', 'change.skip', await gate.propose({}, 'lead')),
      'forbidden',
      'Only its requester',
    )
    expect((await gate.call('developer', 'change.skip', await gate.propose(denied))).status).toBe('skipped')
  })

  test('an approval stops counting when its giver loses the role, but not once it is applied', async () => {
    const gate = await openGate()
    const waiting = await gate.approve('lead', await gate.propose(needsOne))
    const [applied] = await gate.apply(await gate.approve('lead', await gate.propose(needsOne)))
    await gate.call('admin', 'actor.edit', { id: 'lead', role: 'viewer' })
    expect(await gate.show(waiting)).toMatchObject({ status: 'pending', approvals: [] })
    expect(await gate.show(applied)).toMatchObject({
      status: 'applied',
      approvals: [{ actor: 'lead', role: 'lead' }],
    })
    expect((await gate.events('change.status')).at(-1).data).toMatchObject({
      from: 'approved',
      to: 'pending',
      cause: 'roles',
    })
  })

  test('a change says why each control is closed to the actor who asks', async () => {
    const gate = await openGate()
    const change = await gate.propose(denied)
    expect((await gate.show(change, 'viewer')).refusals.approve).toBe(
      'The Viewer role may not approve. Ask a Developer or above.',
    )
    expect((await gate.show(change, 'admin')).refusals).toEqual({
      approve: expect.stringContaining('no vote changes that'),
      request_changes: expect.stringContaining('blocked'),
      apply: expect.stringContaining('for every role. The rule infra/prod/** denies'),
      undo: 'It has not been applied.',
      reject: null,
      revise: null,
      skip: null,
    })
  })

  test('lists what awaits each actor', async () => {
    const gate = await openGate()
    await gate.approve('lead', await gate.propose({ ...needsTwo, title: 'half approved' }))
    await gate.propose({ title: 'ready' })
    await gate.call('lead', 'change.requestChanges', await gate.propose({ title: 'sent back' }))
    await gate.propose({ ...denied, title: 'blocked' })
    const awaiting = async (who) =>
      (await gate.call(who, 'change.list', { awaitingMe: true })).map(({ title }) => title)
    expect(await Promise.all(['viewer', 'developer', 'lead', 'admin'].map(awaiting))).toEqual([
      [],
      ['sent back', 'ready', 'half approved'],
      [],
      ['half approved'],
    ])
  })
})
