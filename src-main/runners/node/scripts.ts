// Package scripts: which of them are checks, and what they come down to.
import picomatch from 'picomatch'
import { canonicalJson } from '../../core/bytes.ts'
import { type CheckKind, checkKinds } from '../../core/check.ts'
import type { Commands } from '../adapter.ts'
import { type Package, type PackageManager, packageManager, programOf, readPackages } from './packages.ts'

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

export async function packageCommands(root: string): Promise<Commands | null> {
  const [top, ...members] = await readPackages(root)
  if (!top) return null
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

const scriptCall =
  /(?<![\w./-])(?:npm|pnpm|yarn)(?: +(?:-s|--silent))?(?: +run(?:-script)?)?(?: +(?:-s|--silent))? +([\w:.-]+)(?: +--(?= ))?/g
export const acrossPackages =
  /--workspaces?\b|\s-ws?\b|--recursive|--filter|\s-r\b|\bworkspaces? |\b(turbo|lerna|nx)\b/

/** Puts each package script's text, with its `pre` and `post` scripts, in the place of its call. */
export function expand(command: string, scripts: Record<string, string>, callers: string[] = []): string {
  if (acrossPackages.test(command)) return command
  return command.replace(scriptCall, (call, name: string) => {
    if (!Object.hasOwn(scripts, name) || callers.includes(name)) return call
    return [`pre${name}`, name, `post${name}`]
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
    Object.keys(scripts).filter((name) => /test|^(pre|post)?(lint|typecheck|build)$/.test(name)),
  )
  for (const name of reached) {
    for (const word of String(scripts[name]).split(/[^\w:.*-]+/)) {
      const named = (other: string) => word !== '' && picomatch.isMatch(other, word)
      for (const other of Object.keys(scripts).filter(named)) reached.add(other)
    }
  }
  return Object.fromEntries([...reached].map((name) => [name, scripts[name]]))
}
