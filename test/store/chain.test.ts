import { spawn } from 'node:child_process'
import { generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { eventHash } from '../../resources/verifier/format.mjs'
import { contentHashOf, signCheckpoint, signingKeyOf } from '../../src-main/core/audit/chain.ts'
import { takeSnapshot } from '../../src-main/store/audit/snapshot.ts'
import { endIsSound } from '../../src-main/store/audit/verify.ts'
import { tempFolder } from '../support/folders.ts'
import { onBothDatabases, openTestStore, recordAll, steps, tamper } from '../support/stores.ts'
import { verified } from './verified.ts'

const insert = (table, row) =>
  `insert into ${table} (${Object.keys(row)
    .map((name) => `"${name}"`)
    .join()})
   values (${Object.values(row)
     .map((value: string | null) => (value === null ? 'null' : `'${value}'`))
     .join()});`

/** Changes event `from`, and gives it and those up to `to` hashes that link up. */
function rehashed(rows, from, to) {
  let previous = rows[from - 1].previous
  return rows.slice(from - 1, to).map((row) => {
    const forged = { ...row, previous, ...(row.seq === from && { actor: 'mallory' }) }
    return { ...forged, hash: (previous = eventHash(previous, contentHashOf(forged))) }
  })
}

const replace = (rows) =>
  rows
    .map((row) => `delete from audit_events where seq = ${row.seq}; ${insert('audit_events', row)}`)
    .join('')

function signedAgain(rows, key) {
  const forged = rehashed(rows, 4, 10)
  return `${replace(forged)} delete from audit_checkpoints; ${insert('audit_checkpoints', signCheckpoint(key, 1, forged.at(-1)))}`
}

function appended(rows) {
  const forged = { ...rows[9], seq: 11, previous: rows[9].hash }
  return insert('audit_events', { ...forged, hash: eventHash(forged.previous, contentHashOf(forged)) })
}

const columns = [
  'at',
  'actor',
  'role',
  'identity',
  'door',
  'action',
  'summary',
  'projectId',
  'changeId',
  'runId',
  'data',
  'previous',
  'hash',
]

/** Each of ten events' damage: its SQL, then the kind and the event that must be named. */
const damages = {
  'an edited first event': [() => "update audit_events set actor = 'x' where seq = 1", 'edited', 1],
  'an edited last event': [() => "update audit_events set actor = 'x' where seq = 10", 'edited', 10],
  'an edited event with a new hash': [(rows) => replace(rehashed(rows, 4, 4)), 'edited', 4],
  'a removed first event': [() => 'delete from audit_events where seq = 1', 'removed', 1],
  'removed events': [() => 'delete from audit_events where seq in (4, 5)', 'removed', 4],
  'a removed event, with the gap closed': [
    (rows) =>
      `${replace(rows.slice(4).map((row) => ({ ...row, seq: row.seq - 1 })))} delete from audit_events where seq = 10`,
    'removed',
    4,
  ],
  'swapped events': [
    (rows) =>
      replace([
        { ...rows[3], seq: 7 },
        { ...rows[6], seq: 4 },
      ]),
    'reordered',
    4,
  ],
  'a cut tail': [() => 'delete from audit_events where seq > 7', /cut|removed/, 8],
  'a cut tail with its checkpoint': [
    () => 'delete from audit_events where seq > 7; delete from audit_checkpoints',
    /cut|removed/,
    8,
  ],
  'an emptied log': [() => 'delete from audit_events; delete from audit_checkpoints', /cut|removed/, 1],
  'a chain hashed again to its end': [(rows) => replace(rehashed(rows, 4, 10)), 'rewritten', 1],
  'a chain signed again with another key': [
    (rows) => signedAgain(rows, signingKeyOf(generateKeyPairSync('ed25519').privateKey)),
    /signer|rewritten/,
    expect.toBeOneOf([1, 10]),
  ],
  'a chain signed again with the stolen key': [
    (rows, store) => signedAgain(rows, store.key),
    'rewritten',
    10,
  ],
  'an event added without the key': [appended, 'unsigned', 11],
  'a removed checkpoint': [() => 'delete from audit_checkpoints', 'unsigned', 1],
  'an edited checkpoint': [() => 'update audit_checkpoints set "from" = 2', 'rewritten', 1],
}

function appender(place, name, events) {
  const script = join(import.meta.dirname, 'fixtures/append.ts')
  const child = spawn(process.execPath, [script, JSON.stringify({ place, name, events })], {
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  onTestFinished(() => void child.kill())
  return child
}

onBothDatabases((newPlace, kind) => {
  async function logOfTen() {
    const place = await newPlace()
    const store = await openTestStore(place)
    await recordAll(store, steps(10))
    return {
      place,
      store,
      rows: await store.db.selectFrom('audit_events').selectAll().orderBy('seq').execute(),
    }
  }

  test.each(Object.entries(damages))(
    'names %s, also after more is written',
    async (_name, [damage, how, seq]) => {
      const { place, store, rows } = await logOfTen()
      await tamper(place, damage(rows, store))
      const named = { intact: false, problem: { kind: expect.stringMatching(how), seq } }
      expect(await verified(store)).toMatchObject(named)
      for (const amount of [1, 12]) await recordAll(store, steps(amount))
      expect(await verified(store)).toMatchObject(named)
    },
  )

  test('every column is covered by the hash', async () => {
    const { place, store, rows } = await logOfTen()
    for (const column of columns) {
      await tamper(place, replace([{ ...rows[3], [column]: 'x' }]))
      expect((await verified(store)).problem, column).toMatchObject({ kind: 'edited', seq: 4 })
    }
    await tamper(place, replace([rows[3]]))
    expect(await verified(store)).toMatchObject({
      intact: true,
      events: 10,
      signers: [store.key.fingerprint],
    })
  })

  test('a cut is called a cut, shows in the quick check, and heals when the events are put back', async () => {
    const { place, store, rows } = await logOfTen()
    expect(await endIsSound(store, await takeSnapshot(store))).toBe(true)
    await tamper(place, 'delete from audit_events where seq > 7')
    expect((await verified(store)).summary).toBe('Events 8 to 10 were cut from the end.')
    expect(await endIsSound(store, await takeSnapshot(store))).toBe(false)
    await recordAll(store, steps(1))
    await tamper(place, replace(rows.slice(7)))
    expect(await verified(store)).toMatchObject({ intact: true, events: 11 })
  })

  test('a long log is checked across its pages and checkpoints', async () => {
    const place = await newPlace()
    const store = await openTestStore(place)
    await recordAll(store, steps(2000))
    expect(await verified(store)).toMatchObject({ intact: true, events: 2000 })
    await tamper(place, 'delete from audit_events where seq = 1500')
    expect((await verified(store)).problem).toMatchObject({ kind: 'removed', seq: 1500 })
    await tamper(place, 'delete from audit_checkpoints where seq = 500')
    expect((await verified(store)).problem).toMatchObject({ kind: 'unsigned', seq: 1 })
  })

  test('a head that is behind the log, as after a kill, is no damage and never replaces a later one', async () => {
    const { place, store } = await logOfTen()
    const [early] = await store.knownHeads.list()
    const [audit, saved] = [join(place.home, 'audit'), tempFolder()]
    cpSync(audit, saved, { recursive: true })
    await recordAll(store, steps(3))
    await store.knownHeads.advance(early)
    expect((await store.knownHeads.list()).map(({ seq }) => seq)).toContain(13)
    rmSync(audit, { recursive: true })
    cpSync(saved, audit, { recursive: true })
    expect(await verified(store)).toMatchObject({ intact: true, events: 13 })
  })

  test('processes that create the store and append at once, one of them killed, write one chain', async () => {
    const place = await newPlace()
    const places = [1, 2, 3].map(() => (kind === 'postgres' ? { ...place, home: tempFolder() } : place))
    const writers = places.map((own, index) => once(appender(own, `p${index}`, 30), 'exit'))
    const killed = appender(place, 'killed', 100_000)
    await once(killed.stdout, 'data')
    const store = await openTestStore(place)
    for (let round = 0; round < 10; round++) expect((await verified(store)).problem).toBeNull()
    killed.kill('SIGKILL')
    await once(killed, 'exit')
    expect((await Promise.all(writers)).map(([code]) => code)).toEqual([0, 0, 0])

    const rows = await store.db.selectFrom('audit_events').selectAll().orderBy('seq').execute()
    expect(rows.filter(({ actor }) => actor !== 'killed')).toHaveLength(90)
    expect(rows.map(({ data }) => JSON.parse(data).seen)).toEqual(rows.map((_, index) => index))
    const { intact, signers } = await verified(store)
    expect([intact, signers.length]).toEqual([true, kind === 'postgres' ? 4 : 1])
  })

  test.runIf(kind === 'postgres')(
    'servers with a shared key accept no other, and a pin names several',
    async () => {
      const { place, store } = await logOfTen()
      const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' })
      vi.stubEnv('COUNTERSIGN_SIGNING_KEY', pem)
      onTestFinished(() => void vi.unstubAllEnvs())
      const [one, two] = [
        await openTestStore({ ...place, home: tempFolder() }),
        await openTestStore({ ...place, home: tempFolder() }),
      ]
      await recordAll(one, steps(1))
      await recordAll(two, steps(1))
      expect((await verified(two)).problem).toMatchObject({ kind: 'signer', seq: 1 })
      expect(await verified(two, [store.key.fingerprint, one.key.fingerprint])).toMatchObject({
        intact: true,
        events: 12,
      })
    },
  )
})
