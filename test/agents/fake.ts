import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { appFile } from '../../src-main/platform/app-files.ts'
import { maths, mathsWith } from '../support/maths-project.ts'
import type { Play, Turn } from './fixtures/fake-agent.ts'

/** The command of an agent that plays these turns. Its script is kept in `folder`. */
export function fakeAgent(folder: string, play: Play, name = 'play'): string {
  const file = join(folder, `${name}.json`)
  writeFileSync(file, JSON.stringify(play))
  return `"${process.execPath}" "${appFile('test/agents/fixtures/fake-agent.ts')}" "${file}"`
}

/** Only `add` is wrong. */
export const sums = { ...maths, 'maths.js': mathsWith(['n / 3', 'n / 2']) }

export const sumsWith = (...swaps: [string, string][]) => mathsWith(['n / 3', 'n / 2'], ...swaps)

export const writing = (...swaps: [string, string][]): Turn => ({ write: { 'maths.js': sumsWith(...swaps) } })
