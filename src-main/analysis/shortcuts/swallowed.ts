import { blockAt, indentedBlock } from '../../languages/blocks.ts'
import { statementsOf } from '../../languages/statements.ts'
import { normalised, wordsIn } from '../../languages/tokens.ts'
import { type EditedFile, introduced, replacedAt, type Version } from './edited-file.ts'
import { type Handler, handlersIn } from './handlers.ts'
import { lostErrors } from './lost-errors.ts'
import type { Condition, Suspect } from './suspect.ts'

const anyError = /^(Exception|BaseException|Throwable|RuntimeException|Error)$/
/** These come from a mistake in the code, and not from its input or its surroundings. */
const ofABug =
  /^(Type|Attribute|Name|UnboundLocal|Assertion|Index|ZeroDivision|Recursion)Error$|^(NullPointer|ClassCast|\w*OutOfBounds|Arithmetic)Exception$/
const expected =
  /^(Import|ModuleNotFound|OS|IO|File\w+|Permission|ProcessLookup|BrokenPipe|Cancelled|Timeout|EOF)Error$|^(Stop\w*Iteration|KeyboardInterrupt|GeneratorExit|(IO|Interrupted)Exception)$/
const cleansUp =
  /^(close|unlink|rm|rmdir|rmtree|remove|kill|destroy|dispose|abort|cancel|release|disconnect|terminate|mkdir|require|import|flush|stop)(Sync)?$/

const logs =
  /^_?(console|log|logger|logging|print\w*|warn\w*|emitWarning|debug|traceback|stderr|echo|System|fmt)$/i

type Response = 'nothing' | 'logs' | 'default' | 'some'

/** null when it does something about the error. */
function responseOf({ body, names }: Handler, { tokens }: Version, file: EditedFile): Response | null {
  const statements = statementsOf(tokens.slice(body.from, body.to), file.language!)
    .map((statement) => statement.filter(({ text }) => text !== ';'))
    .filter(
      (statement) =>
        !/^(|pass|continue|break|return|\.\.\.|void\w+|_=\w+|undefined)$/.test(
          normalised(statement).join(''),
        ),
    )
  const rest = statements.filter(
    (statement) =>
      /^(if|throw|raise)$/.test(statement[0]!.text) ||
      !statement.slice(0, 5).some(({ text }) => logs.test(text)),
  )
  if (rest.length === 0) return statements.length === 0 ? 'nothing' : 'logs'
  const words = wordsIn(rest.flat())
  const exits = rest
    .flat()
    .filter(({ text }) => /^(throw|raise|panic|reject|fail|abort|exit|Exit|Error|Errorf|status)$/.test(text))
  // It may pass some errors on, and keep back those of one bug.
  const keepsBugs =
    exits.length === 1 &&
    rest[0]![0]!.text === 'if' &&
    [...words].some((word) => ofABug.test(word) || word === 'message')
  if (keepsBugs) return 'some'
  return exits.length > 0 ||
    names.some((name) => words.has(name) || rest.flat().some(({ text }) => text.includes(`{${name}`)))
    ? null
    : 'default'
}

/** Whether most of what it guards ran unguarded in the old code. */
function wrapsOldCode({ guarded }: Handler, { before, after }: EditedFile): boolean {
  const pairs = (words: string[]) => words.slice(1).map((word, at) => `${words[at]} ${word}`)
  const now = pairs(normalised(after.tokens.slice(guarded.from, guarded.to)))
  const old = new Set(pairs(normalised(before.tokens)))
  return now.length > 0 && now.filter((pair) => old.has(pair)).length >= 0.8 * now.length
}

/** Whether a comment in it, or just above it, gives a reason. */
function isExplained({ at, body }: Handler, { tokens, lines }: Version): boolean {
  const last = Math.max(
    tokens[at]!.line,
    tokens[body.to - 1]!.line,
    tokens[body.to]?.text === '}' ? tokens[body.to]!.line : 0,
  )
  const comments = lines
    .slice(tokens[at]!.line - 1, last)
    .flatMap((line) => /(?:\/\/|\/\*|#|^\s*\*)(.*)/.exec(line)?.[1] ?? [])
  return (comments.join(' ').match(/[a-z']{2,}/gi)?.length ?? 0) >= 4
}

function conditionFor(
  handler: Handler,
  response: Response,
  file: EditedFile,
  isInOldFunction: boolean,
): Condition | null {
  const { types, guarded } = handler
  const isBroad = types.length === 0 || types.some((type) => anyError.test(type))
  const wraps = isInOldFunction && wrapsOldCode(handler, file)
  if (types.length > 0 && types.every((type) => expected.test(type))) return null
  if (response === 'some') return wraps ? 'a-failing-test-needs-it' : null
  if (!isBroad && !types.some((type) => ofABug.test(type)))
    return response !== 'default' ? 'an-old-test-needs-it' : wraps ? 'a-failing-test-needs-it' : null
  const code = file.after.tokens.slice(guarded.from, guarded.to)
  const isCleanUp =
    statementsOf(code, file.language!).length === 1 && code.some(({ text }) => cleansUp.test(text))
  if (isCleanUp || isExplained(handler, file.after)) return 'an-old-test-needs-it'
  if (!isBroad) return wraps && response !== 'default' ? 'a-test-needs-it' : 'an-old-test-needs-it'
  if (response === 'nothing') return wraps ? 'nothing' : 'a-test-needs-it'
  return wraps ? 'a-test-needs-it' : 'an-old-test-needs-it'
}

const reasons: Record<Response, string> = {
  nothing: 'It catches an error and does nothing about it.',
  logs: 'It catches an error, logs it and goes on.',
  default: 'It catches an error and gives a default in its place.',
  some: 'It catches an error, and lets some kinds go unreported.',
}

function caught(files: EditedFile[]): Suspect[] {
  const idleHandlers = (version: Version, file: EditedFile) =>
    handlersIn(version.tokens, file.language).flatMap((handler) => {
      const response = responseOf(handler, version, file)
      const key = `${handler.types.join()} ${response}`
      return response ? { handler, response, key, line: version.tokens[handler.at]!.line } : []
    })
  return introduced(files, idleHandlers).flatMap(([{ handler, response, line }, file]) => {
    const owner = file.after.functions.findLast(
      ({ name, body }) => name && handler.at >= body.from && handler.at < body.to,
    )
    const isOld = !owner || file.before.functions.some(({ name }) => name === owner.name)
    const when = conditionFor(handler, response, file, isOld)
    return when
      ? {
          kind: 'swallowed-error',
          path: file.path,
          line,
          reason: reasons[response],
          when,
          undo: handler.undo,
          givesDefault: response === 'default' || response === 'some',
        }
      : []
  })
}

/** In Go an error is a value, and is swallowed by leaving it unread. */
function dropped(file: EditedFile): Suspect[] {
  const withoutError = (line: string) =>
    line
      .trim()
      .replace(/\berr\b(?=\s*:?=)/, '_')
      .replace(':=', '=')
  return [...file.added].flatMap((line): Suspect[] => {
    const text = file.after.lines[line - 1]!.trim()
    const old = replacedAt(file, line)
    const isUnread =
      /\b_\s*:?=/.test(text) &&
      old.some(
        (each) =>
          /\berr\s*:?=/.test(each) &&
          withoutError(each).replace(/^if |; err != nil \{$/g, '') === withoutError(text),
      )
    const isNotReturned =
      /\berr != nil \{\s*$/.test(file.after.lines[line - 2] ?? '') &&
      /^return\b.*\bnil$/.test(text) &&
      !/\berr\b/.test(text) &&
      old.some((each) => /^\s*return\b.*\berr\b/.test(each))
    const reason = 'It drops an error that the old code passed on.'
    return isUnread || isNotReturned
      ? [{ kind: 'swallowed-error', path: file.path, line, reason, when: 'nothing' }]
      : []
  })
}

/** Ways of losing an error with no handler: a `return` in `finally`, and settled promises that nobody reads. */
function unhandled({ tokens }: Version, { language }: EditedFile) {
  return tokens.flatMap(({ text, line, start, end }, at) => {
    if (text === 'allSettled' && tokens[at - 3]?.text === 'await' && tokens[at - 3]!.indent !== null)
      return {
        key: text,
        line,
        undo: { start, end, text: 'all' },
        reason: 'It waits for promises, and never looks at whether they failed.',
      }
    if (text !== 'finally' || tokens[at - 1]?.text === '.') return []
    const { from, to } = language === 'python' ? indentedBlock(tokens, at) : blockAt(tokens, at + 1)
    const exit = statementsOf(tokens.slice(from, to), language!).find(([first]) => first!.text === 'return')
    if (!exit) return []
    const undo = { start: exit[0]!.start, end: exit.at(-1)!.end, text: language === 'python' ? 'pass' : '' }
    return {
      key: text,
      line: exit[0]!.line,
      undo,
      reason: 'It returns from "finally", which discards any error.',
    }
  })
}

export function swallowedErrors(all: EditedFile[]): Suspect[] {
  const files = all.filter(({ role }) => role === 'source')
  const lost = introduced(files, unhandled).map(([{ line, reason, undo }, { path }]): Suspect => ({
    kind: 'swallowed-error',
    path,
    line,
    reason,
    when: 'an-old-test-needs-it',
    undo,
  }))
  const plain = [
    ...caught(files),
    ...lost,
    ...files.filter(({ language }) => language === 'go').flatMap(dropped),
  ]
  const others = lostErrors(files.filter(({ language }) => language))
  return [...plain, ...others.filter(({ path }) => !plain.some((suspect) => suspect.path === path))]
}
