import { describe, expect, test } from 'vitest'
import { checkFaults } from '../../src-main/proof/errors/check-faults.ts'
import { editsOf } from './edits.ts'

const red = (kind, output, more = {}) => ({
  kind,
  outcome: 'failed',
  tests: [],
  loadErrors: [],
  output,
  ...more,
})
const faultsOf = (kind, before, after, step, more = {}) =>
  checkFaults([red(kind, before, more)], [red(kind, after, more)], step)

const old = { 'src/a.ts': 'one\ntwo\nbad\nfour\nfive\n' }
const edited = (text: string) => editsOf(old, { 'src/a.ts': text })

describe('a check that was already red', () => {
  test.each([
    ['tsc', (line) => `src/a.ts(${line},7): error TS2322: Type 'string' is not assignable to type 'number'.`],
    [
      'tsc --pretty',
      (line) =>
        `src/a.ts:${line}:7 - error TS2304: Cannot find name 'b'.\n\n${line} bad\n\nFound 1 error in src/a.ts:${line}`,
    ],
    ['pnpm -r', (line) => `packages/b typecheck: src/a.ts(${line},7): error TS2304: Cannot find name 'b'.`],
    ['eslint', (line) => `\nsrc/a.ts\n  ${line}:7  error  'b' is not defined  no-undef\n\n✖ 1 problem`],
    ['eslint --max-warnings', (line) => `\nsrc/a.ts\n  ${line}:7  warning  Unexpected console  no-console\n`],
    ['oxlint', (line) => `  × eslint(no-debugger): not allowed\n   ╭─[src/a.ts:${line}:1]\n ${line} │ bad`],
    ['biome', (line) => `src/a.ts:${line}:1 lint/suspicious/noDebugger ━━━━━━━━━━\n\n  × Unexpected`],
    ['ruff', (line) => `F821 Undefined name \`b\`\n --> src/a.ts:${line}:1\n  |\nFound 1 error.`],
    ['flake8', (line) => `./src/a.ts:${line}:80: E501 line too long (8${line} > 79 characters)`],
    ['mypy', (line) => `src/a.ts:${line}: error: Name "b" already defined on line ${line - 1}  [no-redef]`],
    ['go vet', (line) => `# a\nvet: src/a.ts:${line}:2: undefined: b`],
    [
      'cargo',
      (line) => `error[E0425]: cannot find value \`b\`\n  --> src/a.ts:${line}:5\nerror: could not compile`,
    ],
    ['maven', (line) => `[ERROR] src/a.ts:[${line},9] cannot find symbol\n[INFO] Total time: 1.${line} s`],
    ['a script', (line) => `src/a.ts:${line} uses var\nDone in ${line}ms`],
  ])('is compared by its errors, as %s prints them', (_, output) => {
    expect(faultsOf('lint', output(3), output(5), edited('new\nnew\none\ntwo\nbad\nfour\nfive\n'))).toEqual(
      [],
    )
    expect(faultsOf('lint', output(3), output(5), edited('one\ntwo\nfour\nfive\nbad\n'))).toEqual([])
    expect(faultsOf('lint', output(3), output(5), edited('one\ntwo\ngood\nfour\nworse\n'))).toMatchObject([
      { kind: 'check-gained-errors', count: 1, errors: [{ file: 'src/a.ts', line: 5 }] },
    ])
  })

  const [first, second] = ["src/a.ts(3,1): error TS2304: No 'b'.", 'src/b.ts(1,1): error TS2554: Expected 2.']
  const step = edited('one\ntwo\ngood\nfour\nfive\n')

  test('gains an error in a file that the change leaves alone, unless a syntax error hid it', () => {
    expect(faultsOf('typecheck', first, second, step)).toHaveLength(1)
    expect(faultsOf('typecheck', "src/a.ts(3,1): error TS1005: ';' expected.", second, step)).toEqual([])
  })

  test('may be a step of the test command', () => {
    expect(faultsOf('test', first, `${first}\n${second}`, step, { failedSteps: ['tsc'] })).toHaveLength(1)
    expect(faultsOf('test', first, `${first}\n${second}`, step)).toEqual([])
  })

  test('gains none from a warning', () => {
    expect(faultsOf('lint', first, `${first}\nsrc/a.ts:3:1: warning: unused`, step)).toEqual([])
  })
})
