import { join } from 'node:path'
import type { Framework } from '../core/check.ts'
import { readText } from '../platform/files.ts'
import { declaredPackages, type Package } from './packages.ts'

export interface TestCommand {
  command: string
  script: string
  framework: Framework
  /** The runner writes its own report, so TAP in the output is not to be believed. */
  reportsToFile: boolean
}

const scriptCall =
  /(?<![\w./-])(?:npm|pnpm|yarn)(?: +(?:-s|--silent))?(?: +run(?:-script)?)?(?: +(?:-s|--silent))? +([\w:.-]+)(?: +--(?= ))?/g
const acrossPackages =
  /--workspaces?\b|\s-ws?\b|--recursive|--filter|\s-r\b|\bworkspaces? |\b(turbo|lerna|nx)\b/

/** Puts each package script's text, with its `pre` and `post` scripts, in the place of its call. */
function expand(command: string, scripts: Record<string, string>, callers: string[] = []): string {
  if (acrossPackages.test(command)) return command
  return command.replace(scriptCall, (call, name: string) => {
    if (!Object.hasOwn(scripts, name) || callers.includes(name)) return call
    return [`pre${name}`, name, `post${name}`]
      .filter((step) => Object.hasOwn(scripts, step))
      .map((step) => expand(scripts[step] ?? '', scripts, [...callers, name]))
      .join(' && ')
  })
}

const program = (names: string) =>
  new RegExp(`(?:^|[\\s/\\\\"'(;&|])(?:${names})(?:\\.[cm]?js)?(?=$|[\\s"');&|])`)

const runners: [RegExp, Framework | 'tape'][] = [
  [program('vitest'), 'vitest'],
  [program('jest|(?:react-scripts|craco) test'), 'jest'],
  [program('_?mocha|ts-mocha'), 'mocha'],
  [/\b(node|tsx)\b[^&|;]* --test(?![\w-])|\bborp\b|['"]node:test['"]/, 'node:test'],
  [program('tape'), 'tape'],
  [program('pytest|py\\.test'), 'pytest'],
  [program('go test'), 'go'],
  [program('cargo(?: \\+\\S+)? test'), 'cargo'],
  [program('tap|bats|--tap'), 'tap'],
]

const runnerIn = (text: string) => runners.find(([pattern]) => pattern.test(text))?.[1]

/** What the script hands over to: a make target, the imports of a script, or other packages' scripts. */
async function textBehind(script: string, root: string, packages: Package[]): Promise<string> {
  const target = /\bmake +([\w-]+)/.exec(script)?.[1]
  if (target) {
    const makefile = (await readText(join(root, 'Makefile'))) ?? ''
    return (
      new RegExp(`^${target}\\s*:.*((?:\\r?\\n\\t.*)*)`, 'm').exec(makefile)?.[1]?.replaceAll('@', '') ?? ''
    )
  }
  const file = /[\w./-]+\.([cm]?[jt]s|sh)\b/.exec(script)
  const source = file && (await readText(join(root, file[0])))
  if (source)
    return file[1] === 'sh' ? source : (source.match(/(?:from |require\()['"][\w:]+['"]/g)?.join(' ') ?? '')
  if (!acrossPackages.test(script) && !/\b(npm-run-all|run-[sp]|concurrently)\b/.test(script)) return ''
  return packages
    .flatMap(({ manifest: { scripts } }) =>
      Object.entries(scripts).map(([name, text]) => (name.includes('test') ? expand(text, scripts) : '')),
    )
    .join('\n')
}

/** A first guess at the runner. The reports of a run have the last word. */
export async function describeTestCommand(
  command: string,
  root: string,
  packages: Package[],
): Promise<TestCommand> {
  const script = expand(command, packages[0]?.manifest.scripts ?? {})
  const hasTape = /\bnode\b/.test(script) && packages.flatMap(declaredPackages).includes('tape')
  const runner =
    runnerIn(script) ?? runnerIn(await textBehind(script, root, packages)) ?? (hasTape ? 'tape' : undefined)
  const framework = runner === 'tape' ? 'tap' : (runner ?? 'exit-code')
  return { command, script, framework, reportsToFile: runner !== undefined && runner !== 'tap' }
}
