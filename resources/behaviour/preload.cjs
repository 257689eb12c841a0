// Loaded into every Node process while behaviour is recorded or replayed. Probes in the project's files call it.
// It is a function on `process`, since that is what reaches a test runner's own contexts unchanged.
'use strict'
const { readFileSync } = require('node:fs')
const { join } = require('node:path')

const folder = process.env.COUNTERSIGN_BEHAVIOUR
if (folder) {
  const job = JSON.parse(readFileSync(join(folder, 'job.json'), 'utf8'))
  const probes = require(job.mode === 'record' ? './record.cjs' : './replay.cjs')(folder, job)
  // A build may have left the probes of another run behind.
  process.countersignBehaviour = (token) => (token === job.token ? probes : undefined)
}
