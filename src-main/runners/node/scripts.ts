// Package scripts: which of them are checks, and what they come down to.
import { join } from 'node:path'
import picomatch from 'picomatch'
import { canonicalJson } from '../../core/bytes.ts'
import { type CheckKind, checkKinds } from '../../core/check.ts'
import { readText } from '../../platform/files.ts'
import type { Commands } from '../adapter.ts'
import { type Package, type PackageManager, packageManager, programOf, readPackages } from './packages.ts'

const scriptNames: Record<CheckKind, string[]> = {
  test: ['test', 'test:unit', 'test:ci', 'tests'],
  lint: ['lint', 'lint:check', 'check:lint', 'test:lint'],
  typecheck: ['typecheck', 'type-check', 'check-types', 'check:types', 'tsc', 'test:types', 'types', 'check'],
  build: ['build'],
}

export const lifecycle = (name: string): string[] => [`pre${name}`, name, `post${name}`]

const checkNames = Object.values(scriptNames).flat().flatMap(lifecycle)

/** Each goes on after a package fails. Yarn 1 can't, and npm reads its workspaces just as well. */
const inEveryPackage: Record<PackageManager, (script: string) => string> = {
  npm: (script) => `npm run ${script} --workspaces --if-present`,
  yarn: (script) => `npm run ${script} --workspaces --if-present`,
  pnpm: (script) => `pnpm --recursive --no-bail run ${script}`,
  'yarn-berry': (script) => `yarn workspaces foreach --all run ${script}`,
  bun: (script) => `bun run --filter "*" ${script}`,
}

const rewritesFiles =
  /\s--(fix|write|apply)(-unsafe)?(?![\w=-])|\b(prettier|gofmt) [^&|;]*-w\b|\bdprint fmt\b/
const checksTypes = /\b((vue-)?tsc|tsgo|tsd|flow|svelte-check|astro check)\b/
const neverEnds = /\s--watch\b(?!=)|\btsc\b[^&|;]* -w\b/

/** Whether the script of this name is a check of this kind. Names such as `types` and `check` are used for much else. */
function isCheck({ manifest: { scripts } }: Package, kind: CheckKind, name: string): boolean {
  const script = expand(scripts[name] ?? '', scripts)
  if (script.trim() === '' || script.includes('no test specified')) return false
  if (kind === 'test' || kind === 'build') return true
  if (rewritesFiles.test(script) || neverEnds.test(script)) return false
  if (name !== 'types' && name !== 'check') return true
  // One that also runs the tests would run them twice.
  return (
    checksTypes.test(script) &&
    !/\btest\b/.test(scripts[name] ?? '') &&
    !script.includes(scripts.test || '\0')
  )
}

/** A task runner knows what each package's task needs first, and Nx also has tasks that are no script. */
async function taskCommand({ folder }: Package, name: string): Promise<string | null> {
  const [turbo, nx] = await Promise.all(['turbo.json', 'nx.json'].map((file) => readText(join(folder, file))))
  if (turbo?.includes(`"${name}"`)) return `turbo run ${name} --continue`
  return nx && new RegExp(`[":]${name}"`).test(nx) ? `nx run-many --target=${name}` : null
}

export async function packageCommands(root: string): Promise<Commands | null> {
  const [top, ...members] = await readPackages(root)
  if (!top) return null
  const manager = await packageManager(top)
  const program = programOf(manager)
  const commands: Commands = {}
  for (const kind of checkKinds) {
    const own = scriptNames[kind].find((name) => isCheck(top, kind, name))
    const shared = scriptNames[kind].find((name) => {
      const having = members.filter(({ manifest }) => manifest.scripts[name])
      const isFit = (member: Package) => isCheck(member, kind, name)
      return kind === 'test' ? having.some(isFit) : having.length > 0 && having.every(isFit)
    })
    // A script that hands over to the packages is a check only if theirs are.
    const handsOver = own && acrossPackages.test(top.manifest.scripts[own] ?? '')
    if (
      kind === 'lint' &&
      handsOver &&
      members.some(({ manifest }) => rewritesFiles.test(manifest.scripts[own] ?? ''))
    )
      continue
    // `bun test` is Bun's own runner, whatever the script says.
    if (own)
      commands[kind] = own === 'test' && manager !== 'bun' ? `${program} test` : `${program} run ${own}`
    else if (shared || kind === 'test') {
      const command =
        (await taskCommand(top, shared ?? 'test')) ?? (shared && inEveryPackage[manager](shared))
      if (command) commands[kind] = command
    }
  }
  return commands
}

export const scriptCall =
  /(?<![\w./-])(?:npm|pnpm|yarn|bun(?= +run))(?: +(?:-s|--silent))?(?: +run(?:-script)?)?(?: +(?:-s|--silent))? +([\w:.-]+)(?: +--(?= ))?/g
export const acrossPackages =
  /--workspaces?\b|\s-ws?\b|--recursive|--filter|\s-r\b|\bworkspaces? |\b(turbo|lerna|nx)\b/

/** Puts each package script's text, with its `pre` and `post` scripts, in the place of its call. */
export function expand(command: string, scripts: Record<string, string>, callers: string[] = []): string {
  if (acrossPackages.test(command)) return command
  return command.replace(scriptCall, (call, name: string) => {
    if (!Object.hasOwn(scripts, name) || callers.includes(name)) return call
    return lifecycle(name)
      .filter((step) => Object.hasOwn(scripts, step))
      .map((step) => expand(scripts[step] ?? '', scripts, [...callers, name]))
      .join(' && ')
  })
}

/** Reads a part of a package.json. One that is not JSON is all of it that part. */
export const manifestPart = (pick: (manifest: Record<string, unknown>) => unknown) => (text: string) => {
  try {
    return canonicalJson(pick(JSON.parse(text.replace(/^\uFEFF/, '')) as Record<string, unknown>))
  } catch {
    return text
  }
}

export const manifestKeys = (...keys: string[]) =>
  manifestPart((manifest) => keys.map((key) => manifest[key] ?? null))

/** The scripts of the checks. They may call any other, so this follows the names that they mention. */
export function checkScripts(manifest: Record<string, unknown>): Record<string, string | undefined> {
  const scripts = (manifest.scripts ?? {}) as Record<string, string>
  const reached = new Set(
    Object.keys(scripts).filter((name) => name.includes('test') || checkNames.includes(name)),
  )
  for (const name of reached) {
    for (const word of String(scripts[name]).split(/[^\w:.*-]+/)) {
      const named = (other: string) => word !== '' && picomatch.isMatch(other, word)
      for (const other of Object.keys(scripts).filter(named)) reached.add(other)
    }
  }
  return Object.fromEntries([...reached].map((name) => [name, scripts[name]]))
}
