import { join } from 'node:path'
import { readText } from '../../platform/files.ts'
import type { Linter, LinterSearch } from '../adapter.ts'
import { isOnPath } from '../files.ts'
import { anyExists, callsOf } from '../linters/usage.ts'

/** Of the project's own call, the flags that choose what is checked and how strictly. */
function flagsOf(words: string[]): string[] {
  const [before = '', after = ''] = ` ${words.join(' ')} `.split(' -- ')
  const targets = before.match(/(?<= )--(all-targets|tests|lib|bins|examples)(?= |$)/g) ?? []
  const levels = after.match(/(?<=^| )(-[ADWF] ?|--(allow|deny|warn|forbid)[ =])[\w:-]+/g) ?? []
  return [...targets, ...(levels.length > 0 ? ['--', ...levels] : [])]
}

export async function cargoLinters({ folder, usage, called }: LinterSearch): Promise<Linter[]> {
  const [manifest, ...roots] = await Promise.all(
    ['Cargo.toml', 'src/lib.rs', 'src/main.rs'].map((file) => readText(join(folder, file))),
  )
  if (!manifest || called.includes('clippy')) return []
  const isUsed =
    /\bclippy\b/.test(usage) ||
    /^\[(workspace\.)?lints\.clippy\]/m.test(manifest) ||
    roots.some((text) => /^#!\[(warn|deny|forbid)\([^)]*clippy::/m.test(text ?? '')) ||
    (await anyExists(folder, ['clippy.toml', '.clippy.toml']))
  if (!isUsed || !(await isOnPath('cargo-clippy'))) return []
  const [call = []] = callsOf(String.raw`cargo (?:\+\S+ )?clippy`, usage)
  const everyCrate = /^\[workspace\]/m.test(manifest) ? ['--workspace'] : []
  return [{ kind: 'lint', command: ['cargo clippy', ...everyCrate, ...flagsOf(call)].join(' ') }]
}
