// Runs inside the sandbox when a check has opened ports, a set-up or a tear-down, so that all three
// share the check's loopback and processes.
'use strict'
const { spawn } = require('node:child_process')
const events = require('node:events')
const { readFileSync, writeFileSync } = require('node:fs')
const { connect, createServer } = require('node:net')

const { command, setUp, tearDown, bridges, stageFile, env } = JSON.parse(
  readFileSync(process.argv[2], 'utf8'),
)
delete process.env.ELECTRON_RUN_AS_NODE

async function run(line, more = {}) {
  const child = spawn(line, { shell: true, stdio: 'inherit', env: { ...process.env, ...more } })
  const [code] = await events.once(child, 'exit')
  return code ?? 1
}

function listen({ port, socket }, host) {
  const server = createServer({ allowHalfOpen: true }, (inside) => {
    const outside = connect({ path: socket, allowHalfOpen: true })
    inside.on('error', () => outside.destroy()).pipe(outside)
    outside.on('error', () => inside.destroy()).pipe(inside)
  })
  return events.once(server.listen(port, host), 'listening')
}

async function main() {
  for (const bridge of bridges) {
    await listen(bridge, '127.0.0.1')
    await listen(bridge, '::1').catch(() => 'This computer has no IPv6.')
  }
  let code = setUp ? await run(setUp) : 0
  if (code === 0) {
    writeFileSync(stageFile, 'set-up\n', { flag: 'a' })
    code = await run(command, env)
  }
  if (tearDown) await run(tearDown)
  writeFileSync(stageFile, 'torn-down\n', { flag: 'a' })
  process.exit(code)
}

void main()
