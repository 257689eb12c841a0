// Writes a case as a function or, in a file of unittest classes, as one more class.
import { statementsOf } from '../statements.ts'
import { type Token, wordsIn } from '../tokens.ts'
import { indentOf, insertedAfter, type PinnedCall, requoted, type TestFile } from './new-case.ts'

const isImport = ([first]: Token[]) => first?.text === 'import' || first?.text === 'from'

function unusedName(taken: Set<string>, name: string): string {
  let candidate = name
  for (let number = 2; taken.has(candidate); number++) candidate = `${name}${number}`
  return candidate
}

function assertion(call: string, { returns = '', throws }: PinnedCall, inClass: boolean): string[] {
  if (throws) return [`with ${inClass ? 'self.assertRaises' : 'pytest.raises'}(${throws}):`, `\t${call}`]
  const isSingleton = /^(None|True|False)$/.test(returns)
  if (inClass) return [`self.${isSingleton ? 'assertIs' : 'assertEqual'}(${call}, ${returns})`]
  return [`assert ${call} ${isSingleton ? 'is' : '=='} ${returns}`]
}

/** `module` is the dotted name of the file that defines the function. */
export function withPythonCase(file: TestFile, pinned: PinnedCall, module: string): string {
  const { text, tokens } = file
  const { name, awaited, throws } = pinned
  const imports = statementsOf(tokens, 'python').filter(isImport)
  const isImported = (wanted: string) =>
    imports.some((statement) =>
      statement
        .slice(statement.findIndex((token) => token.text === 'import'))
        .some((token, at, rest) => token.text === wanted && !/^(as|\.)$/.test(rest[at + 1]?.text ?? '')),
    )
  const taken = wordsIn(tokens)
  const isDefinedHere = new RegExp(`^((async )?def |class )?${name}\\b`, 'mu').test(text)
  const local = isDefinedHere ? `${name}_under_test` : name
  const baseClass = /^(async )?def test/m.test(text) ? undefined : /\(((?:\w+\.)?TestCase)\):/.exec(text)?.[1]
  const needed = [...(awaited ? ['asyncio'] : []), ...(throws && !baseClass ? ['pytest'] : [])]
  const newImports = [
    ...needed.filter((each) => !isImported(each)).map((each) => `import ${each}`),
    ...(isImported(local) ? [] : [`from ${module} import ${name}${local === name ? '' : ` as ${local}`}`]),
  ]

  const plainCall = `${pinned.callee.replace(/^[^.(]+/, local)}(${pinned.arguments})`
  const body = assertion(awaited ? `asyncio.run(${plainCall})` : plainCall, pinned, baseClass !== undefined)
  const subject = pinned.callee
    .replace(/\([^]*\)/, '')
    .replace(/^_+/, '')
    .replaceAll('.', '_')
    .toLowerCase()
  const title = unusedName(taken, `test_${subject}_${throws ? 'raises' : 'result'}`)
  const method = [`def ${title}(${baseClass ? 'self' : ''}):`, ...body.map((line) => `\t${line}`)]
  const group = unusedName(
    taken,
    `Test${subject.replaceAll(/(?:^|_)(.)/g, (_, first: string) => first.toUpperCase())}`,
  )
  const added = baseClass ? [`class ${group}(${baseClass}):`, ...method.map((line) => `\t${line}`)] : method
  const code = added.map((line) => line.replace(/^\t+/, (tabs) => indentOf(file).repeat(tabs.length)))

  const whole = insertedAfter(file, imports.at(-1), newImports)
  // A case below this block would not exist yet when the file is run as a script.
  const [, before = '', main = ''] = /^([^]*?)(\nif __name__ == [^]*)?$/.exec(whole) ?? []
  return `${before.trimEnd()}\n\n\n${requoted(file, code.join('\n'))}\n${main && `\n${main}`}`
}
