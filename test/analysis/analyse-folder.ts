import { expect } from 'vitest'
import { analyse } from '../../src-main/analysis/analyse.ts'
import { scanProject } from '../../src-main/project/scan.ts'
import { memoryCache } from '../fixers/agent/harness.ts'
import { tempFolder } from '../support/folders.ts'

const { signal } = new AbortController()

export const analyseFolder = async (root: string, cache = memoryCache()) =>
  analyse(root, (await scanProject(root, { signal })).files, { signal, cache })

/** Each case is a file and the rules that it must raise. They share one run, which is the slow part. */
export async function expectRules(cases: [path: string, text: string, ...rules: string[]][]) {
  const { findings } = await analyseFolder(tempFolder(Object.fromEntries(cases)))
  const rulesIn = (path: string) =>
    findings.filter((finding) => finding.path === path).map(({ rule }) => rule.replace('ruff/', ''))
  expect(cases.map(([path]) => [path, ...rulesIn(path)])).toEqual(
    cases.map(([path, , ...rules]) => [path, ...rules]),
  )
}
