import { execFileSync } from 'node:child_process'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { onTestFinished } from 'vitest'
import { openService } from '../../src-main/host/service.ts'
import { tempFolder, writeFiles } from './folders.ts'
import { type Script, startModelServer } from './model-server.ts'
import { teamGate } from './team-gate.ts'

/**
 * The real service on a new home, closed when the test ends. `call` acts as the demo admin.
 * With TEST_GATE=postgres it is connected to a team's server, whose people have the demo actors' ids.
 */
export async function openTestService(options = {}) {
  const home = options.home ?? tempFolder()
  const service = await openService({ ...options, home })
  let closing
  const close = () => (closing ??= service.close())
  onTestFinished(close)
  const signIn =
    process.env.TEST_GATE === 'postgres'
      ? await teamGate(service)
      : (actor: string) => service.signIn({ actor })
  const as =
    (id: string) =>
    async (name, input = {}) =>
      service.call(name, input, { actor: await signIn(id), door: 'cli' })
  const call = as('admin')
  return {
    home,
    service,
    close,
    as,
    call,
    /** A trusted project that holds these files. */
    project: async (files) => (await call('project.trust', { path: tempFolder(files), trusted: true })).path,
    /** Starts a run, and waits for its end. */
    run: async (name, input) => call('run.wait', { id: (await call(name, input)).id }),
    events: async (filter = {}) => (await call('audit.list', { ...filter, limit: 1000 })).events.toReversed(),
  }
}

/** The service with a scripted model, and without test-guided repair, which would fix things first. */
export async function serviceWithModel(script: Script, options = {}) {
  const server = await startModelServer(script, options)
  onTestFinished(() => server.close())
  const opened = await openTestService({ model: { baseUrl: server.baseUrl, model: server.model } })
  await opened.call('settings.set', { engines: { repair: false } })
  return { ...opened, server }
}

/** The patch that turns `before` into `after`, where `after` names only the files that differ; null deletes. */
export function patchOf(before: Record<string, string>, after: Record<string, string | null>) {
  const patches = Object.entries(after).map(([path, text]) => {
    const [from, to] = [path in before ? `a/${path}` : '/dev/null', text === null ? '/dev/null' : `b/${path}`]
    return createTwoFilesPatch(from, to, before[path] ?? '', text ?? '', undefined, undefined, {
      headerOptions: FILE_HEADERS_ONLY,
    })
  })
  return patches.join('')
}

export const git = (cwd: string, ...args: string[]) =>
  execFileSync(
    'git',
    ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false', ...args],
    { cwd, encoding: 'utf8' },
  )

/** Writes the files, and commits all that the folder then holds. */
export function commit(root: string, files = {}, message = 'Edit') {
  writeFiles(root, files)
  git(root, 'add', '-A')
  git(root, 'commit', '-qm', message)
}

/** A git repository whose branch `main` holds these files. */
export function repository(files) {
  const root = tempFolder()
  git(root, 'init', '-qb', 'main')
  commit(root, files, 'Start')
  return root
}
