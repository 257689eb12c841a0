import { expect } from 'vitest'
import { gateOver } from '../support/gate.ts'
import { onBothDatabases, openTestStore } from '../support/stores.ts'

async function openGate(options, settings) {
  const store = await openTestStore(options)
  async function events(action?: string) {
    const rows = await store.db.selectFrom('audit_events').selectAll().orderBy('seq').execute()
    return rows
      .filter((row) => !action || row.action === action)
      .map((row) => ({ ...row, data: JSON.parse(row.data) }))
  }
  return { ...(await gateOver(store, options.home, settings)), options, events }
}

/** Declares the tests once for each database, given a way to open the gate on an empty store. */
export const onEachStore = (declare) =>
  onBothDatabases((newPlace) => declare(async (settings = {}) => openGate(await newPlace(), settings)))

export const refused = (attempt: Promise<unknown>, code: string, message: string) =>
  expect(attempt).rejects.toMatchObject({ name: 'Refusal', code, message: expect.stringContaining(message) })
