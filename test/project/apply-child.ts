// Runs one apply or recovery in a process of its own, and can kill that process at its Nth write to disk.
import fs from 'node:fs/promises'
import { syncBuiltinESMExports } from 'node:module'
import { text } from 'node:stream/consumers'
import { decodeRevision } from '../../src-main/core/revision.ts'
import { applyEdits } from '../../src-main/project/apply.ts'
import { recoverJournals } from '../../src-main/project/recover.ts'

const { home, root, id, revision, killAt } = JSON.parse(await text(process.stdin))
const steps = []

function killable(owner, name, lastAct = async () => {}) {
  const original = owner[name]
  owner[name] = async function (...args) {
    if (steps.push(`${name} ${typeof args[0] === 'string' ? args[0] : ''}`) === killAt) {
      await lastAct(original.bind(this), ...args)
      process.kill(process.pid, 'SIGKILL')
    }
    return original.apply(this, args)
  }
}

const handle = await fs.open(import.meta.filename)
for (const name of ['open', 'rename', 'unlink', 'rmdir', 'mkdir']) killable(fs, name)
killable(Object.getPrototypeOf(handle), 'chmod')
killable(Object.getPrototypeOf(handle), 'writeFile', (write, bytes) =>
  write(bytes.subarray(0, bytes.length / 2)),
)
await handle.close()
syncBuiltinESMExports()

// Without a listener, passing a file size limit ends the process.
process.on('SIGXFSZ', () => {})
const work = revision ? applyEdits(home, root, id, decodeRevision(revision).edits) : recoverJournals(home)
const refusal = await work.then(
  () => null,
  (error) => error.message,
)
console.log(JSON.stringify({ steps, refusal }))
