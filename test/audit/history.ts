import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { decodeRevision, digestOf } from '../../src-main/core/revision.ts'
import { ensureActors } from '../../src-main/gate/identity.ts'
import { openService } from '../../src-main/host/service.ts'
import { tempFolder } from '../support/folders.ts'
import { edit, evidenceOf, gateOver, needsOne, submission } from '../support/gate.ts'
import { openTestStore } from '../support/stores.ts'
import { newDatabase } from '../support/team-gate.ts'

export const onPostgres = process.env.TEST_GATE === 'postgres'
export const PASSWORD = 'Quince-Harbour-9152'
export const HOSTILE = '</td><script>alert(1)</script><img src=x onerror=alert(2)>'

/** The service over an empty store, and beside it the gate alone, to make history without a project. */
export async function openAudited() {
  const home = tempFolder()
  const folder = tempFolder()
  const place = { home, databaseUrl: onPostgres ? await newDatabase() : undefined }
  const service = await openService(place)
  onTestFinished(() => service.close())
  const gate = await gateOver(await openTestStore(place), home)
  async function call(name, input = {}, actor = 'admin') {
    const output = await service.call(name, input, {
      actor: await service.signIn({ actor }),
      door: 'cli',
    })
    // A team's store is left with no actors.
    if (name === 'store.reset' && onPostgres) await ensureActors(gate.store, false)
    return output
  }
  const exported = async (format, filter = {}) =>
    (await call('audit.export', { format, filter, out: join(folder, `audit.${format}`) }, 'viewer')).out
  return { home, place, gate, call, exported }
}

/** One of each exception but a reset, among three changes. */
export async function makeHistory(gate) {
  const fix = submission({
    title: 'Größe: ødelagt проверка 金',
    edits: [
      edit('notes.txt', 'Ask an admin.\n', `Type ${PASSWORD} there.\n`),
      edit(
        'src/db.js',
        'const password = process.env.DB\nopen(password)\n',
        `const password = '${PASSWORD}'\nopen(password)\n`,
      ),
    ],
  })
  const evidence = evidenceOf(digestOf(decodeRevision(fix.revision)), 'proven', {
    sandbox: 'none',
    sandboxOff: true,
  })
  const unsandboxed = await gate.call('developer', 'gate.submit', { ...fix, evidence })
  await gate.apply(unsandboxed)

  const untested = await gate.propose({
    ...needsOne,
    proof: null,
    title: HOSTILE,
    commands: [`deploy --password=${PASSWORD}`],
  })
  for (const who of ['developer', 'lead'].slice(0, untested.decision.approvalsNeeded))
    await gate.approve(who, untested)
  await gate.apply(untested)

  const pending = await gate.propose({
    project: { id: 'blog', name: 'Blog' },
    title: 'Only in the blog',
    edits: [edit('.github/workflows/a.yml', `${HOSTILE}\u202E\n`)],
  })
  await gate.setPolicy({ maxFiles: 50 })
  await gate.call('lead', 'incident.set', { enabled: true, reason: 'A key leaked' })
  await gate.call('lead', 'incident.set', { enabled: false })
  await gate.call('admin', 'token.create', { for: 'agent' })
  return { unsandboxed, untested, pending }
}
