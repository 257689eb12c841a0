import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { exists } from '../../platform/files.ts'
import type { RunnerAdapter } from '../adapter.ts'
import { runnerFile } from '../files.ts'
import { methodOf, skippedClasses } from '../jvm/cases.ts'
import { jvmCoverage } from '../jvm/coverage.ts'
import { jvmEnvironment, jvmLanguage, quickStart } from '../jvm/language.ts'
import { type BuildTool, checkCommand, installCommand, withArguments } from '../jvm/wrapper.ts'
import { program } from '../shell.ts'
import { captures } from '../text.ts'
import { gradleSetup, usersHome } from './home.ts'
import { gradleReader } from './reader.ts'
import { testSettingsOf } from './test-settings.ts'

const tool: BuildTool = {
  program: 'gradle',
  wrapper: 'gradlew',
  properties: 'gradle/wrapper/gradle-wrapper.properties',
  downloads: () => join(usersHome(), 'wrapper/dists'),
}

async function hasBuild(folder: string): Promise<boolean> {
  const names = ['build', 'settings'].flatMap((name) => [`${name}.gradle`, `${name}.gradle.kts`])
  return (await Promise.all(names.map((name) => exists(join(folder, name))))).includes(true)
}

export const gradle: RunnerAdapter = {
  ...jvmLanguage,
  id: 'gradle',
  calledBy: program('gradlew?(?:\\.bat)?'),
  selects: 'cases',
  buildFolders: [
    { name: 'build', beside: /^build\.gradle(\.kts)?$/, mark: 'tmp' },
    { name: '.gradle', beside: /^(build|settings)\.gradle(\.kts)?$/, mark: 'buildOutputCleanup' },
  ],
  detect: async (folder) =>
    (await hasBuild(folder)) ? { test: await checkCommand(tool, folder, 'test') } : null,
  async install(folder) {
    // Where there is a pom too, Maven runs the tests.
    if (!(await hasBuild(folder)) || (await exists(join(folder, 'pom.xml')))) return null
    const script = runnerFile('gradle/fetch-only.gradle')
    return installCommand(tool, folder, `--no-daemon --no-configuration-cache --continue -I "${script}" test`)
  },
  dependencies: {
    files: /(\.gradle(\.kts)?|\.versions\.toml|gradle\.(properties|lockfile))$/,
    registry: {
      downloadRunsBuildCode: true,
      variables: /^(ORG_)?GRADLE_/,
      settings: ['gradle.properties', 'init.gradle', 'init.d'].map((name) => join(usersHome(), name)),
      downloads: async () => [join(usersHome(), 'caches/modules-2'), tool.downloads()],
    },
  },

  configFiles: ['**/{gradlew,gradlew.bat}', '**/gradle/wrapper/*'],
  testParts: {
    '**/*.gradle{,.kts}': testSettingsOf,
    '**/{buildSrc,build-logic}/**/*.{kt,groovy,java}': testSettingsOf,
    '**/gradle.properties': (text) =>
      text.match(/^[^#=]*(test|junit)(?![^=]*version).*/gim)?.join('\n') ?? '',
  },

  prepare: async (project) => (project.called || (await hasBuild(project.root)) ? gradleSetup(project) : {}),

  async instrument({ launch: { cwd, env }, reports, selection, list }) {
    const java = jvmEnvironment(cwd, env)
    const testOptions = java.JAVA_TOOL_OPTIONS ?? env.JAVA_TOOL_OPTIONS ?? ''
    const job = {
      testOptions,
      results: join(reports, 'results.jsonl'),
      excludes: skippedClasses(selection).flatMap((name) => [`**/${name}.class`, `**/${name}$*.class`]),
      cases: selection?.cases?.map(methodOf).map(({ classname, method }) => `${classname}.${method}`) ?? [],
    }
    const jobFile = join(reports, 'job.json')
    await writeFile(jobFile, JSON.stringify(job))
    // In a sandbox the script is in the check's own Gradle home, where it also reaches a Gradle behind a script.
    const script = env.GRADLE_RO_DEP_CACHE ? '' : ` -I "${runnerFile('gradle/init.d/countersign.gradle')}"`
    const overridden = / (-q|--quiet|--daemon|--configuration-cache|--fail-fast|-t|--continuous)(?= |$)/g
    return {
      ...gradleReader({ root: cwd, files: await list() }, job.results),
      command: (command) => withArguments(tool, command, (args) => script + args.replace(overridden, '')),
      env: {
        ...java,
        COUNTERSIGN_GRADLE: jobFile,
        // Gradle's own setting for this would replace the project's. The init script keeps it from the tests.
        ...(quickStart && { JAVA_TOOL_OPTIONS: `${quickStart} ${testOptions}` }),
      },
    }
  },

  coverage: jvmCoverage((option) => ({ env: { COUNTERSIGN_JAVA_AGENT: option } })),

  missing: async ({ output }) => [
    ...captures(
      output,
      /No cached version (?:of|listing for) (\S+) available for offline mode/g,
      /Could not download (\S+).*\s+(?:> )?No cached version available for offline mode/g,
      /^Plugin \[id: '([^']+)', version: .* was not found/gm,
      /^Downloading \S*\/(\S+\.zip)$(?=[^]*\bat org\.gradle\.wrapper\.)/gm,
    ),
    ...(/Cannot find a Java installation|No matching toolchains found/.test(output)
      ? ['the JDK that the build asks for']
      : []),
  ],
}
