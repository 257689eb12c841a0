import { delimiter, join, posix } from 'node:path'
import { exists } from '../../platform/files.ts'
import type { RunnerAdapter, Selection } from '../adapter.ts'
import { runnerFile } from '../files.ts'
import { folderAfter, program } from '../shell.ts'
import { captures } from '../text.ts'
import { goCoverage } from './coverage.ts'
import { goLinters } from './linters.ts'
import { moduleCaches } from './module-caches.ts'
import { findModules, moduleOf, packageOf } from './modules.ts'
import { type GoModule, goReader } from './reader.ts'

const isTest = (file: string) => file.endsWith('_test.go')

/** Puts the wanted packages of the module that a call runs in, in the place of `./...`. */
function narrow(command: string, { wanted }: Selection, modules: GoModule[]): string {
  return command.replace(
    /(?<=\bgo test (?:[^&|;()]* )?)\.\/\.\.\.(?= *(?:$|[&|;)]| -))/g,
    (all, offset: number) => {
      const folder = folderAfter(command.slice(0, offset))
      const own = wanted.filter((file) => isTest(file) && moduleOf(file, modules)?.folder === folder)
      const packages = new Set(own.map((file) => `./${posix.relative(folder, posix.dirname(file))}`))
      const plain = packages.size > 0 && [...packages].every((name) => /^[\w./-]+$/.test(name))
      return plain ? [...packages].join(' ') : all
    },
  )
}

/** A subtest may count on those before it, so the least that runs is a whole function. */
function runPattern(selection: Selection | null): string {
  const names = selection?.cases
    ?.map(({ name }) => name.split('/')[0] ?? '')
    .filter((name) => /^[\p{L}\d_]+$/u.test(name))
  return names?.length ? `^(${[...new Set(names)].join('|')})$` : ''
}

export const go: RunnerAdapter = {
  id: 'go',
  calledBy: program('go test'),
  sources: /\.go$/,
  manifests: ['go.mod'],
  isolatesFiles: true,
  modulesRunApart: true,
  selects: 'cases',
  detect: async (folder) =>
    (await exists(join(folder, 'go.mod'))) ? { test: 'go test ./...', lint: 'go vet ./...' } : null,
  linters: goLinters,
  install: async (folder) => ((await exists(join(folder, 'go.mod'))) ? 'go mod download' : null),
  dependencies: {
    files: /(^|\/)go\.(mod|sum|work)$/,
    registry: {
      variables: /^GO(PROXY|NOPROXY|PRIVATE|SUMDB|NOSUMDB|INSECURE)$/,
      settings: ['.netrc', '.gitconfig'],
      async downloads() {
        const { GOMODCACHE, GOPATH } = process.env
        const packages = join(GOPATH?.split(delimiter)[0] || 'go', 'pkg')
        return [GOMODCACHE || join(packages, 'mod'), join(packages, 'sumdb')]
      },
    },
  },

  sourceFiles: ['**/{spec,specs}/**/*.go'],
  /** Go builds and runs whole packages. */
  reportedAs: (file) => posix.dirname(file),
  async linker(project) {
    const modules = await findModules(project)
    return (file) => {
      const own = [`package:${packageOf(file, modules)}`]
      return { names: own, uses: own }
    }
  },

  toolchain: {
    variables: ['GOFLAGS', 'GOTOOLCHAIN', 'CGO_ENABLED', 'GOPATH'],
    folderVariables: ['GOROOT', 'GOMODCACHE'],
    home: ['.config/go/env', 'sdk'],
  },
  prepare: async ({ cacheFolder, offline, env }) => ({
    shown: await moduleCaches(env),
    env: () => ({
      GOCACHE: join(cacheFolder, 'go'),
      STATICCHECK_CACHE: join(cacheFolder, 'staticcheck'),
      ...(offline && { GOPROXY: 'off' }),
    }),
  }),

  async instrument({ launch, selection, list }) {
    const modules = await findModules({ root: launch.cwd, files: await list() })
    const reader = goReader(modules)
    const pattern = runPattern(selection)
    // The shim adds these too, but Windows runs no shim.
    const flags = `-json -count=1${selection?.bail ? ' -failfast=true' : ''}${pattern && ` "-run=${pattern}"`}`
    return {
      command: (command) =>
        (selection ? narrow(command, selection, modules) : command)
          .replace(/(?<=\bgo test [^&|;]*)-failfast\b\S*/g, '')
          .replace(/\bgo test\b/g, () => `go test ${flags}`),
      env: { COUNTERSIGN_GO_RUN: pattern },
      path: [runnerFile('go/bin')],
      line: reader.line,
      replacesLines: true,
      read: async () => [reader.finish() ?? []].flat(),
    }
  },

  coverage: goCoverage,

  finishedIn: (line) => Number(/"Action":"(pass|fail|skip)".*"Test":/.test(line)),

  missing: async ({ output }) =>
    captures(
      output,
      /^go: downloading (\S+)(?=[^]{0,4000}?(?:GOPROXY=off|read-only file system|operation not permitted))/gm,
      /^go: (\S+)@\S+: module lookup disabled by GOPROXY=off/gm,
    ),
}
