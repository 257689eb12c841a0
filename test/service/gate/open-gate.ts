import { expect } from 'vitest'
import { gateOver } from '../../support/gate.ts'
import { openTestStore } from '../../support/store.ts'

export async function openGate(settings = {}) {
  const { store, options } = await openTestStore()
  async function events(action?: string) {
    const rows = await store.db.selectFrom('audit_events').selectAll().orderBy('seq').execute()
    return rows
      .filter((row) => !action || row.action === action)
      .map((row) => ({ ...row, data: JSON.parse(row.data) }))
  }
  return { ...(await gateOver(store, options.home, settings)), options, events }
}

export const refused = (attempt: Promise<unknown>, code: string, message: string) =>
  expect(attempt).rejects.toMatchObject({ name: 'Refusal', code, message: expect.stringContaining(message) })
