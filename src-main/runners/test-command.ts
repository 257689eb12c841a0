import { join } from 'node:path'
import type { Framework } from '../core/check.ts'
import { readText } from '../platform/files.ts'
import type { RunnerAdapter } from './adapter.ts'
import { junit } from './junit/adapter.ts'
import { declaredPackages, type Package, readPackages } from './node/packages.ts'
import { acrossPackages, expand } from './node/scripts.ts'
import { runners } from './registry.ts'

export interface TestCommand {
  command: string
  script: string
  framework: Framework
  /** The runners that it is seen to call. */
  called: RunnerAdapter[]
  /** Those, and the runners that might turn up behind it. */
  listening: RunnerAdapter[]
}

const runnersIn = (text: string) => runners.filter(({ calledBy }) => calledBy?.test(text))

/** What the script hands over to: a make target, the imports of a script, or other packages' scripts. */
async function textBehind(script: string, root: string, packages: Package[]): Promise<string> {
  const target = /\bmake +([\w-]+)/.exec(script)?.[1]
  if (target) {
    const makefile = (await readText(join(root, 'Makefile'))) ?? ''
    return (
      new RegExp(`^${target}\\s*:.*((?:\\r?\\n\\t.*)*)`, 'm').exec(makefile)?.[1]?.replaceAll('@', '') ?? ''
    )
  }
  const file = /[\w./-]+\.([cm]?[jt]s|sh)\b/.exec(script)
  const source = file && (await readText(join(root, file[0])))
  if (source)
    return file[1] === 'sh' ? source : (source.match(/(?:from |require\()['"][\w:]+['"]/g)?.join(' ') ?? '')
  if (!acrossPackages.test(script) && !/\b(npm-run-all|run-[sp]|concurrently)\b/.test(script)) return ''
  return packages
    .flatMap(({ manifest: { scripts } }) =>
      Object.entries(scripts).map(([name, text]) => (name.includes('test') ? expand(text, scripts) : '')),
    )
    .join('\n')
}

/** A first guess at the runner. The reports of a run have the last word. */
export async function describeTestCommand(
  command: string,
  root: string,
  junitFile: string | null,
): Promise<TestCommand> {
  const packages = await readPackages(root)
  const script = expand(command, packages[0]?.manifest.scripts ?? {})
  if (junitFile) {
    const called = [junit(junitFile)]
    return { command, script, framework: 'junit', called, listening: called }
  }
  let called = runnersIn(script)
  if (called.length === 0) called = runnersIn(await textBehind(script, root, packages))
  // Tests that plain `node` runs load their runner as a library.
  if (called.length === 0 && /\bnode\b/.test(script))
    called = runners.filter(({ library }) => library && packages.flatMap(declaredPackages).includes(library))
  const anyOutput = called.every(({ readsAnyOutput }) => readsAnyOutput)
  const listening = runners.filter(
    (runner) => called.includes(runner) || runner.alwaysListens || (runner.readsAnyOutput && anyOutput),
  )
  return { command, script, framework: called[0]?.id ?? 'exit-code', called, listening }
}
