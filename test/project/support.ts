import { execFileSync } from 'node:child_process'
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { devNull } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { acquireWorkspace } from '../../src-main/workspace/workspaces.ts'
import { tempFolder } from '../support/folders.ts'

export const never = new AbortController().signal

/** Strings here are Latin-1, so that a test can spell any byte. */
export const raw = (text) => (text === null ? null : new Uint8Array(Buffer.from(text, 'latin1')))
export const shown = (bytes) => bytes && Buffer.from(bytes).toString('latin1')

export const edit = (path, base, next, more = {}) => {
  return { path, base: raw(base), next: raw(next), baseMode: 0o644, mode: 0o644, ...more }
}

export const readable = (edits) =>
  Object.fromEntries(edits.map(({ path, base, next }) => [path, [shown(base), shown(next)]]))

/** Everything in a folder: files with their modes and bytes, links and folders. */
export function snapshot(root, { skip = '' } = {}, folder = '') {
  const found = {}
  for (const name of readdirSync(join(root, folder)).filter((each) => each !== skip)) {
    const path = folder + name
    const stats = lstatSync(join(root, path))
    if (stats.isDirectory()) Object.assign(found, { [path]: 'folder' }, snapshot(root, { skip }, `${path}/`))
    else if (stats.isSymbolicLink()) found[path] = `-> ${readlinkSync(join(root, path))}`
    else found[path] = `${(stats.mode & 0o777).toString(8)} ${readFileSync(join(root, path), 'latin1')}`
  }
  return found
}

export const run = (cwd, program, args, options = {}) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe', ...options })

export function works(program, args) {
  try {
    run('.', program, args)
    return true
  } catch {
    return false
  }
}

const gitEnvironment = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' }

export const git = (root, ...args) =>
  run(root, 'git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
    env: gitEnvironment,
    encoding: 'latin1',
  })

export function commit(root, message = 'Commit') {
  git(root, 'add', '-A')
  git(root, 'commit', '-q', '--allow-empty', '-m', message)
}

export function repository(files) {
  const root = tempFolder(files)
  git(root, 'init', '-q', '-b', 'main')
  commit(root, 'First')
  return root
}

export async function workspaceOf(root, home = tempFolder()) {
  const workspace = await acquireWorkspace(home, root, never)
  onTestFinished(() => workspace.release())
  return workspace
}
