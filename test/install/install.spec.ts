// These install the last commit, with the Node and npm that are on the user's own PATH.
import { spawn } from 'node:child_process'
import { cpSync, mkdirSync, readdirSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from '@playwright/test'
import { debuggingFlag, inWindowOf, reviewDemo, run } from '../e2e/attach.ts'
import { removeFolder, scratchFolder } from '../e2e/launch.ts'

test.skip(process.platform === 'win32', 'npm lays commands out differently there.')
test.describe.configure({ timeout: 900_000 })

let scratch: string
test.beforeEach(() => void (scratch = scratchFolder()))
test.afterEach(() => removeFolder(scratch))

const environment = () => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm|COUNTERSIGN)_/.test(name))),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
  // With no headers there, anything that node-gyp is asked to build fails.
  npm_config_nodedir: join(scratch, 'no-headers'),
  COUNTERSIGN_HOME: join(scratch, 'home'),
})

const runIn = (cwd: string, program: string, ...args: string[]) =>
  run(program, args, { cwd, env: environment() })

async function freshClone() {
  await runIn(scratch, 'git', 'clone', '--quiet', resolve('.'), 'clone')
  return join(scratch, 'clone')
}

async function expectReviewInTerminal(countersign: string) {
  cpSync('demo/buggy-app', join(scratch, 'project'), { recursive: true })
  const review = JSON.parse((await runIn(scratch, countersign, 'review', 'project', '--json')).stdout)
  expect(review).toMatchObject({
    end: 'done',
    tests: { before: { failed: 5 }, after: { passed: 6, failed: 0 } },
  })
  expect(review.findings).toHaveLength(6)
}

function expectReviewInWindow(countersign: string) {
  const env = {
    ...environment(),
    COUNTERSIGN_HOME: join(scratch, 'window'),
    COUNTERSIGN_WINDOW_FLAGS: debuggingFlag,
    // A build machine may not reach Electron's releases.
    ELECTRON_OVERRIDE_DIST_PATH: resolve('node_modules/electron/dist'),
  }
  return inWindowOf(spawn(countersign, { cwd: scratch, env }), reviewDemo)
}

test('the tarball of a fresh clone installs into a project', async () => {
  const [clone, user] = [await freshClone(), join(scratch, 'user')]
  mkdirSync(user)
  await runIn(clone, 'npm', 'pack', '--pack-destination', user)
  removeFolder(clone)
  await runIn(user, 'npm', 'install', '--prefix=.', `./${readdirSync(user)[0]}`)
  expect(readdirSync(join(user, 'node_modules/countersign/scripts/setup'))).toEqual(['node.js', 'run.js'])
  await expectReviewInTerminal(join(user, 'node_modules/.bin/countersign'))
  await expectReviewInWindow(join(user, 'node_modules/.bin/countersign'))
})

test('a git URL installs into a project', async () => {
  await runIn(scratch, 'npm', 'install', '--prefix=.', `git+${pathToFileURL(resolve('.')).href}`)
  await expectReviewInTerminal(join(scratch, 'node_modules/.bin/countersign'))
  await expectReviewInWindow(join(scratch, 'node_modules/.bin/countersign'))
})

test('a fresh clone works after npm ci', async () => {
  const clone = await freshClone()
  await runIn(clone, 'npm', 'ci')
  await expectReviewInTerminal(join(clone, 'bin/countersign.js'))
})
