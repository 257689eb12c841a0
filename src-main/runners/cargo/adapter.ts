import { join } from 'node:path'
import { exists, readText } from '../../platform/files.ts'
import type { RunnerAdapter } from '../adapter.ts'
import { program } from '../shell.ts'
import { captures, sections } from '../text.ts'
import { cargoReader, findCrates } from './reader.ts'

/** Cargo stops at the first test program that fails, and when quiet it names no test. */
const reportingAll = (command: string): string =>
  command.replace(/\bcargo(?: \+\S+)? test\b([^&|;]*)/g, (whole, flags: string) => {
    const kept = flags.replace(/ (-q|--quiet|--no-fail-fast|--nocapture|--no-capture)(?= |$)/g, '')
    return `${whole.slice(0, whole.length - flags.length)} --no-fail-fast${kept}`
  })

export const cargo: RunnerAdapter = {
  id: 'cargo',
  calledBy: program('cargo(?: \\+\\S+)? test'),
  sources: /\.rs$/,
  manifests: ['Cargo.toml'],
  selects: 'nothing',

  async detect(folder) {
    const manifest = await readText(join(folder, 'Cargo.toml'))
    if (manifest === null) return null
    return { test: /^\[workspace\]/m.test(manifest) ? 'cargo test --workspace' : 'cargo test' }
  },
  install: async (folder) => ((await exists(join(folder, 'Cargo.toml'))) ? 'cargo fetch' : null),
  dependencies: {
    files: /(^|\/)Cargo\.(toml|lock)$/,
    registry: {
      variables: /^CARGO_(REGISTRIES|HTTP|NET)_/,
      settings: ['.cargo/credentials.toml', '.gitconfig'],
      downloads: async () =>
        ['registry', 'git'].map((name) => join(process.env.CARGO_HOME || '.cargo', name)),
    },
  },

  sourceFiles: ['**/{spec,specs}/**/*.rs'],
  isInSource: () => true,
  configFiles: ['**/.cargo/config{,.toml}'],
  testParts: {
    '**/Cargo.toml': sections(/^\[(\[test\]|profile\.test)|^(autotests|test|doctest|harness)\s*=/m),
    // Rust keeps unit tests in the source file, by convention at its end.
    '**/*.rs': (text) => /^\s*#\[(cfg\(test\)|test)\][^]*/m.exec(text)?.[0].trim() ?? '',
  },

  // The rest of ~/.cargo holds credentials.
  toolchain: {
    variables: ['CARGO_HOME', 'RUSTUP_TOOLCHAIN'],
    folderVariables: ['RUSTUP_HOME'],
    home: ['.rustup', '.cargo/bin', '.cargo/registry', '.cargo/git', '.cargo/config.toml'],
  },
  prepare: async ({ offline }) => ({
    env: () => ({ CARGO_TERM_PROGRESS_WHEN: 'never', ...(offline && { CARGO_NET_OFFLINE: 'true' }) }),
  }),

  async instrument({ launch }) {
    const reader = cargoReader(await findCrates(launch.cwd))
    return {
      command: reportingAll,
      line: (text) => reader.line(text),
      read: async () => [reader.finish() ?? []].flat(),
    }
  },

  missing: async ({ output }) =>
    captures(output, /^error: (?:no matching package named|failed to download) `([\w-]+)/gm),
}
