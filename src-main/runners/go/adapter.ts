import { join, posix } from 'node:path'
import { exists, readText } from '../../platform/files.ts'
import type { ProjectFiles, RunnerAdapter, Selection } from '../adapter.ts'
import { runnerFile } from '../files.ts'
import { program } from '../shell.ts'
import { captures } from '../text.ts'
import { type GoModule, goReader } from './reader.ts'

const isTest = (file: string) => file.endsWith('_test.go')

/** The innermost come first. */
async function findModules({ root, files }: ProjectFiles): Promise<GoModule[]> {
  const manifests = files.filter((file) => posix.basename(file) === 'go.mod')
  const modules = manifests.map(async (file) => ({
    folder: posix.dirname(file),
    name: /^module\s+"?([^\s"]+)/m.exec((await readText(join(root, file))) ?? '')?.[1] ?? '',
  }))
  return (await Promise.all(modules)).sort(
    (a, b) => b.folder.length - a.folder.length || Number(a.folder === '.') - Number(b.folder === '.'),
  )
}

function narrow(command: string, selection: Selection | null): string {
  const folders = new Set(selection?.wanted.filter(isTest).map((file) => `./${posix.dirname(file)}`))
  const plain = folders.size > 0 && [...folders].every((folder) => /^[\w./-]+$/.test(folder))
  return plain && /^go test [^&|;]*\.\/\.\.\.$/.test(command)
    ? command.replace('./...', [...folders].join(' '))
    : command
}

export const go: RunnerAdapter = {
  id: 'go',
  calledBy: program('go test'),
  sources: /\.go$/,
  manifests: ['go.mod'],
  selects: 'files',
  isolatesFiles: true,
  detect: async (folder) =>
    (await exists(join(folder, 'go.mod'))) ? { test: 'go test ./...', lint: 'go vet ./...' } : null,
  install: async (folder) => ((await exists(join(folder, 'go.mod'))) ? 'go mod download' : null),

  /** Go builds and runs whole packages. */
  reportedAs: posix.dirname,
  async linker(project) {
    const modules = await findModules(project)
    return (file) => {
      const module = modules.find(({ folder }) => folder === '.' || file.startsWith(`${folder}/`))
      const inside = posix.relative(module?.folder ?? '.', posix.dirname(file))
      const own = [`package:${posix.join(module?.name ?? '', inside)}`]
      return { names: own, uses: own }
    }
  },

  toolchain: {
    variables: ['GOFLAGS', 'GOTOOLCHAIN', 'CGO_ENABLED'],
    folderVariables: ['GOROOT', 'GOPATH', 'GOMODCACHE'],
    home: ['.config/go/env'],
  },
  prepare: async ({ cacheFolder, offline }) => ({
    env: () => ({ GOCACHE: join(cacheFolder, 'go'), ...(offline && { GOPROXY: 'off' }) }),
  }),

  async instrument({ launch, selection, list }) {
    const reader = goReader(await findModules({ root: launch.cwd, files: await list() }))
    return {
      command: (command) => narrow(command, selection).replace(/\bgo test\b/g, 'go test -json -count=1'),
      path: [runnerFile('go/bin')],
      line: reader.line,
      replacesLines: true,
      read: async () => [reader.finish() ?? []].flat(),
    }
  },

  missing: async ({ output }) =>
    captures(
      output,
      /^go: downloading (\S+)(?=[^]{0,4000}?(?:GOPROXY=off|read-only file system|operation not permitted))/gm,
      /^go: (\S+)@\S+: module lookup disabled by GOPROXY=off/gm,
    ),
}
