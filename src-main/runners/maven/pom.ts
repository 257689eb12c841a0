// Reads just enough of a pom.xml, with no XML parser to load.
import { dirname, posix } from 'node:path'
import { pathInside, readText } from '../../platform/files.ts'
import type { ProjectFiles } from '../adapter.ts'
import { matchingFiles } from '../files.ts'
import { captures, escapeRegExp } from '../text.ts'

export interface Module {
  /** From the top of the project, with a slash at its end unless it is the top. */
  prefix: string
  artifactId: string
  /** Without comments. */
  pom: string
}

const withoutComments = (xml: string) => xml.replace(/<!--[^]*?-->/g, '')

/** Matches each element whose name matches, with all that is in it. */
export const elements = (names: string): RegExp => new RegExp(`<(${names})(?:\\s[^>]*)?>[^]*?</\\1>`, 'g')

export const artifactsIn = (xml: string): string[] => captures(xml, /<artifactId>\s*(.*?)\s*<\/artifactId>/g)

/** The innermost come first. A pom under `src` is a test's sample project. */
export async function findModules({ root, files }: ProjectFiles): Promise<Module[]> {
  const poms = files.filter(
    (file) => /(^|\/)pom\.xml$/.test(file) && !/(^|\/)src\/(it|main|test)\//.test(file),
  )
  const modules = (await matchingFiles(poms, root)).map(async (path) => {
    const pom = withoutComments((await readText(path)) ?? '')
    const folder = pathInside(root, dirname(path))
    const own = pom.replace(elements('parent|dependencies|build|profiles|reporting'), '')
    return { prefix: folder ? `${folder}/` : '', artifactId: artifactsIn(own)[0] ?? '', pom }
  })
  return (await Promise.all(modules)).sort((a, b) => b.prefix.length - a.prefix.length)
}

export const moduleOf = (file: string, modules: Module[]): Module | undefined =>
  modules.find(({ prefix }) => file.startsWith(prefix))

/** The modules that a build at the top of the project has under any profile. */
export function reactorOf(modules: Module[]): Set<Module> {
  const built = new Set(modules.filter(({ prefix }) => prefix === ''))
  for (const { pom, prefix } of built) {
    const listed = captures(pom.replace(elements('profiles'), ''), /<module>\s*(.*?)\s*<\/module>/g)
    for (const other of modules)
      if (listed.some((path) => posix.join(prefix, path, '/') === other.prefix)) built.add(other)
  }
  return built
}

export const testPlugins = (pom: string): string[] =>
  (pom.match(elements('plugin')) ?? []).filter((plugin) => /maven-(surefire|failsafe)-plugin/.test(plugin))

const testSettings = elements(
  [
    'skip(?:Tests|ITs|Exec)|argLine|(?:it\\.)?test|(?:excludedG|g)roups|(?:maven\\.test|surefire|failsafe|junit\\.jupiter)\\.[\\w.]*(?<!version)',
    'test(?:FailureIgnore|SourceDirectory|OutputDirectory|Resources|Includes|Excludes)',
  ].join('|'),
)

/** What decides which tests run, and how. Versions and dependencies don't count. */
export function testSettingsOf(xml: string): string {
  const pom = withoutComments(xml)
  const plugins = testPlugins(pom).flatMap(
    (plugin) => plugin.match(elements('configuration|executions')) ?? [],
  )
  const settings = [...plugins, ...(pom.match(testSettings) ?? [])].join('')
  const properties = captures(settings, /[$@]\{([\w.-]+)\}/g).flatMap(
    (name) => pom.match(elements(escapeRegExp(name))) ?? [],
  )
  return [settings, ...properties].join('').replace(/\s+(?=<)|(?<=>)\s+/g, '')
}
