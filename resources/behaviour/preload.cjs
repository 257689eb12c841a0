// Loaded into every Node process while behaviour is recorded or replayed. Probes in the project's files call it.
// It is a function on `process`, since that is what reaches a test runner's own contexts unchanged.
'use strict'
const { readFileSync } = require('node:fs')
const path = require('node:path')

const folder = process.env.COUNTERSIGN_BEHAVIOUR
if (folder) {
  // A script may have replaced the options, which the runner's workers need too.
  const { NODE_OPTIONS: options = '', COUNTERSIGN_BEHAVIOUR_PRELOAD: own } = process.env
  if (!options.includes(own)) process.env.NODE_OPTIONS = `${options} ${own}`
  const job = JSON.parse(readFileSync(path.join(folder, 'job.json'), 'utf8'))
  const probes = require(job.mode === 'record' ? './record.cjs' : './replay.cjs')(folder, job)
  // A build may have left the probes of another run behind.
  process.countersignBehaviour = (token) => (token === job.token ? probes : undefined)
}
