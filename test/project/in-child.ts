import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { encodeRevision } from '../../src-main/core/revision.ts'

const script = join(import.meta.dirname, 'apply-child.ts')
const compileCache = join(import.meta.dirname, '../../node_modules/.cache/apply-child')

/** Applies `edits`, or recovers when there are none. `wrapper` is a command that ends by running its arguments. */
export function inChild({ edits = null, wrapper = [], ...job }) {
  const [program, ...args] = [...wrapper, process.execPath, script]
  const input = JSON.stringify({ id: 'id', revision: edits && encodeRevision({ edits }), ...job })
  const env = { PATH: process.env.PATH, NODE_COMPILE_CACHE: compileCache }
  const { signal, stdout, stderr } = spawnSync(program, args, { input, env, encoding: 'utf8' })
  if (signal === 'SIGKILL') return { killed: true }
  if (stdout === '') throw new Error(stderr)
  return { killed: false, stderr, ...JSON.parse(stdout) }
}
