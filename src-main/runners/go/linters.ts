import { join } from 'node:path'
import { exists, readText } from '../../platform/files.ts'
import type { Linter, LinterSearch } from '../adapter.ts'
import { isOnPath } from '../files.ts'

/** `go vet` comes with Go, and is every module's lint check already. */
export async function goLinters({ folder, root, usage, called }: LinterSearch): Promise<Linter[]> {
  const module = await readText(join(folder, 'go.mod'))
  if (module === null || called.includes('staticcheck')) return []
  if (/^(tool)?\s+honnef\.co\/go\/tools\/cmd\/staticcheck\s*$/m.test(module))
    return [{ kind: 'lint', command: 'go tool staticcheck ./...' }]
  const isUsed =
    /\bstaticcheck\b/.test(usage) ||
    (await exists(join(folder, 'staticcheck.conf'))) ||
    (await exists(join(root, 'staticcheck.conf')))
  return isUsed && (await isOnPath('staticcheck')) ? [{ kind: 'lint', command: 'staticcheck ./...' }] : []
}
