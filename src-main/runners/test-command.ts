import { join } from 'node:path'
import type { Framework } from '../core/check.ts'
import { readText } from '../platform/files.ts'
import type { RunnerAdapter } from './adapter.ts'
import { junit } from './junit/adapter.ts'
import { declaredPackages, type Package, readPackages } from './node/packages.ts'
import { acrossPackages, expand } from './node/scripts.ts'
import { runners, runnersIn } from './registry.ts'
import { folderAfter, stepsOf } from './shell.ts'

export interface TestCommand {
  command: string
  script: string
  framework: Framework
  /** The runners that it is seen to call. */
  called: RunnerAdapter[]
  /** Those, and the runners that might turn up behind it. */
  listening: RunnerAdapter[]
  /** Where its steps run, "." first. */
  folders: string[]
  /** It tests several languages or folders, and one may work where another does not. */
  severalSuites: boolean
}

/** With the recipes of the targets that it depends on. */
function recipeOf(target: string, makefile: string): string {
  const targets = new Set([target])
  let recipes = ''
  for (const name of targets) {
    const [, needs = '', recipe = ''] =
      new RegExp(`^${name}\\s*:(.*)((?:\\r?\\n\\t.*)*)`, 'm').exec(makefile) ?? []
    for (const needed of needs.replace(/#.*/, '').match(/[\w-]+/g) ?? []) targets.add(needed)
    recipes += recipe.replaceAll('@', '')
  }
  return recipes
}

/** What the script hands over to: a make target, the imports of a script, or other packages' scripts. */
async function textBehind(script: string, root: string, packages: Package[]): Promise<string> {
  const target = /\bmake +(?:-\w+ +)*([\w-]+)/.exec(script)?.[1]
  if (target) {
    return recipeOf(target, (await readText(join(root, 'Makefile'))) ?? '')
  }
  const file = /[\w./-]+\.([cm]?[jt]s|sh)\b/.exec(script)
  const source = file && (await readText(join(root, file[0])))
  if (source)
    return file[1] === 'sh' ? source : (source.match(/(?:from |require\()['"][\w:]+['"]/g)?.join(' ') ?? '')
  if (!acrossPackages.test(script) && !/\b(npm-run-all|run-[sp]|concurrently)\b|\brun +["']?\//.test(script))
    return ''
  return packages
    .flatMap(({ manifest: { scripts } }) =>
      Object.entries(scripts).map(([name, text]) => (name.includes('test') ? expand(text, scripts) : '')),
    )
    .join('\n')
}

async function describeStep(step: string, root: string) {
  const packages = await readPackages(root)
  const script = expand(step, packages[0]?.manifest.scripts ?? {})
  const found = stepsOf(script).map(async (part) => {
    const named = runnersIn(part)
    return named.length > 0 ? named : runnersIn(await textBehind(part, root, packages))
  })
  const called = (await Promise.all(found)).flat()
  if (called.length > 0 || !/\bnode\b/.test(script)) return { script, called }
  // Tests that plain `node` runs load their runner as a library.
  const declared = packages.flatMap(declaredPackages)
  return { script, called: runners.filter(({ library }) => library && declared.includes(library)) }
}

/** A first guess at the runners. The reports of a run have the last word. */
export async function describeTestCommand(
  command: string,
  root: string,
  junitFile: string | null = null,
): Promise<TestCommand> {
  const described = stepsOf(command).map(async (step, index, all) => {
    const folder = folderAfter([...all.slice(0, index), step.replace(/\)$/, '')].join(' && '))
    return { folder, ...(await describeStep(step, join(root, folder))) }
  })
  const steps = await Promise.all(described)
  const suites = steps.flatMap(({ folder, called }) => called.map(({ sources }) => `${folder} ${sources}`))
  const facts = {
    command,
    script: steps.map(({ script }) => script).join(' && '),
    folders: [...new Set(['.', ...steps.map(({ folder }) => folder)])],
    severalSuites: new Set(suites).size > 1,
  }
  if (junitFile) {
    const called = [junit(junitFile)]
    return { ...facts, framework: 'junit', called, listening: called }
  }
  const called = [...new Set(steps.flatMap((step) => step.called))]
  const anyOutput = called.every(({ readsAnyOutput }) => readsAnyOutput)
  const listening = runners.filter(
    (runner) => called.includes(runner) || runner.alwaysListens || (runner.readsAnyOutput && anyOutput),
  )
  return { ...facts, framework: called[0]?.id ?? 'exit-code', called, listening }
}
