import { posix } from 'node:path'
import picomatch from 'picomatch'
import { canonicalJson, textOf } from '../core/bytes.ts'
import type { FileEdit } from '../core/revision.ts'

const matcher = (globs: string[]) => picomatch(globs, { dot: true, nocase: true })

const namedAsTest = matcher([
  '**/*[._-]{test,spec}.*',
  '**/{test,tests}.{js,cjs,mjs,jsx,ts,cts,mts,tsx,py,rs,rb,sh}',
  '**/test[-_]*.{js,cjs,mjs,ts,cts,mts,py}',
  '**/*.{snap,snapshot}',
])

const inTestFolder = matcher([
  '**/{test,tests,spec,specs,e2e,testdata,fixtures,tap-snapshots}/**',
  '**/__{tests,mocks,snapshots,fixtures}__/**',
])

const configuresRunner = matcher([
  '**/{vitest,jest,playwright,cypress,ava}.{config,workspace,setup}.*',
  '**/{vite,babel}.config.*',
  '**/{.mocharc,.taprc,.nycrc,.c8rc,.babelrc}{,.*}',
  '**/{mocha.opts,karma.conf.*,setupTests.*,node.config.json,.npmrc,.yarnrc,.yarnrc.yml}',
  '**/{conftest.py,sitecustomize.py,usercustomize.py,pytest.ini,.pytest.ini,pytest.toml,tox.ini,noxfile.py}',
  '**/.cargo/config{,.toml}',
  '**/run[-_]tests.*',
])

/** A test, or a snapshot, fixture or helper of one. */
export const isTestFile = (path: string): boolean => namedAsTest(path) || inTestFolder(path)

export const isRunnerConfig = (path: string): boolean => configuresRunner(path)

function manifestTestParts(text: string): string {
  try {
    const manifest = JSON.parse(text.replace(/^\uFEFF/, '')) as Record<string, unknown>
    const scripts = (manifest.scripts ?? {}) as Record<string, string>
    // The test script may call any other, so follow the names that it mentions.
    const reached = new Set(
      Object.keys(scripts).filter((name) => /test|^(pre|post)?(lint|typecheck|build)$/.test(name)),
    )
    for (const name of reached) {
      for (const word of String(scripts[name]).split(/[^\w:.*-]+/)) {
        const named = (other: string) => word !== '' && picomatch.isMatch(other, word)
        for (const other of Object.keys(scripts).filter(named)) reached.add(other)
      }
    }
    const runners = ['jest', 'mocha', 'tap', 'ava', 'vitest', 'c8', 'nyc'].map((key) => manifest[key] ?? null)
    return canonicalJson([Object.fromEntries([...reached].map((name) => [name, scripts[name]])), runners])
  } catch {
    return text
  }
}

/** The sections of a TOML or INI file whose header matches. */
const sections = (header: RegExp) => (text: string) =>
  text
    .split(/^(?=\[)/m)
    .filter((section) => header.test(section))
    .join('')

/** The parts that are about tests, in files that are also about something else. */
function testPartsReader(path: string): ((text: string) => string) | null {
  const name = posix.basename(path).toLowerCase()
  if (name === 'package.json') return manifestTestParts
  if (name === 'pyproject.toml' || name === 'setup.cfg') return sections(/^\[tool[.:]pytest/)
  if (name === 'cargo.toml')
    return sections(/^\[(\[test\]|profile\.test)|^(autotests|test|doctest|harness)\s*=/m)
  if (name === 'makefile')
    return (text) => text.match(/^(test|check)[\w-]*\s*:.*(\r?\n\t.*)*/gm)?.join('\n') ?? ''
  // Rust keeps unit tests in the source file, by convention at its end.
  if (name.endsWith('.rs')) return (text) => /^\s*#\[(cfg\(test\)|test)\][^]*/m.exec(text)?.[0].trim() ?? ''
  return null
}

/**
 * What the edit changes among existing tests, snapshots, runner config and test scripts, or null if nothing.
 * A new test is not such an edit; new runner config is, since it changes how the existing tests run.
 */
export function touchedTests({ path, base, next }: Pick<FileEdit, 'path' | 'base' | 'next'>): string | null {
  if (isRunnerConfig(path)) return 'test runner configuration'
  if (base === null) return /\.snap(shot)?$|(^|\/)__mocks__\//i.test(path) ? 'a snapshot or mock' : null
  if (isTestFile(path)) return 'an existing test, snapshot or fixture'
  const testParts = testPartsReader(path)
  if (!testParts) return null
  const after = next === null ? '' : testParts(textOf(next))
  return testParts(textOf(base)) === after ? null : 'the tests or test settings in this file'
}
