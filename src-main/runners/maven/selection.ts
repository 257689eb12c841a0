import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { TestResult } from '../../core/check.ts'
import type { Selection, TestRun } from '../adapter.ts'
import { methodOf, skippedClasses } from '../jvm/cases.ts'
import { jvmSources } from '../jvm/language.ts'
import { type Module, moduleOf, reactorOf, testPlugins } from './pom.ts'

/** A command line has a size limit, and running more tests is harmless. */
const MOST_CASES = 100

function caseFlag(cases: TestResult[]): string {
  const patterns = [...Map.groupBy(cases.map(methodOf), ({ classname }) => classname)].map(
    // A wildcard in place of `$` gets through every shell.
    ([classname, own]) =>
      `${classname.replace(/\W/g, '*')}#${[...new Set(own.map(({ method }) => method))].join('+')}`,
  )
  return ` "-Dtest=${patterns.join(',')}"`
}

/** Leaves out the modules that the wanted tests don't need. Maven refuses to be asked for one outside its build. */
function moduleFlags({ wanted }: Selection, modules: Module[]): string {
  const built = reactorOf(modules)
  const owners = [
    ...new Set(wanted.filter((file) => jvmSources.test(file)).map((file) => moduleOf(file, modules))),
  ]
  const names = owners.map((owner) => (owner && built.has(owner) ? owner.artifactId : ''))
  const canName = built.size > 1 && names.length > 0 && names.every((name) => /^[\w.-]+$/.test(name))
  return canName ? ` --also-make -pl ${names.map((name) => `:${name}`).join(',')}` : ''
}

/** Gives the flags that keep one call of Maven, with these arguments, to the selection. */
export async function selectionFlags(
  { selection, reports, folders }: TestRun,
  modules: Module[],
): Promise<(args: string, isOnlyCall: boolean) => string> {
  if (!selection) return () => ''
  const plugins = modules
    .flatMap(({ pom }) => testPlugins(pom))
    .filter((plugin) => plugin.includes('surefire-plugin'))
  const sets = (element: string) => plugins.some((plugin) => plugin.includes(`<${element}>`))
  // Any exclusion replaces Surefire's default one, of nested classes.
  const excluded = [
    ...skippedClasses(selection).map((name) => `**/${name}.java`),
    ...(sets('excludes') ? [] : ['**/*$*']),
  ]
  const excludesFile = join(reports, 'excludes.txt')
  await writeFile(excludesFile, excluded.join('\n'))
  const cases = selection.cases?.filter(({ file }) => moduleOf(file ?? '', modules)) ?? []

  return (args, isOnlyCall) => {
    const mayFindNone = ' -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false'
    // `-Dtest` overrides the project's own choice, and would run a case in executions that it is not meant for.
    const choosesItself = /-Dtest=| (verify|install|integration-test)\b/.test(args) || sets('executions')
    const byFile = cases.length === 0 || cases.length > MOST_CASES || choosesItself
    const namesModules = isOnlyCall && folders.length === 1 && !/ (-pl|--projects|-f|--file)\b/.test(args)
    return [
      mayFindNone,
      byFile ? ` "-Dsurefire.excludesFile=${excludesFile}"` : caseFlag(cases),
      namesModules ? moduleFlags(selection, modules) : '',
    ].join('')
  }
}
