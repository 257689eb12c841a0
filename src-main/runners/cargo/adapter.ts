import { homedir } from 'node:os'
import { join } from 'node:path'
import { exists, readText } from '../../platform/files.ts'
import type { RunnerAdapter } from '../adapter.ts'
import { program } from '../shell.ts'
import { captures, sections } from '../text.ts'
import { readToml } from '../toml.ts'
import { reportingAll } from './command.ts'
import { rustCoverage } from './coverage.ts'
import { findCrates } from './crates.ts'
import { cargoLinters } from './linters.ts'
import { cargoReader } from './reader.ts'

export const cargo: RunnerAdapter = {
  id: 'cargo',
  calledBy: program('cargo(?: \\+\\S+)? test'),
  sources: /\.rs$/,
  manifests: ['Cargo.toml'],
  selects: 'cases',
  buildFolders: [{ name: 'target', beside: /^Cargo\.toml$/, mark: 'CACHEDIR.TAG' }],

  async detect(folder) {
    const manifest = await readText(join(folder, 'Cargo.toml'))
    if (manifest === null) return null
    return { test: /^\[workspace\]/m.test(manifest) ? 'cargo test --workspace' : 'cargo test' }
  },
  linters: cargoLinters,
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

  toolchain: {
    variables: ['CARGO_HOME', 'RUSTUP_TOOLCHAIN'],
    folderVariables: ['RUSTUP_HOME'],
    home: ['.rustup'],
  },
  async prepare({ offline, sandbox, env }) {
    const home = env.CARGO_HOME ?? join(homedir(), '.cargo')
    const settings = await readToml(join(home, 'config.toml'))
    return {
      // The rest of it holds credentials.
      shown: ['bin', 'registry', 'git', 'config.toml'].map((name) => join(home, name)),
      env: () => ({
        CARGO_TERM_PROGRESS_WHEN: 'never',
        ...(offline && { CARGO_NET_OFFLINE: 'true' }),
        // Cargo goes by file times, so in a folder that it shares with the user it would reuse the wrong build.
        ...(settings.text('build', 'target-dir') && { CARGO_TARGET_DIR: 'target' }),
        // A compiler cache's server is out of a sandbox's reach.
        ...(sandbox !== 'none' && settings.text('build', 'rustc-wrapper') && { RUSTC_WRAPPER: '' }),
      }),
    }
  },

  async instrument({ launch, selection, folders, list }) {
    const reader = cargoReader(await findCrates({ root: launch.cwd, files: await list() }, folders))
    return {
      command: (command) => reportingAll(command, selection),
      line: (text) => reader.line(text),
      read: async () => [reader.finish() ?? []].flat(),
    }
  },

  coverage: rustCoverage,

  finishedIn: (line) => Number(/^test .* \.\.\. (ok|FAILED|ignored)/.test(line)),

  missing: async ({ output }) =>
    captures(output, /^error: (?:no matching package named|failed to download) `([\w-]+)/gm),
}
