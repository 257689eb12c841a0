// What Maven and Gradle have in common: the JVM's languages and the usual layout of their projects.
import { availableParallelism, homedir, userInfo } from 'node:os'
import { join, posix } from 'node:path'
import pLimit from 'p-limit'
import { readText } from '../../platform/files.ts'
import type { Environment } from '../../sandbox/environment.ts'
import type { Links, ProjectFiles, RunnerAdapter } from '../adapter.ts'

export const jvmSources = /\.(java|kt|groovy|scala)$/

const manifests = ['pom.xml', 'build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts']
const sourceFolders = '{java,kotlin,groovy,scala,resources}'
const FILES_AT_ONCE = 64

/** The class that a source file is named for. */
export const classOf = (file: string): string => posix.basename(file).replace(jvmSources, '')

const moduleOf = (file: string) => `jvm:${/^(.*?\/)??src\//.exec(file)?.[1] ?? ''}`

/** Classes are also found by reflection and injection, so whoever names one of a module's may run any of them. */
async function linker({ root, files }: ProjectFiles): Promise<(file: string) => Links> {
  const sources = files.filter((file) => jvmSources.test(file))
  const byClass = Map.groupBy(sources, classOf)
  const named = await pLimit(FILES_AT_ONCE).map(sources, async (file) => {
    const words = new Set((await readText(join(root, file)))?.match(/\b[A-Z]\w*/g))
    return [file, [...words].flatMap((word) => byClass.get(word) ?? [])] as const
  })
  const mentions = new Map(named)
  return (file) => {
    const used = mentions.get(file) ?? []
    return { names: [moduleOf(file)], uses: [...used, ...new Set([file, ...used].map(moduleOf))] }
  }
}

export const jvmLanguage = {
  sources: jvmSources,
  manifests,
  linker,
  testFiles: [`**/src/{it,testFixtures,*Test}/${sourceFolders}/**`],
  // A package may well be called `spec` or `test`. Deeper down, such a layout is a test's sample project.
  sourceFiles: [`{,*/,*/*/}src/main/${sourceFolders}/**`],
} satisfies Partial<RunnerAdapter>

/** Java takes the home folder from the account, whatever HOME says. */
export function javaHome(): string {
  try {
    return userInfo().homedir
  } catch {
    return homedir()
  }
}

/** For the build tool's JVM, not the tests'. On few cores, optimising a short build costs more than the build. */
// Code that is compiled this way takes more stack, and javac then overflows on a long chain of calls.
export const quickStart = availableParallelism() <= 4 ? '-XX:TieredStopAtLevel=1 -Xss8m' : ''

/** What a JVM needs in order to run in a workspace. */
export function jvmEnvironment(cwd: string, env: Environment): Environment {
  const hasLocale = Boolean(env.LC_ALL || env.LC_CTYPE || env.LANG)
  return {
    // With no locale, Java can't open a path that is not ASCII.
    ...(!hasLocale && /[^ -~]/.test(cwd) && { LANG: 'C.UTF-8' }),
    // Java ignores TMPDIR, and only Linux's sandbox has a /tmp of its own.
    ...(process.platform === 'darwin' && {
      JAVA_TOOL_OPTIONS: `${env.JAVA_TOOL_OPTIONS ?? ''} "-Djava.io.tmpdir=${env.TMPDIR}"`,
    }),
  }
}

/** What the launchers of Maven and Gradle say when they find no Java. */
export const missingJava = (output: string): string[] =>
  /^(The |ERROR: |Error: )JAVA_HOME (environment variable )?is (not (defined|set)|set to an invalid)/m.test(
    output,
  )
    ? ['java']
    : []
