// Tells a check that could not do its job from one that found a fault.
import { dirname, join } from 'node:path'
import type { CheckResult } from '../core/check.ts'
import { firstFew } from '../core/words.ts'
import { exists } from '../platform/files.ts'
import { installCommand } from './install.ts'
import { declaredPackages, type Package } from './packages.ts'
import { readPythonProject } from './python.ts'

type Failure = Pick<CheckResult, 'tests' | 'loadErrors' | 'output' | 'exitCode'>

const messagesOf = (results: readonly { message?: string }[]) =>
  results.flatMap(({ message }) => message ?? [])
const captures = (text: string, pattern: RegExp) => [
  ...new Set([...text.matchAll(pattern)].map((match) => match[1] ?? '')),
]

async function isInstalled(name: string, folder: string): Promise<boolean> {
  if ((await exists(join(folder, 'node_modules', name))) || (await exists(join(folder, '.pnp.cjs'))))
    return true
  return dirname(folder) !== folder && isInstalled(name, dirname(folder))
}

async function missingPackages(text: string, packages: Package[]): Promise<string[]> {
  const complaint =
    /(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) ['"]?((?:@[\w.-]+\/)?\w[\w.-]*)/g
  const missing: string[] = []
  for (const name of captures(text, complaint)) {
    const needing = packages.filter((one) => declaredPackages(one).includes(name))
    const installed = await Promise.all(needing.map(({ folder }) => isInstalled(name, folder)))
    if (installed.includes(false)) missing.push(name)
  }
  return missing
}

/** Distributions whose module has another name, beyond a `py` or `python-` in front. */
const distributions = new Map([
  ['PIL', 'pillow'],
  ['bs4', 'beautifulsoup4'],
  ['sklearn', 'scikit-learn'],
  ['cv2', 'opencv-python'],
  ['attr', 'attrs'],
])

async function missingPythonModules(text: string, root: string): Promise<string[]> {
  const names = captures(text, /No module named '?(\w+)(?:'|$)/gm)
  if (names.length === 0) return []
  const declared = [...(await readPythonProject(root)).values()].join('\n')
  const requirement = (name: string) =>
    new RegExp(
      `(^\\s*|["'])(py|python[-_])?${(distributions.get(name) ?? name).replaceAll('_', '[-_.]')}(-binary)?\\s*($|["'<>=~!;[@])`,
      'im',
    )
  return names.filter((name) => name === 'pytest' || requirement(name).test(declared))
}

const missingPrograms = [
  /^(?:[^\n:]*sh|\S*env|make|[^\n:]*bin\/go\/go): (?:(?:line )?\d+: )?(?:exec: )?['‘]?([\w.-]+)['’]?: (?:(?:command )?not found|No such file or directory)/gm,
  /^'([\w.-]+)' is not recognized as an internal or external command/gm,
]

/** What Go, Cargo, Corepack and Yarn say when something declared would have to be downloaded. */
const notDownloaded = [
  /^go: downloading (\S+)(?=[^]{0,4000}?(?:GOPROXY=off|read-only file system|operation not permitted))/gm,
  /^go: (\S+)@\S+: module lookup disabled by GOPROXY=off/gm,
  /^error: (?:no matching package named|failed to download) `([\w-]+)/gm,
  /Network access disabled by the environment.*?\b(pnpm|yarn|npm)\b/g,
  /Couldn't find the (node_modules) state file/g,
]

/** Only for what the project declares: a mistyped import is a fault in the code. */
export async function missingDependencies(
  failure: Failure,
  root: string,
  packages: Package[],
): Promise<string | null> {
  const text = [
    ...messagesOf(failure.loadErrors),
    ...messagesOf(failure.tests).slice(0, 200),
    failure.output,
  ].join('\n')
  // A test may well print that some program was not found.
  const shellGaveUp = failure.exitCode === 127 || failure.tests.length === 0
  const programs = shellGaveUp ? missingPrograms.flatMap((pattern) => captures(failure.output, pattern)) : []
  const names = [
    ...programs,
    ...(await missingPackages(text, packages)),
    ...(await missingPythonModules(text, root)),
    ...notDownloaded.flatMap((pattern) => captures(failure.output, pattern)),
  ]
  if (names.length === 0) return null
  const install = await installCommand(root)
  const next = install
    ? `Install the project's dependencies with \`${install}\`, or put the tool on your PATH.`
    : 'Install it, or correct the command in the check settings.'
  return `Not installed: ${firstFew([...new Set(names)])}. ${next}`
}

const refused =
  /connect ECONNREFUSED \S+:\d|\[ECONNREFUSED\]|[Cc]onnection refused|actively refused|connect ENOENT \S+(sock|PGSQL)/
const unreachable =
  /getaddrinfo (EAI_AGAIN|ENOTFOUND)|connect ENETUNREACH|failure in name resolution|[Nn]etwork is unreachable|Name or service not known|no such host/
const assertion =
  /^(E\s+)?(\w*Assertion(Failed)?Error|Error: expect\(|assert |assertion )|^operator: (?!error|fail)|\b(want|expected)\b.{0,200}refused|refused.{0,200}\b(want|expected)\b/im

/** pytest shows the source of every frame, and marks the error's own lines with an E. */
const errorLines = (message: string) => message.match(/^E {2,}.*/gm) ?? message.split('\n')

/** A test that makes an assertion about a refused connection has reached all that it needs. */
export function unreachableService(failure: Failure): string | null {
  const messages = messagesOf([...failure.loadErrors, ...failure.tests])
  const complaints = (pattern: RegExp) =>
    (messages.length > 0 ? messages : [failure.output])
      .filter((message) => pattern.test(message) && !assertion.test(message))
      .flatMap((message) => errorLines(message).find((line) => pattern.test(line)) ?? [])
      .map((line) =>
        line
          .replace(/^(E +|Caused by: )/, '')
          .trim()
          .slice(0, 200),
      )
  const [local] = complaints(refused)
  if (local)
    return `The tests could not reach a service (${local}). Start it, and open its port in the project's check settings.`
  // A few tests that need the internet should not hold up the rest of a suite.
  const remote = complaints(unreachable)
  if (remote.length === 0 || remote.length * 5 < failure.tests.length) return null
  return `The tests could not reach the network (${remote[0]}). Allow it in the project's check settings.`
}
