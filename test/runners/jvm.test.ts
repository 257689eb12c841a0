import { exec } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { toolsFolder } from '../../scripts/setup/run.js'
import { installCommand } from '../../src-main/runners/install.ts'
import { quickStart } from '../../src-main/runners/jvm/language.ts'
import { readTree, tempFolder } from '../support/folders.ts'
import { measure } from './coverage.ts'
import { builds, cart, clamp, jupiterTest, sources } from './jvm-project.ts'
import { needs, openProject, runProject, setVariable, statuses } from './project.ts'

const core = 'core/src/test/java/shop/CartTest.java'
const app = 'app/src/test/java/shop/CartTest.java'
const old = (name: string) => `old/src/test/java/shop/${name}.java`

/** The tests' downloads are kept between runs, apart from the user's own. */
const tools = {
  maven: { program: 'mvn', variable: 'MAVEN_OPTS', prefix: '-Dmaven.repo.local=' },
  gradle: { program: 'gradle', variable: 'GRADLE_USER_HOME', prefix: '' },
} as const

test.for(['maven', 'gradle'] as const)(
  '%s reports every module, runs single cases, and never uses what is stale',
  { timeout: 600_000 },
  async (framework, { skip }) => {
    const { program, variable, prefix } = tools[framework]
    needs({ skip }, `A JDK or ${program}`, `javac -version && ${program} --version`)
    const files = { ...builds[framework], ...sources }
    setVariable(variable, prefix + tempFolder())
    expect(await runProject(files)).toMatchObject({
      outcome: 'missing_dependencies',
      problem: expect.stringMatching(/^Not installed: org\.(apache\.maven\.plugins|junit\.jupiter):/),
    })

    setVariable(variable, prefix + join(toolsFolder, `test-${framework}`))
    const cwd = tempFolder(files)
    await promisify(exec)((await installCommand(cwd))!, {
      cwd,
      env: { ...process.env, JAVA_TOOL_OPTIONS: quickStart },
    })
    const project = await openProject(files)

    const first = await project.run()
    expect(statuses(first), first.output).toEqual({
      [`${core} > CartTest > adds`]: 'failed',
      [`${core} > CartTest > later`]: 'skipped',
      [`${core} > CartTest > rows[1]`]: 'passed',
      [`${core} > CartTest > rows[2]`]: 'failed',
      [`${core} > CartTest > Empty > adds`]: 'passed',
      [`${core} > RatesTest > exist`]: 'passed',
      [`${app} > CartTest > limit`]: 'passed',
      [`${old('RowsTest')} > RowsTest > positive[0]`]: 'passed',
    })
    expect(first).toMatchObject({
      framework,
      outcome: 'failed',
      loadErrors: [{ file: old('BrokenTest'), message: expect.stringContaining('no database') }],
    })
    expect(first.tests.find(({ status }) => status === 'failed')?.message).toMatch(
      /but was[^]*CartTest\.java:\d/,
    )

    // Nothing has changed, so nothing is compiled, and yet the tests run.
    const cases = first.tests.filter(({ name }) => /Empty|rows|positive/.test(name))
    const again = await project.run({ only: { testFiles: [], changedFiles: [], cases } })
    expect(statuses(again), again.output).toEqual(statuses({ ...first, tests: cases }))
    expect(again).toMatchObject({ partial: true, loadErrors: [] })
    expect(again.output).not.toMatch(/Compiling \d|compile\w*Java$/m)

    await project.edit('core/src/main/java/shop/Cart.java', cart('+', 2))
    await project.workspace.write('core/src/main/resources/rates.txt', null)
    await project.edit(old('RowsTest'), 'package shop; public class RowsTest { int n = missing(); }')
    await project.edit(clamp.path, clamp.text)
    await project.edit(clamp.testPath, clamp.test)
    const { check: edited, ran } = await measure(project, clamp.path, clamp.text)
    expect(ran, edited.output).toEqual({
      loaded: clamp.testPath,
      heading: clamp.testPath,
      passing: clamp.testPath,
    })
    expect(statuses(edited), edited.output).toEqual({
      [`${core} > CartTest > adds`]: 'passed',
      [`${core} > CartTest > later`]: 'skipped',
      [`${core} > CartTest > rows[1]`]: 'passed',
      [`${core} > CartTest > rows[2]`]: 'passed',
      [`${core} > CartTest > Empty > adds`]: 'passed',
      [`${core} > RatesTest > exist`]: 'failed',
      [`${app} > CartTest > limit`]: 'failed',
      [`${clamp.testPath} > ClampTest > keeps`]: 'passed',
    })
    expect(edited.loadErrors).toEqual([
      { file: old('RowsTest'), message: expect.stringContaining('missing()') },
    ])

    await project.workspace.write(old('RowsTest'), null)
    const exits = 'app/src/test/java/shop/ExitTest.java'
    await project.edit(exits, jupiterTest('class ExitTest { @Test void exits() { System.exit(0); } }'))
    const exited = await project.run({ only: { testFiles: [exits], changedFiles: [] } })
    expect(exited, exited.output).toMatchObject({ outcome: 'failed', partial: true })
    expect(exited.tests.filter(({ status }) => status === 'passed')).toEqual([])
    if (framework === 'maven') expect(exited.output).not.toContain('Building old')
    expect(exited.loadErrors.map(({ file }) => file)).not.toContain(old('BrokenTest'))
  },
)

test.runIf(process.platform === 'linux')(
  "a check reads the user's downloads, and can't change them or steer a later check",
  async () => {
    const release = 'wrapper/dists/gradle-1-bin/hash'
    const users = tempFolder({
      'maven/a.jar': 'maven ',
      'gradle/caches/modules-2/b.jar': 'gradle ',
      [`gradle/${release}/gradle-1/bin/gradle`]: 'release ',
      'gradle/gradle.properties': 'password',
    })
    const untouched = readTree(users)
    setVariable('MAVEN_OPTS', `-Dmaven.repo.local=${users}/maven`)
    setVariable('GRADLE_USER_HOME', `${users}/gradle`)
    const script = `exec 2>/dev/null
for file in ${users}/maven/a.jar "$GRADLE_RO_DEP_CACHE/modules-2/b.jar" "$GRADLE_USER_HOME/${release}/gradle-1/bin/gradle" \\
  ${users}/gradle/gradle.properties "$GRADLE_USER_HOME/init.gradle"; do cat "$file"; echo changed > "$file"; done
touch "$GRADLE_USER_HOME/${release}/gradle-1-bin.zip.lck" && echo locked`
    const project = await openProject({ 'build.gradle': '', 'check.sh': script }, { test: 'sh ./check.sh' })
    const outputs = [(await project.run()).output, (await project.run()).output]
    expect(outputs).toEqual(['maven gradle release locked\n', 'maven gradle release locked\n'])
    expect(readTree(users)).toEqual(untouched)
  },
)
