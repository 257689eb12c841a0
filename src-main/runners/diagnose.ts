// Tells a check that could not do its job from one that found a fault.
import { realpath } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import type { CheckResult } from '../core/check.ts'
import { firstFew } from '../core/words.ts'
import { pathInside } from '../platform/files.ts'
import type { PreparedProject } from '../sandbox/launch.ts'
import { ruleFor } from '../sandbox/profiles/access.ts'
import { installCommand } from './install.ts'
import { runners } from './registry.ts'
import { captures } from './text.ts'

type Failure = Pick<CheckResult, 'tests' | 'loadErrors' | 'output' | 'exitCode'>

const messagesOf = (results: readonly { message?: string }[]) =>
  results.flatMap(({ message }) => message ?? [])

const missingPrograms = [
  /^(?:[^\n:]*sh|\S*env|make|[^\n:]*\/runners\/\w+\/bin\/\w+): (?:(?:line )?\d+: )?(?:exec: )?['‘]?([\w.-]+)['’]?: (?:(?:command )?not found|No such file or directory)/gm,
  /^'([\w.-]+)' is not recognized as an internal or external command/gm,
]

// A test may well print that some program was not found.
const shellGaveUp = ({ exitCode, tests }: Failure) => exitCode === 127 || tests.length === 0

const programsNotFound = (failure: Failure) =>
  shellGaveUp(failure) ? captures(failure.output, ...missingPrograms) : []

const notThere =
  /^.*(not found|No such file or directory|Operation not permitted|Cannot find module|bad interpreter).*$/gm

/** A program on the user's PATH, or a file that it needs, which is there and which the check could not see. */
export async function hiddenTool(
  failure: Failure,
  { root, env, rules }: PreparedProject,
): Promise<string | null> {
  if (!shellGaveUp(failure)) return null
  const folders = (env.PATH ?? '').split(delimiter)
  const onPath = programsNotFound(failure).flatMap((name) => folders.map((folder) => join(folder, name)))
  const named = captures(failure.output.match(notThere)?.join('\n') ?? '', /(?<![\w.])(\/[^\s:'"‘’]+)/g)
  const found = await Promise.all([...onPath, ...named].map((path) => realpath(path).catch(() => null)))
  const hidden = found.find(
    (path) => path && pathInside(root, path) === null && ruleFor(path, rules)?.access === 'hidden',
  )
  if (!hidden) return null
  return `The sandbox hides ${hidden}, which the check needs. Add its folder to the readable paths in the project's check settings.`
}

/** Only for what the project declares: a mistyped import is a fault in the code. */
export async function missingDependencies(failure: Failure, root: string): Promise<string | null> {
  const text = [
    ...messagesOf(failure.loadErrors),
    ...messagesOf(failure.tests).slice(0, 200),
    failure.output,
  ].join('\n')
  const declared = runners.map(
    async (runner) => (await runner.missing?.({ output: failure.output, text }, root)) ?? [],
  )
  const names = [...programsNotFound(failure), ...(await Promise.all(declared)).flat()]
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

/** A message that shows the source of every frame may mark the error's own lines with an E. */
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
