import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { parseEnv } from 'node:util'
import { readText } from '../../platform/files.ts'
import type { Environment } from '../../sandbox/environment.ts'

/** Where Go keeps what it downloads. The rest of GOPATH holds the user's other projects. */
export async function moduleCaches(env: Environment): Promise<string[]> {
  const written = parseEnv((await readText(join(homedir(), '.config/go/env'))) ?? '')
  const { GOPATH, GOMODCACHE } = { ...written, ...env }
  const paths = GOPATH ? GOPATH.split(delimiter) : [join(homedir(), 'go')]
  return [...paths.map((path) => join(path, 'pkg')), ...(GOMODCACHE ? [GOMODCACHE] : [])]
}
