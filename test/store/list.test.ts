import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { distinctValues, eventPages, findEvents } from '../../src-main/store/audit/list.ts'
import { insertActor } from '../../src-main/store/gate/actors.ts'
import { onBothDatabases, openTestStore, recordAll } from '../support/stores.ts'

const actions = ['tool.called', 'change.decided', 'change.status', 'incident.on']
const views = {
  compact: ['change.decided', 'incident.on'],
  processing: ['change.decided', 'change.status'],
  full: actions,
}
const dayAt = (day: number) => new Date(Date.UTC(2026, 0, day)).toISOString()

onBothDatabases((newPlace) => {
  test('any filter finds what reading every event would, even though the clock was set back', async () => {
    const store = await openTestStore(await newPlace())
    vi.useFakeTimers({ toFake: ['Date'] })
    onTestFinished(() => void vi.useRealTimers())
    for (const [batch, day] of [1, 2, 9, 3, 4, 5, 2, 6].entries()) {
      vi.setSystemTime(dayAt(day))
      const events = Array.from({ length: 300 }, (_, i) => ({
        action: actions[i % 4],
        summary: ['Read basket.js', 'Wrote basket.css', 'Searched'][i % 3],
        projectId: `p${i % 5}`,
        changeId: i % 7 ? null : `c${batch % 3}`,
      }))
      await recordAll(store, events, batch % 2 ? 'ann' : 'bob')
    }
    const all = await store.db.selectFrom('audit_events').selectAll().orderBy('seq').execute()
    const day = fc.integer({ min: 1, max: 10 }).map(dayAt)
    const parts = {
      actor: fc.constantFrom('ann', 'bob'),
      action: fc.constantFrom(...actions),
      projectId: fc.constantFrom('p0', 'p1'),
      changeId: fc.constantFrom('c0', 'c2'),
      view: fc.constantFrom(...Object.keys(views)),
      search: fc.constantFrom('bask', 'wrote', 'css'),
      from: day,
      to: day,
    }
    const meets = {
      view: (row, view) => views[view].includes(row.action),
      search: (row, word) => row.summary.toLowerCase().includes(word),
      from: (row, from) => row.at >= from,
      to: (row, to) => row.at <= to,
    }
    const filters = fc.tuple(fc.record(parts), fc.subarray(Object.keys(parts), { maxLength: 3 }))
    const property = fc.asyncProperty(filters, async ([values, names]) => {
      const filter = Object.fromEntries(names.map((name) => [name, values[name]]))
      const kept = all.filter((row) =>
        names.every((name) => meets[name]?.(row, filter[name]) ?? row[name] === filter[name]),
      )
      const seqs = (rows) => rows.map(({ seq }) => seq)
      expect(seqs((await Array.fromAsync(eventPages(store, filter, all.length))).flat())).toEqual(seqs(kept))
      const page = await findEvents(store, filter, { order: 'desc', before: 2000, limit: 20 })
      expect(seqs(page)).toEqual(
        seqs(kept)
          .filter((seq) => seq < 2000)
          .toReversed()
          .slice(0, 20),
      )
    })
    await fc.assert(property, { seed: 5, numRuns: 60 })
    expect(await distinctValues(store.db, 'actor')).toEqual(['ann', 'bob'])
    expect(await distinctValues(store.db, 'projectId')).toEqual(['p0', 'p1', 'p2', 'p3', 'p4'])
  })

  test("a search finds a person's events by their name, and punctuation alone finds none", async () => {
    const store = await openTestStore(await newPlace())
    const actor = { id: 'u17', name: 'Zoë Marsh', role: 'admin', demo: false, owner: null }
    await store.write({ actor, door: 'cli' }, ({ db }) => insertActor(db, actor, null, dayAt(1)))
    await recordAll(store, [{ summary: 'Read a file' }, { summary: 'Wrote a file' }], 'u17')
    await recordAll(store, [{ summary: 'Wrote marsh.js' }, { summary: 'Wrote a note' }], 'bob')
    const found = async (search) =>
      (await findEvents(store, { search }, { order: 'asc', limit: 9 })).map(({ seq }) => seq)
    expect(await found('zoë marsh')).toEqual([1, 2])
    expect(await found('wrote mars')).toEqual([2, 3])
    expect(await found('***')).toEqual([])
  })

  test('a search takes words in any order, case or script, and no syntax', async () => {
    const store = await openTestStore(await newPlace())
    await recordAll(store, [
      { summary: 'Größe geändert', data: { files: ['src/checkout.js'] } },
      { summary: '修正金额计算', changeId: '3fa9c07712be' },
      { summary: 'NEAR or NOT' },
    ])
    const found = async (search) =>
      (await findEvents(store, { search }, { order: 'asc', limit: 9 })).map(({ seq }) => seq)
    const expected = {
      'GEÄND größe': [1],
      'src/check': [1],
      金额: [2],
      '3fa9': [2],
      '3fa9c07712be': [2],
      'NOT "or* (': [3],
      "größe near'": [],
      ann: [1, 2, 3],
    }
    for (const [search, seqs] of Object.entries(expected)) expect(await found(search), search).toEqual(seqs)
  })
})
