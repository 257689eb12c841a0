// Which of a test's names can hold something that came from the code under test.
import { statementsOf } from '../../languages/statements.ts'
import type { Language, Token } from '../../languages/tokens.ts'

const builtIn =
  /^(const|let|var|new|typeof|not|and|or|is|in|await|lambda|[tT]rue|[fF]alse|null|None|undefined|Math|JSON|String|Number|Array|Object|len|str|int|list|dict|sorted|sum|abs|round|isinstance|vi|jest|(Magic)?Mock)$/

/** Without properties, keys and the names of arguments. */
const namesIn = (tokens: readonly Token[]) =>
  tokens
    .filter(
      ({ kind, text }, at) =>
        kind === 'word' &&
        !builtIn.test(text) &&
        tokens[at - 1]?.text !== '.' &&
        !(/^[:=]$/.test(tokens[at + 1]?.text ?? '') && /^[{(,]$/.test(tokens[at - 1]?.text ?? '')),
    )
    .map(({ text }) => text)

const isComputed = ({ kind, text }: Token) => kind === 'string' && /^`[^]*\$\{|^r?f/i.test(text)

/** Says whether an expression is made only of literals, and of names that never meet anything else in this test. */
export function ownDataOf(body: Token[], language: Language): (expression: Token[]) => boolean {
  const statements = statementsOf(body, language)
  const own = new Set(
    statements.flatMap((statement) => {
      const [name, sign] = statement.slice(Number(/^(const|let|var)$/.test(statement[0]!.text)))
      const isDeclared = language === 'python' || name !== statement[0]
      return isDeclared && sign?.text === '=' ? name!.text : []
    }),
  )
  const isOwn = (tokens: Token[], skip = 0) =>
    !tokens.some(isComputed) &&
    namesIn(tokens)
      .slice(skip)
      .every((name) => own.has(name))
  const isAssertion = (statement: Token[]) => /^(assert|expect|self)/.test(statement[0]!.text)
  for (let size = -1; size !== own.size;) {
    size = own.size
    for (const statement of statements)
      if (!isOwn(statement, Number(isAssertion(statement))))
        for (const name of namesIn(statement)) own.delete(name)
  }
  return (expression) => expression.length > 0 && isOwn(expression)
}
