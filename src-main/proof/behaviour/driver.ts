// What stands in a test file's place while inputs are replayed. It loads what that file loads, in the same way.
import { posix } from 'node:path'
import { pythonProbesOf } from '../../languages/declarations/python-probes.ts'
import { runners, runnersIn } from '../../runners/registry.ts'
import type { ReplayJob } from './probed-runs.ts'

export interface TestFile {
  path: string
  text: string
  /** The runner that reported first, and the test command, which may call one for each language. */
  framework: string
  script: string
}

const quote = JSON.stringify

/** `loaded` has the files that the tests loaded, each with its module's name in Python. */
export function driverIn(
  { path, text, framework, script }: TestFile,
  loaded: Map<string, string>,
): ReplayJob['driver'] {
  if (path.endsWith('.py')) {
    const given = `globals(), ${quote(text.replace(/^\uFEFF/, ''))}, ${quote([...loaded.values()])}`
    return { path, textFor: (probes) => `${pythonProbesOf(probes)}.serve(${given})\n` }
  }
  const isModule = /^\s*(import[\s{*]|export\s)/m.test(text) || /\.m[jt]s$/.test(path)
  const load = (specifier: string) => `() => ${isModule ? 'import' : 'require'}(${quote(specifier)})`
  const own = [...text.matchAll(/(?:\bfrom|^import|\brequire\(|\bimport\()\s*['"]([^'"\n]+)['"]/gm)]
  const imports = [
    ...new Set(own.map(([, specifier = '']) => `[null, ${load(specifier)}]`)),
    ...loaded
      .keys()
      .map((file) => `[${quote(file)}, ${load(`./${posix.relative(posix.dirname(path), file)}`)}]`),
  ]
  const runner =
    runners.find(({ id, sources }) => id === framework && sources?.test(path)) ??
    runnersIn(script).find((each) => 'waitingTest' in each)
  return {
    path,
    textFor({ token }) {
      const call = `globalThis.process.countersignBehaviour(${quote(token)}).serve(globalThis, [${imports.join()}])`
      return `// @ts-nocheck\n${runner?.waitingTest?.(call, isModule) ?? call}\n`
    },
  }
}
