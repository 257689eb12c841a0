// Sorts a test file's statements into cases, the groups around them, and everything else.
import { annotationsLength, endOfTypeArguments, inside, outermost, statementsOf } from '../statements.ts'
import { contentOf, type Language, type Token } from '../tokens.ts'

export interface OutlinedCase {
  /** Those of its groups, then its own. null is a title that is computed. */
  titles: (string | null)[]
  /** All of it, as written. */
  tokens: Token[]
  /** Without its title. */
  body: Token[]
  /** The heads of the groups and loops around it, which may hold its rows. */
  context: Token[]
}

export interface Outline {
  cases: OutlinedCase[]
  /** Imports, helpers, hooks and constants. */
  shared: Token[][]
}

type Reading = { title?: Token | null; blocks?: Token[][] } | null

const caseCall = /^[xf]?(it|test|specify|bench)$/
const groupCall = /^[xf]?(describe|suite|context)$/

/** For `test.each(rows)(title, …)` and its like, the index of the bracket that holds the title. */
function argumentsOf(tokens: readonly Token[], name: number): number | null {
  let at = name + 1
  let call: number | null = null
  for (let token = tokens[at]; token; token = tokens[at]) {
    if (token.text === '.' && !/^(before|after|use|extend)/.test(tokens[at + 1]?.text ?? '')) at += 2
    else if (token.text.startsWith('`')) at++
    else if (token.text === '<') at = endOfTypeArguments(tokens, at)
    else if (token.text === '(') [call, at] = [at, at + token.span + 1]
    else break
  }
  return call !== null && outermost(inside(tokens, call)).some(([{ text }]) => text === ',') ? call : null
}

const callsTests = (tokens: readonly Token[]) =>
  tokens.some(
    ({ text }, at) =>
      (caseCall.test(text) || groupCall.test(text)) &&
      tokens[at - 1]?.text !== '.' &&
      argumentsOf(tokens, at) !== null,
  )

/** The outermost blocks in which tests are declared. */
function blocksWithTests(tokens: readonly Token[]): Token[][] {
  return outermost(tokens).flatMap(([token, at]) => {
    const within = token.span > 0 ? inside(tokens, at) : []
    if (!callsTests(within)) return []
    return token.text === '{' ? [within] : blocksWithTests(within)
  })
}

function readJavaScript(statement: Token[]): Reading {
  const name = statement.slice(0, 4).findIndex(({ text }) => caseCall.test(text) || groupCall.test(text))
  const isCall = name === 0 || (name > 0 && /^(\.|await|void)$/.test(statement[name - 1]!.text))
  const call = isCall ? argumentsOf(statement, name) : null
  const blocks =
    call !== null && caseCall.test(statement[name]!.text) && !groupCall.test(statement[name + 2]?.text ?? '')
      ? []
      : blocksWithTests(statement)
  if (call === null) return blocks.length > 0 ? { blocks } : null
  const title = statement[call + 1]!.kind === 'string' ? statement[call + 1]! : null
  return blocks.length > 0 ? { title, blocks } : { title }
}

function readPython(statement: Token[]): Reading {
  const head = statement.slice(annotationsLength(statement))
  const [keyword, title] = head[0]?.text === 'async' ? head.slice(1) : head
  if (keyword?.text === 'def') return title?.text.startsWith('test') ? { title } : null
  const holdsTests = head.some(({ text }, at) => text === 'def' && head[at + 1]?.text.startsWith('test'))
  const colon = outermost(head).find(([{ text }]) => text === ':')
  if (!holdsTests || !colon) return null
  return { ...(keyword?.text === 'class' && { title: title ?? null }), blocks: [head.slice(colon[1] + 1)] }
}

const readGo = ([keyword, title]: Token[]): Reading =>
  keyword?.text === 'func' && title && /^(Test(?!Main$)|Example|Fuzz)/.test(title.text) ? { title } : null

/** Rust and the JVM's languages mark a test with an attribute, inside a module or class. */
function readAnnotated(statement: Token[]): Reading {
  const length = annotationsLength(statement)
  const head = outermost(statement).filter(([, at]) => at >= length)
  const after = (keyword: RegExp) => head.find(([, at]) => keyword.test(statement[at - 1]?.text ?? ''))?.[0]
  const block = head.find(([{ text }]) => text === '{')?.[1]
  const group = after(/^(mod|class|object)$/)
  if (group?.kind === 'word' && block !== undefined)
    return { title: group, blocks: [inside(statement, block)] }
  const title = after(/^(fn|fun)$/) ?? head.find(([, at]) => statement[at + 1]?.text === '(')?.[0]
  const marked = statement
    .slice(0, length)
    .some(
      ({ text }, at) =>
        /^(\w*Test(Factory|Template)?|(rs)?test(_case)?)$/.test(text) && statement[at - 1]?.text !== '(',
    )
  const byName = title?.text.startsWith('test') && head.some(([{ text }]) => text === 'void')
  return title && (marked || byName) ? { title } : null
}

const readers: Record<Language, (statement: Token[]) => Reading> = {
  javascript: readJavaScript,
  python: readPython,
  go: readGo,
  rust: readAnnotated,
  jvm: readAnnotated,
}

export function outlineOf(tokens: Token[], language: Language): Outline {
  const outline: Outline = { cases: [], shared: [] }
  function read(block: Token[], outer: OutlinedCase['titles'], context: Token[]) {
    for (const statement of statementsOf(block, language)) {
      const reading = readers[language](statement)
      if (!reading) {
        outline.shared.push(statement)
        continue
      }
      const { title, blocks = [] } = reading
      const titles = title === undefined ? outer : [...outer, title && contentOf(title)]
      const nested = new Set(blocks.flat())
      const own = statement.filter((token) => token !== title && !nested.has(token))
      if (blocks.length === 0) outline.cases.push({ titles, tokens: statement, body: own, context })
      for (const inner of blocks) read(inner, titles, [...context, ...own])
    }
  }
  read(tokens, [], [])
  return outline
}
