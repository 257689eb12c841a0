import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bytesOf } from '../../src-main/core/bytes.ts'
import { detectChecks } from '../../src-main/runners/detect.ts'
import { installCommand } from '../../src-main/runners/install.ts'
import { isTestFile, touchedTests } from '../../src-main/runners/test-files.ts'
import { tempFolder, writeFiles } from '../support/folders.ts'
import { setVariable } from './project.ts'

test.skipIf(process.platform === 'win32').for([
  ['mvn', 'pom.xml', '.mvn/wrapper/maven-wrapper.properties', 'MAVEN_USER_HOME', 'tool-1/hash/bin/mvn'],
  [
    'gradle',
    'build.gradle.kts',
    'gradle/wrapper/gradle-wrapper.properties',
    'GRADLE_USER_HOME',
    'tool-1-bin/hash/tool-1/bin/gradle',
  ],
])('an installed %s stands in for a wrapper that has not downloaded its release', async (row) => {
  const [program, manifest, properties, homeVariable, release] = row as [
    string,
    string,
    string,
    string,
    string,
  ]
  const root = tempFolder({
    [manifest]: '',
    [`${program}w`]: '',
    [properties]: 'distributionUrl=https\\://example.invalid/tool-1-bin.zip\n',
  })
  const [home, programs] = [tempFolder(), tempFolder()]
  setVariable(homeVariable, home)
  setVariable('PATH', programs)
  setVariable('CI', 'true')
  const command = async () => (await detectChecks(root)).commands.test

  expect(await command()).toBe(`sh ./${program}w test`)
  chmodSync(join(root, `${program}w`), 0o755)
  writeFiles(programs, { [program]: '' })
  expect(await command()).toBe(`${program} test`)
  expect(await installCommand(root)).toMatch(new RegExp(`^\\(\\./${program}w .* \\|\\| ${program} `))
  writeFiles(home, { [`wrapper/dists/${release}`]: '' })
  expect(await command()).toBe(`./${program}w test`)
})

const pom = `<project><properties><slow>**/Slow*</slow><guava>1</guava></properties>
<dependencies><dependency><artifactId>junit</artifactId><scope>test</scope></dependency></dependencies>
<build><plugins>
  <plugin><artifactId>maven-jar-plugin</artifactId><configuration><index>true</index></configuration></plugin>
  <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.1</version>
    <configuration><excludes><exclude>\${slow}</exclude></excludes></configuration></plugin>
</plugins></build></project>`

const script = `version = '1' // to test soon
dependencies {
  testImplementation 'org.springframework.boot:spring-boot-starter-test:3.1'
}
tasks.withType(Test).configureEach {
  systemProperty 'brace', '}'
  maxHeapSize = '1g'
}
jar { enabled = true }
`

test.each([
  ['pom.xml', '**/Slow*', '**/*', true],
  ['pom.xml', '</excludes>', '<exclude>Cart*</exclude></excludes>', true],
  ['pom.xml', '<guava>', '<skipTests>true</skipTests><guava>', true],
  ['pom.xml', '<guava>', '<maven.test.skip>true</maven.test.skip><guava>', true],
  ['pom.xml', '<guava>1', '<guava>2', false],
  ['pom.xml', '3.1', '3.2', false],
  ['pom.xml', '<index>true', '<index>false', false],
  ['pom.xml', '<excludes>', '\n<!-- slow -->\n<excludes>', false],
  ['pom.xml', '</dependencies>', '<dependency><scope>test</scope></dependency></dependencies>', false],
  ['build.gradle', "maxHeapSize = '1g'", "exclude '**/Cart*'", true],
  ['build.gradle', 'jar {', 'test.enabled = false\njar {', true],
  ['build.gradle', 'jar {', 'tasks.named("integrationTest") { onlyIf { false } }\njar {', true],
  ['build.gradle', "'1' // to test soon", "'2' // test passed", false],
  ['build.gradle', '3.1', '3.2', false],
  ['build.gradle', 'enabled = true', 'enabled = false', false],
])('in %s, whether %j to %j changes test settings', (path, from, to, counts) => {
  const text = path === 'pom.xml' ? pom : script
  expect(text).toContain(from)
  const touched = touchedTests({ path, base: bytesOf(text), next: bytesOf(text.replace(from, to)) })
  expect(touched !== null).toBe(counts)
})

test.each([
  ['core/src/main/java/shop/spec/KeySpec.java', false],
  ['src/main/java/shop/test/Harness.java', false],
  ['src/integrationTest/kotlin/CartIT.kt', true],
  ['src/test/resources/sample/src/main/java/Sample.java', true],
])('whether %s is a test file', (path, expected) => expect(isTestFile(path)).toBe(expected))
