import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { sql } from 'kysely'
import { expect, test } from 'vitest'
import { openStore } from '../../src-main/store/store.ts'
import { tempFolder } from '../support/folders.ts'
import { freePort, runSql } from '../support/postgres.ts'
import { onBothDatabases, openTestStore, recordAll, steps, tamper, writerNamed } from '../support/stores.ts'
import { verified } from './verified.ts'

const ann = writerNamed('ann')
const blob = { hash: 'h', bytes: Buffer.from([0, 255]) }
const blobsIn = (store) => store.db.selectFrom('blobs').selectAll().execute()

onBothDatabases((newPlace, kind) => {
  test('a row and its event are committed together or not at all', async () => {
    const store = await openTestStore(await newPlace())
    const write = (fail) =>
      store.write(ann, async ({ db, record }) => {
        await db.insertInto('blobs').values(blob).execute()
        await record({ action: 'tool.called', summary: 'Stored' })
        if (fail) throw new Error('no')
      })
    await expect(write(true)).rejects.toThrow('no')
    expect([await blobsIn(store), await store.headSeq()]).toEqual([[], 0])
    await write(false)
    expect([(await blobsIn(store)).map(({ bytes }) => [...bytes]), await store.headSeq()]).toEqual([
      [[0, 255]],
      1,
    ])
  })

  test('a read during a write neither waits nor sees it, even with a second writer waiting for the lock', async () => {
    const place = await newPlace()
    const [store, other] = [await openTestStore(place), await openTestStore(place)]
    let waiting: Promise<void> | undefined
    await store.write(ann, async ({ db }) => {
      await db.insertInto('blobs').values(blob).execute()
      waiting = recordAll(other, steps(1))
      expect([await blobsIn(store), await blobsIn(other), await other.headSeq()]).toEqual([[], [], 0])
    })
    await waiting
    expect(await blobsIn(other)).toHaveLength(1)
  })

  test('nothing is written outside a transaction, and no event is changed inside one', async () => {
    const store = await openTestStore(await newPlace())
    await recordAll(store, steps(2))
    await expect(store.db.insertInto('blobs').values(blob).execute()).rejects.toThrow(/read-?only/)
    const wholesale =
      kind === 'sqlite'
        ? 'insert or replace into audit_events select * from audit_events'
        : 'truncate audit_events'
    for (const statement of ["update audit_events set actor = 'x'", 'delete from audit_events', wholesale])
      await expect(store.write(ann, ({ db }) => sql.raw(statement).execute(db))).rejects.toThrow(
        'append-only',
      )
  })

  test('text that a database cannot hold is repaired before it is hashed', async () => {
    const store = await openTestStore(await newPlace())
    const odd = 'a\0b\ud800c\\ud800 😀\r\n\u2028"'
    await recordAll(store, [
      { summary: odd, runId: odd, data: { [odd]: [odd, Number.NaN, 1e21], none: undefined } },
    ])
    expect(await verified(store)).toMatchObject({ intact: true, events: 1 })
  })

  test('a store from a newer version is refused and left as it is', async () => {
    const place = await newPlace()
    const store = await openTestStore(place)
    await tamper(place, 'update store_version set version = 999')
    await expect(openStore(place)).rejects.toThrow(/newer Countersign.*Update/)
    expect(await store.db.selectFrom('store_version').selectAll().execute()).toEqual([{ version: 999 }])
  })

  test('a reset archives everything, and a store that was open elsewhere goes on in the new chain', async () => {
    const place = await newPlace()
    const [store, other] = [
      await openTestStore(place),
      await openTestStore({ ...place, ...(kind === 'postgres' && { home: tempFolder() }) }),
    ]
    await recordAll(other, steps(5))
    await store.write(ann, ({ db }) => db.insertInto('blobs').values(blob).execute())
    await tamper(place, 'create table not_ours (id integer)')
    const before = await verified(store)

    const { archive, head } = await store.reset(ann)
    expect(await verified(other)).toMatchObject({ intact: true, events: 1 })
    await recordAll(other, steps(1))

    expect(head).toEqual({ seq: 5, hash: before.head })
    const [first] = await other.db.selectFrom('audit_events').selectAll().orderBy('seq').execute()
    expect([first.action, JSON.parse(first.data)]).toMatchObject(['store.reset', { archive, head }])
    expect([await blobsIn(other), await other.db.selectFrom('not_ours').selectAll().execute()]).toEqual([
      [],
      [],
    ])
    expect(await verified(store)).toMatchObject({ intact: true, events: 2 })

    const archived = await openTestStore(
      kind === 'sqlite'
        ? { home: join(archive, '..') }
        : {
            home: tempFolder(),
            databaseUrl: `${place.databaseUrl}?options=-csearch_path%3D${archive.split(' ').at(-1)}`,
          },
    )
    expect(await blobsIn(archived)).toHaveLength(1)
    expect(await verified(archived, [other.key.fingerprint])).toMatchObject({
      intact: true,
      head: before.head,
    })

    await other.reset(ann)
    expect(await verified(store)).toMatchObject({ intact: true, events: 1 })
  })

  test.runIf(kind === 'postgres')('it recovers when the server drops its connections', async () => {
    const place = await newPlace()
    const store = await openTestStore(place)
    await recordAll(store, steps(1))
    await runSql(
      place.databaseUrl,
      'select pg_terminate_backend(pid, 60000) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()',
    )
    await recordAll(store, steps(1))
    expect(await verified(store)).toMatchObject({ intact: true, events: 2 })
  })
})

test.each([
  ['is no database', () => Buffer.from('Dear diary. '.repeat(100))],
  ['was cut short', (bytes) => bytes.subarray(0, 5000)],
])('a file that %s is refused and left as it is', async (_name, damage) => {
  const home = tempFolder()
  const file = join(home, 'store.db')
  await (await openStore({ home })).close()
  const damaged = damage(readFileSync(file))
  writeFileSync(file, damaged)
  await expect(openStore({ home })).rejects.toMatchObject({
    name: 'Refusal',
    message: expect.stringMatching(/is damaged.*backup/),
  })
  expect(readFileSync(file).equals(damaged)).toBe(true)
})

test('an unreachable PostgreSQL is named without its password', async () => {
  const address = `127.0.0.1:${await freePort()}/gate`
  const error = await openStore({
    home: tempFolder(),
    databaseUrl: `postgres://ann:hunter2@${address}`,
  }).catch((e) => e)
  expect(error.message).toContain(`Cannot connect to postgres://${address}`)
  expect(error.message).not.toContain('hunter2')
  await expect(openStore({ home: tempFolder(), databaseUrl: 'localhost' })).rejects.toThrow('must look like')
})

test('a home that cannot be a folder is refused', async () => {
  await expect(openStore({ home: join(tempFolder({ taken: '' }), 'taken') })).rejects.toThrow(
    /COUNTERSIGN_HOME/,
  )
})

test('the key is private, lasts, and is never replaced when it is damaged', async () => {
  const home = tempFolder()
  const file = join(home, 'audit', 'signing-key.pem')
  const [first, second] = await Promise.all([openTestStore({ home }), openTestStore({ home })])
  expect(first.key.fingerprint).toBe(second.key.fingerprint)
  if (process.platform !== 'win32')
    expect([file, join(home, 'store.db')].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0])
  writeFileSync(file, 'oops')
  await expect(openStore({ home })).rejects.toThrow('not an Ed25519 private key')
  expect(readFileSync(file, 'utf8')).toBe('oops')
})

test('closing waits for queued writes, and later calls are refused', async () => {
  const home = tempFolder()
  const store = await openStore({ home })
  const writes = [recordAll(store, steps(1)), recordAll(store, steps(1))]
  await store.close()
  await Promise.all(writes)
  await expect(store.headSeq()).rejects.toThrow('closed')
  expect(await (await openTestStore({ home })).headSeq()).toBe(2)
})
