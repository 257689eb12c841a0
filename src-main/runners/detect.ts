import { glob, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { type CheckKind, checkKinds, type CheckSettings } from '../core/check.ts'
import { exists, readText } from '../platform/files.ts'
import { type Package, type PackageManager, packageManager, programOf, readPackages } from './packages.ts'
import { pytestCommandFor, readPythonProject } from './python.ts'

type Commands = CheckSettings['commands']

const scriptNames: Record<CheckKind, string[]> = {
  test: ['test', 'test:unit', 'test:ci', 'tests'],
  lint: ['lint'],
  typecheck: ['typecheck', 'type-check', 'check-types', 'check:types', 'tsc'],
  build: ['build'],
}

/** Each goes on after a package fails. Yarn 1 can't, and npm reads its workspaces just as well. */
const inEveryPackage: Record<PackageManager, (script: string) => string> = {
  npm: (script) => `npm run ${script} --workspaces --if-present`,
  yarn: (script) => `npm run ${script} --workspaces --if-present`,
  pnpm: (script) => `pnpm --recursive --no-bail run ${script}`,
  'yarn-berry': (script) => `yarn workspaces foreach --all run ${script}`,
}

function hasScript({ manifest }: Package, name: string): boolean {
  const script = manifest.scripts[name] ?? ''
  return script.trim() !== '' && !script.includes('no test specified')
}

async function packageCommands(root: string): Promise<Commands> {
  const [top, ...members] = await readPackages(root)
  if (!top) return {}
  const manager = await packageManager(top)
  const program = programOf(manager)
  const commands: Commands = {}
  for (const kind of checkKinds) {
    const own = scriptNames[kind].find((name) => hasScript(top, name))
    const shared = scriptNames[kind].find((name) => members.some((member) => hasScript(member, name)))
    if (own) commands[kind] = own === 'test' ? `${program} test` : `${program} run ${own}`
    else if (shared) commands[kind] = inEveryPackage[manager](shared)
  }
  return commands
}

/** Names at the top of the project and in its usual test folders. */
async function likelyTestFiles(root: string): Promise<string[]> {
  const lists = ['.', 'src', 'test', 'tests'].map(async (folder) =>
    (await readdir(join(root, folder)).catch(() => [])).map((name) => join(folder, name)),
  )
  return (await Promise.all(lists)).flat()
}

async function usesPytest(root: string, files: string[]): Promise<boolean> {
  if (files.some((file) => /(^|[\\/])(test_.*|.*_test|conftest)\.py$|^pytest\.(ini|toml)$/.test(file)))
    return true
  // Many packages keep their tests inside themselves.
  const nested = glob('{*,src/*}/{test,tests}/{test_*,*_test}.py', { cwd: root })
  if ((await Array.fromAsync(nested)).length > 0) return true
  const settings = [...(await readPythonProject(root)).values(), await readText(join(root, 'tox.ini'))]
  return settings.some((text) => text?.includes('pytest'))
}

async function usesNodeTest(root: string, files: string[]): Promise<boolean> {
  for (const file of files.filter((name) => /test.*\.[cm]?[jt]s$/.test(name)).slice(0, 20)) {
    if (/['"]node:test['"]/.test((await readText(join(root, file))) ?? '')) return true
  }
  return false
}

async function toolchainCommands(root: string): Promise<Commands> {
  if (await exists(join(root, 'go.mod'))) return { test: 'go test ./...', lint: 'go vet ./...' }
  const cargo = await readText(join(root, 'Cargo.toml'))
  if (cargo !== null) return { test: /^\[workspace\]/m.test(cargo) ? 'cargo test --workspace' : 'cargo test' }
  const files = await likelyTestFiles(root)
  if (await usesPytest(root, files)) return { test: await pytestCommandFor(root) }
  if (await usesNodeTest(root, files)) return { test: 'node --test' }
  return /^test\s*:/m.test((await readText(join(root, 'Makefile'))) ?? '') ? { test: 'make test' } : {}
}

/** Reads the project's files and runs none of its code. */
export async function detectChecks(root: string): Promise<CheckSettings> {
  const scripts = await packageCommands(root)
  return {
    commands: scripts.test ? scripts : { ...(await toolchainCommands(root)), ...scripts },
    junitFile: null,
    envFiles: [],
    envVariables: [],
    ports: [],
    allowNetwork: false,
    setUp: null,
    tearDown: null,
    serial: null,
    timeLimitSeconds: null,
  }
}
