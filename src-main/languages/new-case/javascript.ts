// Writes a case with the test function, assertions, imports and punctuation that its file already uses.
import { posix } from 'node:path'
import { moduleName } from '../imports.ts'
import { statementsOf } from '../statements.ts'
import { outlineOf } from '../test-cases/outline.ts'
import { contentOf, type Token, wordsIn } from '../tokens.ts'
import { indentOf, insertedAfter, type PinnedCall, requoted, type TestFile } from './new-case.ts'

const LONGEST_TITLE = 70

interface Assertions {
  equal: (actual: string, expected: string) => string
  throws: (work: string, type: string) => string
  rejects?: (promise: string, type: string) => string
  /** The name under which the runner hands them to a case. */
  parameter?: string
}

const nodeAssert = (on: string): Assertions => ({
  equal: (actual, expected) => `${on}.deepStrictEqual(${actual}, ${expected})`,
  throws: (work, type) => `${on}.throws(${work}, ${type})`,
})

/** null when it uses none that is known. */
function assertionsOf({ text }: TestFile): Assertions | null {
  if (/\bexpect\(/.test(text) && /\)\s*\.to\./.test(text))
    return {
      equal: (actual, expected) => `expect(${actual}).to.deep.equal(${expected})`,
      throws: (work, type) => `expect(${work}).to.throw(${type})`,
    }
  if (/\bexpect\(/.test(text))
    return {
      equal: (actual, expected) => `expect(${actual}).toEqual(${expected})`,
      throws: (work, type) => `expect(${work}).toThrow(${type})`,
      rejects: (promise, type) => `await expect(${promise}).rejects.toThrow(${type})`,
    }
  if (/\bt\.assert\./.test(text)) return { ...nodeAssert('t.assert'), parameter: 't' }
  if (/\bt\.(equals?|deepEquals?|strictEqual|same|strictSame|is|ok|true)\(/.test(text)) {
    const equal = /['"]tap['"]/.test(text) ? 'strictSame' : 'deepEqual'
    const isAva = /['"]ava['"]/.test(text)
    return {
      equal: (actual, expected) => `t.${equal}(${actual}, ${expected})`,
      throws: (work, type) => `t.throws(${work}, ${isAva ? `{ instanceOf: ${type} }` : type})`,
      parameter: 't',
    }
  }
  return /(?<![.:'"])\bassert[.(]/.test(text) ? nodeAssert('assert') : null
}

interface Import {
  statement: Token[]
  source: string
  specifier: string
}

function importsIn({ text, tokens }: TestFile): Import[] {
  return statementsOf(tokens, 'javascript').flatMap((statement) => {
    const source = text.slice(statement[0]!.start, statement.at(-1)!.end)
    const named = statement.find(({ kind }) => kind === 'string')
    const isImport = /^(import\b|(const|let|var)\b[^=]*=\s*require\()/.test(source)
    return isImport && named ? [{ statement, source, specifier: contentOf(named) }] : []
  })
}

/** What the file already calls the export. */
function nameInUse(file: TestFile, imports: Import[], { name, isDefault, path }: PinnedCall) {
  for (const { source, specifier } of imports) {
    const listed = /\{([^]*)\}/.exec(source)?.[1]?.split(',') ?? []
    if (!isDefault && listed.some((entry) => entry.trim() === name)) return name
    const target = posix.join(posix.dirname(file.path), specifier)
    if (!specifier.startsWith('.') || moduleName(target) !== moduleName(path)) continue
    const [, keyword = '', whole] = /^(import \* as|\w+) ([\w$]+)\b(?![^]*\)\s*[.(])/.exec(source) ?? []
    if (whole && isDefault && keyword !== 'import * as') return whole
    if (whole && !isDefault && keyword !== 'import') return `${whole}.${name}`
  }
  return null
}

function specifierFor(file: TestFile, imports: Import[], path: string): string {
  const relative = posix.relative(posix.dirname(file.path), path).replace(/^(?!\.\.\/)/, './')
  const example = imports.find(({ specifier }) => specifier.startsWith('.'))?.specifier
  if (example === undefined || /\.[cm]?tsx?$/.test(example)) return relative
  if (!/\.[cm]?jsx?$/.test(example)) return relative.replace(/\.[jt]sx?$/, '')
  return relative.replace(/\.([cm]?)tsx?$/, '.$1js')
}

/** null when the file has no case to take after. */
export function withJavaScriptCase(file: TestFile, pinned: PinnedCall): string | null {
  const { text, tokens } = file
  const example = outlineOf(tokens, 'javascript').cases[0]?.tokens
  const head = /^(?:await |void )?((?:\w+\.)?)[xf]?(it|test|specify)\b/.exec(text.slice(example?.[0]!.start))
  if (!example || !head) return null
  const imports = importsIn(file)
  const taken = wordsIn(tokens)
  const isModule = imports.some(({ source }) => source.startsWith('import'))
  const declare = taken.has('const') || !taken.has('var') ? 'const' : 'var'
  const importing = (binding: string, from: string) =>
    isModule ? `import ${binding} from "${from}"` : `${declare} ${binding} = require("${from}")`

  const { name, isDefault, awaited, returns = '', throws } = pinned
  const inUse = nameInUse(file, imports, pinned)
  const local = inUse ?? (taken.has(name) ? `${name}UnderTest` : name)
  const listed = local === name ? `{ ${name} }` : `{ ${name}${isModule ? ' as' : ':'} ${local} }`
  const known = assertionsOf(file)
  const assertions = known ?? nodeAssert('assert')
  const newImports = [
    ...(known ? [] : [importing('assert', 'node:assert')]),
    ...(inUse ? [] : [importing(isDefault ? local : listed, specifierFor(file, imports, pinned.path))]),
  ]

  const call = `${pinned.callee.replace(/^(new )?[^.(]+/, (_, made = '') => `${made}${local}`)}(${pinned.arguments})`
  const hasArrows = tokens.some((token) => token.text === '=>')
  const { equal, rejects, parameter = '' } = assertions
  function assertion(): string {
    if (!throws) return equal(awaited ? `await ${call}` : call, returns)
    if (!awaited) return assertions.throws(hasArrows ? `() => ${call}` : `function () { ${call} }`, throws)
    return rejects?.(call, throws) ?? equal(`await ${call}.catch((error) => error.name)`, `"${throws}"`)
  }
  const ends =
    parameter && !awaited && /\bt\.(end|plan)\(/.test(text) && !/['"](node:test|ava)['"]/.test(text)
  const semicolon = example.at(-1)!.text === ';' ? ';' : ''
  const outcome = throws ? `throws a ${throws}` : `gives ${returns}`
  const title = `${pinned.callee}(${pinned.arguments}) ${outcome}`.replaceAll(/["'`\\]/g, '')
  const shortTitle = title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE).toWellFormed()}…` : title
  const opening = `${awaited ? 'async ' : ''}${hasArrows ? `(${parameter}) =>` : `function (${parameter})`}`
  const added = [
    `${head[1]}${head[2]}("${shortTitle}", ${opening} {`,
    ...[assertion(), ...(ends ? ['t.end()'] : [])].map((line) => indentOf(file) + line + semicolon),
    `})${semicolon}`,
  ]
  const importLines = newImports.map((line) => requoted(file, line) + semicolon)
  const before = insertedAfter(file, imports.at(-1)?.statement, importLines)
  return `${before.trimEnd()}\n\n${requoted(file, added.join('\n'))}\n`
}
