import { expect, test } from 'vitest'
import { createFirstAdmin } from '../../src-main/gate/actors.ts'
import { currentActor, ensureActors, signIn } from '../../src-main/gate/identity.ts'
import { needsOne } from '../support/gate.ts'
import { onEachStore, refused } from './open-gate.ts'

const passphrase = 'correct horse'

onEachStore((openGate) => {
  test('a new store starts as the demo admin, and switches freely', async () => {
    const { store, call } = await openGate()
    expect((await call('viewer', 'actor.list')).map(({ id }) => id)).toEqual([
      'viewer',
      'developer',
      'lead',
      'admin',
    ])
    expect(await signIn(store, {})).toMatchObject({ id: 'admin', demo: true })
    expect(await signIn(store, { actor: 'lead' })).toMatchObject({ role: 'lead' })
    expect(await call('lead', 'actor.me')).toMatchObject({
      identity: 'demo',
      refusals: { approve: null, administer: expect.stringContaining('Ask an Admin') },
    })
    await refused(signIn(store, { actor: 'nobody' }), 'unauthenticated', 'viewer, developer, lead, admin')
    await refused(signIn(store, { token: '' }), 'unauthenticated', 'unknown')
  })

  test('a person changes their own passphrase, and only with the current one', async () => {
    const { store, call, events } = await openGate()
    const change = (who, current) =>
      call(who, 'actor.changePassphrase', { current, passphrase: 'battery staple' })
    await call('admin', 'actor.add', { id: 'auditor', role: 'viewer', passphrase })
    await refused(change('lead', ''), 'invalid', 'demo actor')
    await refused(change('auditor', 'wrong horse'), 'forbidden', 'not your current passphrase')

    await change('auditor', passphrase)
    await refused(signIn(store, { actor: 'auditor', passphrase }), 'unauthenticated', 'not auditor')
    expect(await signIn(store, { actor: 'auditor', passphrase: 'battery staple' })).toMatchObject({
      role: 'viewer',
    })
    const logged = JSON.stringify(await events())
    expect(logged).toContain('auditor changed their passphrase')
    expect(logged).not.toContain('battery')
  })

  test('the first real admin retires the demo actors with their tokens and approvals, even under the same id', async () => {
    const gate = await openGate()
    const { store, call } = gate
    const demoAdmin = await signIn(store, {})
    const tokens = [
      await call('admin', 'token.create', { for: 'admin' }),
      await call('admin', 'token.create', { for: 'agent' }),
    ]
    const change = await gate.approve('admin', await gate.propose(needsOne))

    await call('admin', 'actor.add', { id: 'admin', name: 'Owner', role: 'admin', passphrase })
    await ensureActors(store, false)
    expect(await call('admin', 'actor.list')).toEqual([
      { id: 'admin', name: 'Owner', role: 'admin', demo: false, owner: null },
    ])
    expect(await gate.show(change)).toMatchObject({ status: 'pending', approvals: [] })
    await refused(currentActor(store, demoAdmin), 'unauthenticated', 'retired')
    for (const { token } of tokens) await refused(signIn(store, { token }), 'unauthenticated', 'revoked')
    await refused(signIn(store, {}), 'unauthenticated', 'Sign in')
    await refused(signIn(store, { actor: 'admin' }), 'unauthenticated', "needs that actor's passphrase")
    await refused(
      signIn(store, { actor: 'admin', passphrase: 'wrong horse' }),
      'unauthenticated',
      'not admin',
    )
    expect(await signIn(store, { actor: 'admin', passphrase })).toMatchObject({ demo: false })
    expect((await gate.approve('admin', change)).approvals).toHaveLength(1)

    const stored = [
      await gate.events(),
      await store.db.selectFrom('actors').selectAll().execute(),
      await store.db.selectFrom('tokens').selectAll().execute(),
    ]
    for (const secret of [passphrase, tokens[0].token]) expect(JSON.stringify(stored)).not.toContain(secret)
  })

  test('promoting a real person to admin retires the demo actors too', async () => {
    const { call } = await openGate()
    await call('admin', 'actor.add', { id: 'owner', role: 'developer', passphrase })
    await call('admin', 'actor.edit', { id: 'owner', role: 'admin' })
    expect(await call('owner', 'actor.me')).toMatchObject({ identity: 'real' })
  })

  test("the last admin can't be removed or demoted", async () => {
    const { call } = await openGate()
    await refused(call('admin', 'actor.remove', { id: 'admin' }), 'conflict', 'last Admin')
    await refused(call('admin', 'actor.edit', { id: 'admin', role: 'lead' }), 'conflict', 'last Admin')
    await call('admin', 'actor.edit', { id: 'lead', role: 'admin' })
    await call('admin', 'actor.remove', { id: 'admin' })
    await refused(call('lead', 'actor.remove', { id: 'lead' }), 'conflict', 'last Admin')
  })

  test('a token is one actor, until it is revoked', async () => {
    const { store, call } = await openGate()
    const { token, id } = await call('admin', 'token.create', { for: 'agent' })
    expect(await signIn(store, { token })).toMatchObject({ id: 'agent', role: 'agent', owner: 'admin' })
    await refused(signIn(store, { token, actor: 'admin' }), 'unauthenticated', 'belongs to agent')
    await refused(call('admin', 'token.create', { for: 'devloper' }), 'not_found', 'The actors are')
    await refused(
      call('admin', 'actor.edit', { id: 'agent', role: 'lead' }),
      'invalid',
      'nor an agent a person',
    )
    await call('admin', 'token.revoke', { id })
    await refused(signIn(store, { token }), 'unauthenticated', 'revoked')
    expect(await call('admin', 'token.list')).toMatchObject([
      { id, for: 'agent', revokedAt: expect.any(String) },
    ])
  })

  test("a team's store has no demo actors, one first admin, and no self-approval", async () => {
    const gate = await openGate({ team: true })
    await refused(signIn(gate.store, {}), 'unauthenticated', 'first admin')
    const { token } = await createFirstAdmin(gate.store, { id: 'owner' })
    expect(await signIn(gate.store, { token })).toMatchObject({ role: 'admin', demo: false })
    await refused(createFirstAdmin(gate.store, { id: 'second' }), 'conflict', 'already has an Admin')
    await refused(gate.approve('owner', await gate.propose(needsOne, 'owner')), 'forbidden', 'someone else')
  })

  test("removing a person removes their agents and tokens, and their id is never anyone else's", async () => {
    const { store, call } = await openGate()
    const person = await call('admin', 'actor.add', { id: 'leaver', role: 'developer', passphrase })
    const { token } = await call('admin', 'token.create', { for: 'bot', owner: 'leaver' })
    await call('admin', 'actor.remove', { id: 'leaver' })
    await refused(currentActor(store, person), 'unauthenticated', 'removed')
    await refused(signIn(store, { token }), 'unauthenticated', 'revoked')
    await refused(call('admin', 'actor.add', { id: 'leaver', role: 'agent' }), 'conflict', 'was removed')
  })
})
