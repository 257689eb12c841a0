import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readProjectFile } from '../../src-main/project/files.ts'
import { resolveInProject } from '../../src-main/project/paths.ts'
import { tempFolder } from '../support/folders.ts'
import { run, shown } from './support.ts'

function project() {
  const outside = tempFolder({ secret: 'x' })
  const root = tempFolder({
    'infra/prod/a.tf': 'a',
    '.git/config': '',
    'env/pyvenv.cfg': '',
    'node_modules/p/i.js': '',
  })
  const links = {
    live: 'infra/prod',
    soon: 'infra/prod/b.tf',
    out: outside,
    gone: join(outside, 'new'),
    repo: '.git',
    dep: 'node_modules/p',
    loop: 'loop',
  }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name))
  return root
}

test.each([
  ['./src/../infra//prod/a.tf', 'infra/prod/a.tf'],
  ['live/a.tf', 'infra/prod/a.tf'],
  ['live/new/c.tf', 'infra/prod/new/c.tf'],
  ['soon', 'infra/prod/b.tf'],
  ['..dots/.gitignore', '..dots/.gitignore'],
])('%s is really %s', async (path, real) => {
  expect(await resolveInProject(project(), path)).toBe(real)
})

test.each([
  [/outside the project/, ['../x', 'a/../../x', '/elsewhere', 'out/secret', 'gone']],
  [/inside \.git/, ['.git/config', '.GIT/hooks/x', 'a/.git./x', 'GIT~1/x', '.g\u200Cit/x', 'repo/config']],
  [/installed dependency/, ['node_modules/p/i.js', 'a/node_modules/b', 'dep/i.js', 'env/lib/x.py']],
  [/loop of links/, ['loop']],
  [/NUL/, ['a\0b']],
  [/too long/, ['x'.repeat(300)]],
])('refuses with %s', async (message, paths) => {
  const root = project()
  for (const path of paths) await expect(resolveInProject(root, path), path).rejects.toThrow(message)
})

test('reads only files of a sensible size', async () => {
  const root = tempFolder({ 'a/b': 'x', big: new Uint8Array(21 * 1024 * 1024) })
  run(root, 'mkfifo', ['pipe'])
  expect(shown(await readProjectFile(root, join(root, 'a/b')))).toBe('x')
  expect(await readProjectFile(root, 'a/b/c')).toBeNull()
  await expect(readProjectFile(root, 'a')).rejects.toThrow('not a file')
  await expect(readProjectFile(root, 'pipe')).rejects.toThrow('not a file')
  await expect(readProjectFile(root, 'big')).rejects.toMatchObject({ code: 'too_large' })
})
