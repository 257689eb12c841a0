import { linkPackages } from '../runners/project.ts'
import { openTestService, patchOf } from '../support/service.ts'

/** Proposes changes, each of them to the same real project. */
export async function projectWith(files, tools: string[] = []) {
  const { call, project, events } = await openTestService()
  const path = await project(files)
  linkPackages(path, tools)
  const propose = async (after) => {
    const { decision, evidence } = await call('change.propose', { path, patch: patchOf(files, after) })
    return {
      ...evidence.verdict,
      mode: decision.mode,
      score: decision.score,
      approvals: decision.approvalsNeeded,
    }
  }
  const runs = async () => (await events()).filter(({ action }) => action === 'check.ran').length
  return { path, call, propose, runs }
}

export const verdictOn = async (files, after, tools?: string[]) =>
  (await projectWith(files, tools)).propose(after)

const header = "import assert from 'node:assert'\nimport { before, test } from 'node:test'\n"

export const testFile = (...lines: string[]) =>
  `${header}import * as text from './text.js'\n\n${lines.join('\n')}\n`

export const shouts = "test('shouts', () => {\n  assert.equal(text.shout('hi'), 'HI')\n})"
export const counts =
  "test('counts words', () => {\n  assert.equal(text.words('a b'), 2)\n  assert.equal(text.words('a'), 1)\n})"

/** A healthy project, except that `words` counts one word in an empty string. */
export const text = {
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
  'text.js':
    "export const shout = (line) => line.toUpperCase()\n\nexport const words = (line) => line.split(' ').length\n",
  'text.test.js': testFile(shouts, counts),
}

export const sourceWith = (from: string, to: string) => ({ 'text.js': text['text.js'].replace(from, to) })
export const fixWords = sourceWith("split(' ')", "split(' ').filter(Boolean)")
