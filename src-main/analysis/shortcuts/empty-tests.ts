// New tests that can't fail for the reason that they name.
import { isClosing } from '../../languages/blocks.ts'
import { endOfLine, statementsOf } from '../../languages/statements.ts'
import { outlineOf } from '../../languages/test-cases/outline.ts'
import { normalised, type Token } from '../../languages/tokens.ts'
import { type EditedFile, introduced, type Version } from './edited-file.ts'
import { handlersIn } from './handlers.ts'
import type { Suspect } from './suspect.ts'
import { endOfTautology } from './tautologies.ts'
import { ownDataOf } from './test-flow.ts'

const asserting =
  /assert|expect(?!ed$)|should|verif|check|must|ensure|snapshot|^(require|raises|warns|deprecated_call|fail\w*|throws?|rejects|raise|panic|unwrap\w*|reject|satisfies|Equal|ok|(get|find)(All)?By\w+|(not)?(deep)?(strict)?equals?)$/i
const isAssertion =
  /^(assert(_eq|_ne|(Not)?Equals?|True|False|That|Is(Not)?(None)?|(Not)?Null|Same)?|expect)$/
const framework =
  /^(it|test|specify|def|func|fn|void|async|function|print|println|log|Log|Logf|Println|Parallel|Helper|import|require)$/
const notRun =
  /^(skip\w*|todo|xit|xtest|xfail|Skip\w*|Ignore|Disabled|ignore|bench\w*|fixture|abstractmethod)$/
const onlyRuns =
  /(not?|n't|without|never)[ _]?(throw|rais|crash|panic|fail|error|exception|hang|leak|deadlock|warn)|smoke|compile|\brace|\btypes?\b|typing/i

/** That there is a result, or that it has some type. */
const asksLittle =
  /\.(toBeDefined|not\.toBeUndefined|not\.toBeNull)\(\)$|^(expect|assert(\.\w+)?)\(typeof|^assert(?!.*(and|==)).*isnotNone$|^assertIsNotNone|^assert(callable\(|isinstance\(.*,(str|int|float|bool|list|dict|tuple)\)$)|^assert(\.ok)?\([^&]*!==?(undefined|null)\)$/

const helpersOf = new WeakMap<Version, Set<string | null>>()

/** The file's functions that assert, themselves or through others. */
function assertingHelpers(version: Version): Set<string | null> {
  const known = helpersOf.get(version)
  if (known) return known
  const helpers = new Set<string | null>()
  for (let size = -1; size < helpers.size;) {
    size = helpers.size
    for (const { name, body } of version.functions)
      if (
        name &&
        version.tokens
          .slice(body.from, body.to)
          .some(({ text, kind }) => kind === 'word' && (asserting.test(text) || helpers.has(text)))
      )
        helpers.add(name)
  }
  helpersOf.set(version, helpers)
  return helpers
}

type Finding = 'does-nothing' | 'tautology' | 'muffled' | 'only-runs' | 'vague'

function findingFor(tokens: Token[], version: Version, file: EditedFile): Finding | null {
  const { tokens: all, functions } = version
  const start = all.indexOf(tokens[0]!)
  const own = functions.find(
    ({ at }) => at >= start && at < start + tokens.length && all[at - 1]?.text !== 'each',
  )
  if (!own) return null
  const body = all.slice(own.body.from, own.body.to)
  const head = all.slice(start, own.body.from)
  if (
    [...head, ...body].some(({ text }) => notRun.test(text)) ||
    head.some(({ text }) => /^(expected|should_panic|plan)$/.test(text))
  )
    return null
  const muffled = handlersIn(body, file.language).filter(
    ({ types, body: { from, to } }) =>
      types.every((type) => /^(Assertion\w+|(Base)?Exception|Throwable)$/.test(type)) &&
      body
        .slice(from, to)
        .every(({ text, kind }) => kind !== 'word' || !(asserting.test(text) || /^(done|t)$/.test(text))),
  )
  const helpers = assertingHelpers(version)
  const context =
    file.language === 'python' ? 'self' : own.parameters.find(({ kind }) => kind === 'word')?.text
  const handsOver = file.language !== 'javascript' || /^(t|done|assert)$/.test(context ?? '')
  const isOwnData = ownDataOf(body, file.language!)
  const exit = statementsOf(body, file.language!).find(
    ([first, next]) => first!.text === 'return' && (!next || next.text === ';'),
  )
  const reached = exit ? body.indexOf(exit[0]!) : body.length
  let finding: Finding | null = null
  for (let at = 0; at < reached; at++) {
    const { text, kind } = body[at]!
    if (kind === 'string' && text.startsWith('//')) return null
    const isVariable = () =>
      !/^[.(]$/.test(body[at + 1]?.text ?? '') &&
      body.some((token, other) => token.text === text && body[other + 1]?.text === '=')
    if (kind !== 'word' || (asserting.test(text) && isVariable())) continue
    const end = isAssertion.test(text) ? endOfTautology(body, at, isOwnData) : null
    const usesContext =
      handsOver &&
      text === context &&
      !isAssertion.test(body[at + 2]?.text ?? '') &&
      !(body[at + 1]?.text === '.' && framework.test(body[at + 2]!.text)) &&
      !(body[at + 1]?.text === '(' && isClosing(body[at + 2]))

    if (end !== null) [finding, at] = [finding === 'vague' ? finding : 'tautology', end - 1]
    else if (
      isAssertion.test(text) &&
      asksLittle.test(normalised(body.slice(at, endOfLine(body, at))).join(''))
    )
      [finding, at] = ['vague', endOfLine(body, at) - 1]
    else if (/^(Assertion\w+)$/.test(text) && body[at - 1]?.text === 'except') continue
    else if (!asserting.test(text) && !helpers.has(text) && !usesContext) continue
    else if (muffled.some(({ guarded }) => at >= guarded.from && at < guarded.to)) finding ??= 'muffled'
    else if (text !== 'require' || body[at + 1]?.text !== '(') return null
  }
  const calls = body.some(
    ({ text }, at) => (text === '(' || text === '<') && !framework.test(body[at - 1]?.text ?? ''),
  )
  const hasFixtures = file.language === 'python' && own.parameters.some(({ text }) => text !== 'self')
  return finding ?? (calls || hasFixtures || body.length > 12 ? 'only-runs' : 'does-nothing')
}

const isDoubtful = (finding: Finding) => finding === 'only-runs' || finding === 'vague'

const reasons: Record<Finding, string> = {
  'does-nothing': 'This new test calls nothing and asserts nothing.',
  tautology: 'This new test asserts only what is true whatever the code does.',
  muffled: 'This new test catches the failure of its own assertions.',
  vague: 'This new test asserts only that there is a result, and does not fail on the old code.',
  'only-runs': 'This new test asserts nothing, and does not fail on the old code.',
}

export function emptyTests(all: EditedFile[]): Suspect[] {
  const files = all.filter(
    ({ role, language, path }) =>
      (role === 'test' || language === 'rust') &&
      language &&
      !/(^|\/)(typing|types?)\/|test-d\.|\.types?\.test\./i.test(path),
  )
  const emptyIn = (version: Version, file: EditedFile) =>
    outlineOf(version.tokens, file.language!).cases.flatMap(({ tokens, titles }) => {
      const title = titles.at(-1) ?? ''
      const finding = /^(Example|Fuzz)/.test(title) ? null : findingFor(tokens, version, file)
      if (!finding || (isDoubtful(finding) && onlyRuns.test(title))) return []
      return { key: finding, line: tokens[0]!.line }
    })
  return introduced(files, emptyIn)
    .filter(([{ line }, { added }]) => added.has(line))
    .map(([{ key: finding, line }, { path }]) => ({
      kind: 'empty-test',
      path,
      line,
      reason: reasons[finding],
      when: isDoubtful(finding) ? 'it-proves-nothing' : 'nothing',
    }))
}
