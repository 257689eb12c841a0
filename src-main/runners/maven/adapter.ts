import { homedir } from 'node:os'
import { join } from 'node:path'
import { exists, readText } from '../../platform/files.ts'
import type { RunnerAdapter } from '../adapter.ts'
import { jvmCoverage } from '../jvm/coverage.ts'
import { javaHome, jvmEnvironment, jvmLanguage, missingJava, quickStart } from '../jvm/language.ts'
import { type BuildTool, checkCommand, installCommand, withArguments } from '../jvm/wrapper.ts'
import { program } from '../shell.ts'
import { captures } from '../text.ts'
import { dropStaleOutput } from './build-output.ts'
import { findModules, testSettingsOf } from './pom.ts'
import { mavenReader } from './reader.ts'
import { selectionFlags } from './selection.ts'

const tool: BuildTool = {
  program: 'mvn',
  wrapper: 'mvnw',
  properties: '.mvn/wrapper/maven-wrapper.properties',
  downloads: () => join(process.env.MAVEN_USER_HOME ?? join(homedir(), '.m2'), 'wrapper/dists'),
}

const hasPom = (folder: string) => exists(join(folder, 'pom.xml'))

/** Surefire fetches its own parts only when it has classes to run, so it gets all of them and no method. */
const fetchAll =
  '-B --fail-at-end test "-Dtest=*#countersignRunsNoTest" -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false'

const everyCheck = [
  // Code that nobody has approved stays out of the user's repository, sandbox or not.
  '-Dmaven.install.skip=true',
  // These extensions would restore an earlier result in place of running the tests.
  '-Dmaven.build.cache.enabled=false -Ddevelocity.cache.local.enabled=false -Ddevelocity.cache.remote.enabled=false',
]

/** settings.xml holds passwords and is hidden. Without its mirrors, Maven would disown what came from them. */
const anyOrigin = ['enhancedLocalRepository', 'lrm.enhanced'].map(
  (name) => `-Daether.${name}.trackingFilename=_any.repositories`,
)

/** The user's local repository, if it is not in the usual place. */
async function movedRepository(): Promise<string | undefined> {
  const settings = (await readText(join(javaHome(), '.m2/settings.xml')))?.replace(/<!--[^]*?-->/g, '')
  const [moved] = [
    ...captures(`${process.env.MAVEN_OPTS} ${process.env.MAVEN_ARGS}`, /-Dmaven\.repo\.local=(\S+)/g),
    ...captures(settings ?? '', /<localRepository>\s*(.+?)\s*<\/localRepository>/g),
  ]
  return moved
    ?.replace('${user.home}', javaHome())
    .replace(/\$\{env\.(\w+)\}/g, (_, name) => process.env[name] ?? '')
}

export const maven: RunnerAdapter = {
  ...jvmLanguage,
  id: 'maven',
  calledBy: program('mvnw?(?:\\.cmd)?'),
  reportsInProject: true,
  selects: 'cases',
  buildFolders: [{ name: 'target', beside: /^pom\.xml$/, mark: 'maven-status' }],
  detect: async (folder) =>
    (await hasPom(folder)) ? { test: await checkCommand(tool, folder, 'test') } : null,
  install: async (folder) => ((await hasPom(folder)) ? installCommand(tool, folder, fetchAll) : null),
  dependencies: {
    files: /(^|\/)(pom\.xml|\.mvn\/extensions\.xml)$/,
    registry: {
      downloadRunsBuildCode: true,
      variables: /^MAVEN_/,
      settings: ['settings.xml', 'settings-security.xml'].map((name) => join(javaHome(), '.m2', name)),
      downloads: async () => [
        (await movedRepository()) ?? join(javaHome(), '.m2/repository'),
        tool.downloads(),
      ],
    },
  },

  configFiles: ['**/{mvnw,mvnw.cmd,junit-platform.properties,testng.xml}', '**/.mvn/**'],
  testParts: { '**/pom.xml': testSettingsOf },

  toolchain: {
    folderVariables: ['JAVA_HOME'],
    home: ['.sdkman', '.jdks', '.jenv', '.m2/repository', '.m2/wrapper', '.m2/toolchains.xml', 'Android/Sdk'],
  },
  async prepare({ sandbox, env }) {
    const repository = await movedRepository()
    const { MAVEN_USER_HOME } = process.env
    const options = [env.MAVEN_OPTS ?? '', ...everyCheck, ...(sandbox === 'none' ? [] : anyOrigin)]
    // Maven splits its options at spaces, so `instrument` passes such a path on the command line.
    if (repository && !/\s/.test(repository)) options.push(`-Dmaven.repo.local=${repository}`)
    return {
      shown: [tool.downloads(), ...(repository ? [repository] : [])],
      env: () => ({
        MAVEN_OPTS: options.join(' ').trim(),
        ...(MAVEN_USER_HOME && { MAVEN_USER_HOME }),
        // The repository is read-only, so nothing could be downloaded even with the network allowed.
        ...(sandbox !== 'none' && { MAVEN_ARGS: `--offline ${env.MAVEN_ARGS ?? ''}`.trim() }),
      }),
    }
  },

  async instrument(run) {
    const { cwd, env } = run.launch
    const project = { root: cwd, files: await run.list() }
    const modules = await findModules(project)
    await dropStaleOutput(project, modules, `${env.JAVA_HOME} ${env.PATH}`)
    const [selecting, repository] = await Promise.all([selectionFlags(run, modules), movedRepository()])
    const forksTests = !modules.some(({ pom }) => /<fork(Count>0|Mode>(never|none))</.test(pom))
    const flags = [
      ' --batch-mode --fail-at-end',
      // Before 3.9, Maven does not read MAVEN_ARGS.
      env.MAVEN_ARGS?.startsWith('--offline') ? ' --offline' : '',
      repository && /\s/.test(repository) ? ` "-Dmaven.repo.local=${repository}"` : '',
    ].join('')
    return {
      ...(await mavenReader(project, modules)),
      command(command) {
        const isOnlyCall = command.match(/\bmvnw?\b/g)?.length === 1
        return withArguments(tool, command, (args) => {
          // Otherwise the modules that these depend on would come from the repository, without the change.
          const alsoMake = / (-pl|--projects)\b/.test(args) ? ' --also-make' : ''
          const kept = args.replace(/ (-q|--quiet|-ff|--fail-fast)(?= |$)/g, '')
          return flags + alsoMake + selecting(args, isOnlyCall) + kept
        })
      },
      env: {
        ...jvmEnvironment(cwd, env),
        // A module whose tests fail would stop those that depend on it.
        MAVEN_OPTS: `${forksTests ? quickStart : ''} ${env.MAVEN_OPTS} -Dmaven.test.failure.ignore=true -Dsurefire.skipAfterFailureCount=0`,
      },
    }
  },

  // These add to the options of the tests' JVM, where `argLine` would replace the project's own.
  coverage: jvmCoverage((option) => {
    const flags = ['surefire', 'failsafe'].map((plugin) => ` "-Dmaven.${plugin}.debug='${option}'"`).join('')
    return { command: (command) => withArguments(tool, command, (args) => flags + args) }
  }),

  finishedIn: (line) => Number(/Tests run: (\d+),.* Time elapsed/.exec(line)?.[1] ?? 0),

  missing: async ({ output }) => [
    ...missingJava(output),
    ...captures(
      output,
      /^\[(?:ERROR|FATAL)\] .*offline mode and the artifact (\S+) has not been downloaded/gm,
      /^\[ERROR\] No plugin found for prefix '(.+?)'/gm,
      /^\[ERROR\] Could not create local repository at (\S+)/gm,
      /wrapper\/dists\/([\w.-]+).*: (?:Read-only file system|Operation not permitted)$/gm,
      /^(?:wget|curl): Failed to fetch \S*\/(\S+)/gm,
    ),
    ...(/org\.apache\.maven\.wrapper\.(DefaultDownloader|MavenWrapperMain$)/m.test(output)
      ? ['the Maven that mvnw asks for']
      : []),
  ],
}
