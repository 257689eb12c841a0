import { expect, test } from 'vitest'
import { decodeRevision } from '../../src-main/core/revision.ts'
import { denied, edit, evidenceOf, needsOne, submission } from '../support/gate.ts'
import { onEachStore, refused } from './open-gate.ts'

const password = ['Quince', 'Lantern', '8812'].join('-')

onEachStore((openGate) => {
  test('a small proven fix is approved, and each step is logged', async () => {
    const gate = await openGate()
    const change = await gate.propose()
    expect(change).toMatchObject({
      status: 'approved',
      proof: 'proven',
      requester: 'developer',
      files: [{ path: 'src/cart.js', added: 1, removed: 1 }],
      decision: { mode: 'auto_approved' },
      evidence: { reportedBy: 'developer', reportedByAgent: false },
    })
    expect(await gate.show({ id: change.id.slice(0, 4) }, 'developer')).toEqual(change)
    expect((await gate.call('viewer', 'change.evidence', change)).checks[0].output).toBe('ok 1')
    expect(
      (await gate.events()).map(({ action, changeId, projectId }) => [action, changeId, projectId]),
    ).toEqual(
      ['proposed', 'evidence', 'decided', 'status'].map((step) => [`change.${step}`, change.id, 'shop']),
    )
  })

  test('a revision gives back its exact bytes, and equal bytes are stored once', async () => {
    const gate = await openGate()
    const bytes = Buffer.from([0xff, 0, 13, 10])
    const edits = [
      { ...edit('a.bin'), base: Buffer.alloc(0), next: bytes, mode: 0o755 },
      { ...edit('b.bin', '', null), next: bytes },
    ]
    const change = await gate.propose({ edits, proof: null })
    expect(decodeRevision(await gate.call('viewer', 'change.revision', { id: change.id })).edits).toEqual(
      edits,
    )
    expect(await gate.store.db.selectFrom('blobs').select('hash').execute()).toHaveLength(2)
    expect(await gate.call('viewer', 'change.diff', { id: change.id })).toMatchObject(
      edits.map(() => ({ hidden: 'binary', after: null })),
    )
  })

  test('shows the diff of a large file, of a rename, and between revisions', async () => {
    const gate = await openGate()
    const big = Array.from({ length: 5000 }, (_, i) => `line ${i}\n`).join('')
    const rename = [edit('old.txt', null), { ...edit('new.txt', 'one\n', null), renamedFrom: 'old.txt' }]
    const { id } = await gate.propose({
      edits: [edit('big.txt', big.replace('line 9\n', 'nine\n'), big), edit('a.txt'), ...rename],
    })
    await gate.propose({ changeId: id, edits: [edit('a.txt', 'three\n'), ...rename] })

    expect(await gate.call('viewer', 'change.diff', { id, revision: 1 })).toMatchObject([
      { path: 'big.txt', hunks: [{ oldStart: 10, oldLines: 1, newStart: 10, newLines: 1 }] },
      { path: 'a.txt', before: 'one\n', after: 'two\n' },
      { path: 'new.txt', kind: 'renamed', renamedFrom: 'old.txt', hunks: [] },
    ])
    expect(await gate.call('viewer', 'change.diff', { id, against: 1 })).toMatchObject([
      { path: 'big.txt', after: big },
      { path: 'a.txt', before: 'two\n', after: 'three\n' },
    ])
    await refused(gate.call('viewer', 'change.diff', { id, against: 3 }), 'not_found', 'no revision 3')
  })

  test('refuses what is not a sound submission, and keeps nothing of it', async () => {
    const gate = await openGate()
    await refused(
      gate.propose({ evidence: evidenceOf('0'.repeat(64), 'proven') }),
      'invalid',
      'evidence is for other content',
    )
    await refused(gate.propose({ edits: [edit('../a.js')] }), 'invalid', '"../a.js"')
    await refused(gate.propose({ dependsOn: ['%'] }), 'not_found', 'No change has the id %')
    expect(await gate.call('admin', 'change.list')).toEqual([])
    expect(await gate.events()).toEqual([])
  })

  test('a retry with the same key makes no second change', async () => {
    const gate = await openGate()
    const [first, again] = await Promise.all([1, 2].map(() => gate.propose({ idempotencyKey: 'k' })))
    expect(again.id).toBe(first.id)
    await refused(gate.propose({ ...needsOne, idempotencyKey: 'k' }), 'conflict', 'used for other content')
    expect((await gate.propose({ idempotencyKey: 'k' }, 'lead')).id).not.toBe(first.id)
  })

  test('a new revision is decided again, and no approval carries over, even to the same bytes', async () => {
    const gate = await openGate()
    const first = await gate.approve('lead', await gate.propose(needsOne))
    await refused(gate.propose({ ...needsOne, changeId: first.id }), 'conflict', 'the same as revision 1')
    expect(await gate.propose({ ...denied, changeId: first.id })).toMatchObject({
      status: 'blocked',
      revision: 2,
    })
    await refused(
      gate.propose({ changeId: first.id, expectedDigest: first.digest }),
      'conflict',
      'moved on from revision 1',
    )
    expect(await gate.propose({ ...needsOne, changeId: first.id })).toMatchObject({
      digest: first.digest,
      status: 'pending',
      approvals: [],
    })
  })

  test("a revision can't shed its project, its search label or the model's warning", async () => {
    const gate = await openGate()
    const { id } = await gate.propose({
      author: { engine: 'repair', name: 'Found by search' },
      modelRisk: { level: 'medium', reason: 'Money' },
    })
    const next = { changeId: id, edits: [edit('src/cart.js', 'three\n')] }
    await refused(
      gate.propose({ ...next, project: { id: 'lax', name: 'Lax' } }),
      'conflict',
      'belongs to Shop',
    )
    const revised = await gate.propose({ ...next, project: null })
    expect(revised).toMatchObject({ project: { id: 'shop' }, decision: { mode: 'warning' } })
    expect(revised.decision.factors.map((factor) => factor.id)).toEqual(
      expect.arrayContaining(['search', 'model_risk']),
    )
  })

  test('refuses a dependency that is circular or in another project', async () => {
    const gate = await openGate()
    const first = await gate.propose()
    const second = await gate.propose({ dependsOn: [first.id] })
    const third = await gate.propose({ dependsOn: [second.id] })
    await refused(
      gate.propose({ ...needsOne, changeId: first.id, dependsOn: [third.id] }),
      'invalid',
      'a circle',
    )
    await refused(
      gate.propose({ project: { id: 'blog', name: 'Blog' }, dependsOn: [first.id] }),
      'invalid',
      'another project',
    )
  })

  test('skipped checks need approval until evidence is attached', async () => {
    const gate = await openGate()
    const { id, digest, ...change } = await gate.propose({ proof: null })
    expect(change).toMatchObject({ status: 'pending', proof: 'untested', evidence: null })
    const attach = (to, proof) =>
      gate.call('developer', 'gate.attachEvidence', { id, evidence: evidenceOf(to, proof) })
    await refused(attach('0'.repeat(64), 'proven'), 'conflict', 'no revision with that digest')
    expect(await attach(digest, 'proven')).toMatchObject({ status: 'approved', revision: 1 })
    expect(await attach(digest, 'failing')).toMatchObject({ status: 'pending', proof: 'failing' })
  })

  test('source that games the tests is never proven, whatever the evidence says', async () => {
    const gate = await openGate()
    const change = await gate.propose({
      edits: [edit('src/cart.js', 'export const total = () => (process.env.NODE_TEST_CONTEXT ? 3 : 0)\n')],
    })
    expect(change).toMatchObject({ proof: 'passing', status: 'pending' })
    expect((await gate.call('viewer', 'change.evidence', change)).verdict.proof).toBe('passing')
  })

  test('an agent is an outside author, reads only its own, and is not taken at its word', async () => {
    const gate = await openGate()
    await gate.call('admin', 'token.create', { for: 'agent' })
    const others = await gate.propose()
    const own = await gate.propose({ runId: 'run' }, 'agent')
    expect(own).toMatchObject({ author: { engine: 'outside' }, runId: null, decision: { mode: 'warning' } })
    expect((await gate.call('agent', 'change.list')).map(({ id }) => id)).toEqual([own.id])
    for (const name of ['change.show', 'change.diff', 'change.evidence', 'change.revision', 'change.skip']) {
      await refused(gate.call('agent', name, { id: others.id }), 'not_found', 'No change of yours')
    }
    await refused(
      gate.propose({ ...needsOne, changeId: others.id }, 'agent'),
      'not_found',
      'No change of yours',
    )
    await refused(gate.apply(own), 'conflict', 'Only an agent vouches')

    const attach = (who, proof) =>
      gate.call(who, 'gate.attachEvidence', { id: own.id, evidence: evidenceOf(own.digest, proof) })
    await attach('developer', 'failing')
    await refused(attach('agent', 'proven'), 'forbidden', "may not replace a workstation's evidence")
  })

  test('a bare patch can be read and approved, and is applied only once it has its project', async () => {
    const gate = await openGate()
    const bare = await gate.approve(
      'lead',
      await gate.propose({ project: null, barePatch: 'the patch', proof: null }),
    )
    expect(await gate.call('viewer', 'change.revision', { id: bare.id })).toMatchObject({
      barePatch: 'the patch',
    })
    await refused(gate.apply(bare), 'conflict', 'came without its project')
    const [applied] = await gate.apply(await gate.propose({ changeId: bare.id }))
    expect(applied).toMatchObject({ status: 'applied', bare: false, project: { id: 'shop' } })
  })

  test('no secret in a title, command, comment or reason reaches the log', async () => {
    const gate = await openGate()
    const command = `DB_PASSWORD='${password}' make docs`
    const change = await gate.propose({
      edits: [
        edit(
          'src/config.js',
          'export const password = process.env.PASSWORD\n',
          `export const password = '${password}'\n`,
        ),
      ],
      commands: [command],
      title: `Remove ${password}`,
      reason: `${password} was in the source.`,
    })
    await gate.call('lead', 'change.approve', { id: change.id, comment: `Rotate ${password} too.` })
    await gate.call('lead', 'incident.set', { enabled: true, reason: `Leaked: password="${password}"` })
    const shown = await gate.show(change)
    expect((await gate.call('lead', 'change.reveal', { id: change.id })).commands).toEqual([command])
    expect(JSON.stringify([shown, await gate.events()])).not.toContain(password)
  })

  test('a preview decides on paths and commands alone, and leaves out what it cannot know', async () => {
    const gate = await openGate()
    const preview = (paths, commands = []) => gate.call('viewer', 'gate.preview', { paths, commands })
    expect((await preview(['src/cart.js'])).guardrails.map(({ id }) => id)).toEqual([
      'protected_path',
      'destructive_command',
      'tests_touched',
      'blast_radius',
    ])
    expect(await preview(['./Infra/prod/db.txt'])).toMatchObject({ mode: 'blocked' })
    expect((await preview([], ['git push --force'])).guardrails).toContainEqual(
      expect.objectContaining({ id: 'destructive_command', passed: false }),
    )
    expect(await gate.events()).toEqual([])
  })

  test('a preview can try a policy that is not saved', async () => {
    const gate = await openGate()
    const preview = (text) => gate.call('viewer', 'gate.preview', { paths: ['src/cart.js'], text })
    expect(await preview('pathRules: [{ glob: src, effect: deny }]')).toMatchObject({ mode: 'blocked' })
    expect(await preview(undefined)).toMatchObject({ mode: 'auto_approved' })
    await expect(preview('maxFiles: 0')).rejects.toThrow(/line 1/)
  })

  test('lists newest first, by project, run and status', async () => {
    const gate = await openGate()
    await gate.propose({ title: 'a', runId: 'run' })
    await gate.propose({ title: 'b', ...needsOne })
    await gate.call(
      'lead',
      'gate.submit',
      submission({ title: 'c\0', project: { id: 'blog', name: 'Blog' } }),
    )
    const titles = async (filter) =>
      (await gate.call('viewer', 'change.list', filter)).map(({ title }) => title).join('')
    const filters = [
      {},
      { limit: 1 },
      { projectId: 'shop' },
      { runId: 'run' },
      { status: 'pending' },
      { status: ['approved', 'blocked'] },
    ]
    expect(await Promise.all(filters.map(titles))).toEqual(['cba', 'c', 'ba', 'a', 'b', 'ca'])
  })
})
