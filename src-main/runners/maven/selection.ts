import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { TestResult } from '../../core/check.ts'
import type { Selection } from '../adapter.ts'
import { methodOf, skippedClasses } from '../jvm/cases.ts'
import { type Module, moduleOf, testPlugins } from './pom.ts'

/** A command line has a size limit, and running more tests is harmless. */
const MOST_CASES = 100

function caseFlags(cases: TestResult[], modules: Module[]): { test: string; projects: string } {
  const patterns = [...Map.groupBy(cases.map(methodOf), ({ classname }) => classname)].map(
    // A wildcard in place of `$` gets through every shell.
    ([classname, own]) =>
      `${classname.replace(/\W/g, '*')}#${[...new Set(own.map(({ method }) => method))].join('+')}`,
  )
  const owners = [...new Set(cases.map(({ file }) => moduleOf(file ?? '', modules)?.artifactId ?? ''))]
  const canName = modules.length > 1 && owners.every((name) => /^[\w.-]+$/.test(name))
  return {
    test: ` "-Dtest=${patterns.join(',')}"`,
    projects: canName ? ` -am -pl ${owners.map((name) => `:${name}`).join(',')}` : '',
  }
}

/** Gives the flags that keep one call of Maven, with these arguments, to the selection. */
export async function selectionFlags(
  selection: Selection | null,
  modules: Module[],
  folder: string,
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
  const excludesFile = join(folder, 'excludes.txt')
  await writeFile(excludesFile, excluded.join('\n'))
  const cases = selection.cases?.filter(({ file }) => moduleOf(file ?? '', modules)) ?? []

  return (args, isOnlyCall) => {
    const mayFindNone = ' -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false'
    // `-Dtest` overrides the project's own choice, and would run a case in executions that it is not meant for.
    const choosesItself = /-Dtest=| (verify|install|integration-test)\b/.test(args) || sets('executions')
    if (cases.length === 0 || cases.length > MOST_CASES || choosesItself)
      return `${mayFindNone} "-Dsurefire.excludesFile=${excludesFile}"`
    const { test, projects } = caseFlags(cases, modules)
    return mayFindNone + test + (isOnlyCall && !/ (-pl|--projects|-f|--file)\b/.test(args) ? projects : '')
  }
}
