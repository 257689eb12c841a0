// Gradle must write to its home, so checks get one of their own that reads from the user's.
import { globSync, lstatSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { sha256 } from '../../core/bytes.ts'
import type { ToolSetup } from '../../sandbox/launch.ts'
import type { ProjectFacts } from '../adapter.ts'
import { runnerFile } from '../files.ts'
import { javaHome } from '../jvm/language.ts'

export const usersHome = (): string => process.env.GRADLE_USER_HOME || join(javaHome(), '.gradle')

const options = [
  '-Dorg.gradle.daemon=false',
  '-Dorg.gradle.console=plain',
  '-Dorg.gradle.welcome=never',
  '-Dorg.gradle.vfs.watch=false',
  '-Dorg.gradle.project.kotlin.compiler.execution.strategy=in-process',
  // A cached configuration would leave out the init script.
  '-Dorg.gradle.configuration-cache=false',
  '-Dorg.gradle.unsafe.configuration-cache=false',
  '-Dorg.gradle.unsafe.isolated-projects=false',
]

/** Undoes what an earlier check may have left to steer later ones, and follows no link that it left. */
function furnish(home: string, releases: string[]): void {
  if (!lstatSync(home, { throwIfNoEntry: false })?.isDirectory()) rmSync(home, { force: true })
  for (const name of ['init.d', 'init.gradle', 'init.gradle.kts', 'gradle.properties', 'wrapper'])
    rmSync(join(home, name), { recursive: true, force: true })
  mkdirSync(home, { recursive: true })
  symlinkSync(runnerFile('gradle/init.d'), join(home, 'init.d'), 'junction')
  // The wrapper writes a lock beside its release, so the folder around that must be the check's own.
  for (const release of releases) {
    mkdirSync(dirname(join(home, release)), { recursive: true })
    symlinkSync(join(usersHome(), release), join(home, release), 'junction')
  }
}

export function gradleSetup({ sandbox, cacheFolder, env }: ProjectFacts): ToolSetup {
  const cwd = usersHome()
  const GRADLE_OPTS = [env.GRADLE_OPTS ?? '', ...options].join(' ').trim()
  if (sandbox === 'none') return { env: () => ({ GRADLE_OPTS, GRADLE_USER_HOME: cwd }) }
  const releases = globSync('wrapper/dists/*/*/*', { cwd }).filter((path) => !/\.(lck|part)$/.test(path))
  const jdks = globSync('jdks/{*,*/*,*/Contents/Home}/release', { cwd }).map((path) =>
    join(cwd, dirname(path)),
  )
  return {
    // gradle.properties and the init scripts hold passwords, and stay hidden.
    shown: ['caches/modules-2', 'wrapper/dists', 'jdks'].map((name) => join(cwd, name)),
    env(workspace) {
      // One for each workspace, since Gradles in two sandboxes can't ask each other to give up a lock.
      const home = join(cacheFolder, `gradle-${sha256(workspace).slice(0, 8)}`)
      furnish(home, releases)
      return {
        GRADLE_USER_HOME: home,
        GRADLE_RO_DEP_CACHE: join(cwd, 'caches'),
        GRADLE_OPTS:
          jdks.length > 0
            ? `${GRADLE_OPTS} "-Dorg.gradle.java.installations.paths=${jdks.join()}"`
            : GRADLE_OPTS,
      }
    },
  }
}
