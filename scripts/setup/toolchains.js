// The runners' tests use the real tools. Under CI none may be skipped, so this installs those that are missing.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { npm, onPath, run, say, stop, toolsFolder } from './run.js'
import { ensurePackages } from './system.js'

const fromDebian = {
  javac: 'default-jdk-headless',
  mvn: 'maven',
  go: 'golang-go',
  cargo: 'cargo',
  chromium: 'chromium',
  'cargo-clippy': 'rust-clippy',
}

/**
 * Adds the program to the end of this run's PATH, from a folder of its own in the user's cache.
 * @param {string} program
 * @param {(folder: string) => boolean} install
 */
function ensureProgram(program, install) {
  if (onPath(program)) return
  const folder = join(toolsFolder, program)
  if (!existsSync(join(folder, 'bin', program))) {
    say(`Installing ${program} into ${folder}`)
    if (!install(folder)) stop(`The tests need ${program}, and it could not be installed.`)
  }
  process.env.PATH += delimiter + join(folder, 'bin')
}

/** @param {string} name */
const fromPyPI = (name) => (/** @type {string} */ folder) =>
  run('python3', ['-m', 'venv', folder]) && run(join(folder, 'bin/pip'), ['install', '--quiet', name])

/** @param {string[]} wanted */
const fromConda =
  (...wanted) =>
  (/** @type {string} */ folder) =>
    run('micromamba', ['create', '-qy', '-p', folder, '-c', 'conda-forge', ...wanted])

/** @param {string} wanted */
const fromGo = (wanted) => (/** @type {string} */ folder) =>
  run('go', ['install', wanted], { env: { ...process.env, GOBIN: join(folder, 'bin') } })

/** @param {string} folder */
function installEslint(folder) {
  if (!npm(['install', 'eslint@10'], folder)) return false
  symlinkSync('node_modules/.bin', join(folder, 'bin'))
  return true
}

const agents = ['opencode-ai@1.19.5', '@qwen-code/qwen-code@0.24.4', '@anthropic-ai/claude-code@2.1.358']

/** Real coding agents, which go ahead of any that are installed, since each release may behave differently. */
function ensureAgents() {
  const folder = join(toolsFolder, 'agents')
  const done = join(folder, 'installed')
  if (!existsSync(done) || readFileSync(done, 'utf8') !== agents.join()) {
    say(`Installing ${agents.join(', ')} into ${folder}`)
    if (!npm(['install', ...agents], folder)) stop('The agents that the tests need could not be installed.')
    writeFileSync(done, agents.join())
  }
  process.env.PATH = join(folder, 'node_modules/.bin') + delimiter + process.env.PATH
}

export function ensureToolchains() {
  const packages = Object.entries(fromDebian).flatMap(([program, name]) => (onPath(program) ? [] : [name]))
  if (!ensurePackages(packages)) stop('The toolchains that the tests need could not be installed.')
  // Debian's Gradle is from 2017. Without its dependencies, conda-forge's runs on the Java that is here.
  ensureProgram('gradle', fromConda('--no-deps', 'gradle=9.3.1=h707e725_0'))
  ensureProgram('bun', fromConda('bun'))
  ensureProgram('code-server', fromConda('code-server'))
  ensureProgram('actionlint', fromConda('actionlint'))
  ensureProgram('in-toto-verify', fromPyPI('in-toto'))
  // Only the tools of the compiler's own version of LLVM can read its profiles.
  const llvm = /^LLVM version: (\d+)/m.exec(String(execFileSync('rustc', ['-vV'])))?.[1]
  ensureProgram(`llvm-cov-${llvm}`, fromConda(`llvm-tools-${llvm}`))
  ensureProgram('uv', fromPyPI('uv'))
  ensureProgram('poetry', fromPyPI('poetry'))
  ensureProgram('ruff', fromPyPI('ruff'))
  ensureProgram('mypy', fromPyPI('mypy'))
  ensureProgram('pyright', fromPyPI('pyright[nodejs]'))
  ensureProgram('eslint', installEslint)
  ensureProgram('staticcheck', fromGo('honnef.co/go/tools/cmd/staticcheck@v0.8.2'))
  ensureAgents()
}
