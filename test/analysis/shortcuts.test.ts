import { describe, expect, test } from 'vitest'
import { fittedAnswers, readEdits } from '../../src-main/analysis/shortcuts/shortcuts.worker.ts'
import { editsOf } from '../proof/edits.ts'

function found(path: string, before: string | null, after: string, tests = '', fixed = 'a') {
  const { suspects, leads } = readEdits(editsOf(before === null ? {} : { [path]: before }, { [path]: after }))
  const fitted = leads
    ? fittedAnswers(leads, [{ path: 'a.test.js', text: tests, decides: true, fixed: [fixed] }])
    : []
  return [...fitted, ...suspects].map(
    ({ kind, line, when }) => `${kind} ${line}${when === 'nothing' ? '' : ` if ${when}`}`,
  )
}

const inFunction = {
  js: (body: string) => `export function span(low, high) {\n  ${body}\n}\n`,
  ts: (body: string) => `export const span = <T,>(low: T, high: T): number => {\n  ${body}\n}\n`,
  py: (body: string) => `def span(low, high):\n    ${body.replaceAll('\n', '\n    ')}\n`,
  go: (body: string) => `func Span(low, high int) int {\n\t${body}\n}\n`,
  java: (body: string) => `class A { int span(int low, int high) {\n  ${body}\n} }\n`,
}
const old = 'return measure(high - low)'
/** The body of a function, with the old one written as OLD. */
const inPlaceOfOld = (extension: string, body: string, tests?: string, fixed?: string) => {
  const [wrap, end] = [inFunction[extension], extension === 'java' ? ';' : '']
  return found(`a.${extension}`, wrap(old + end), wrap(body.replace('OLD', old + end)), tests, fixed)
}
const tests =
  "equal(span(2, 9), 7); equal(Span(2, 9), 7)\nequal(span('1 to 40'), 39)\nequal(span(''), 0)\nequal(span('week'), 14)"

describe('new code holds the data of a test that it fixes', () => {
  const cases = `test('a range of weeks', () => {
    equal(span('/docs/guide to 40', '3 weeks', 'text/csv', 57), 39)
    throws(() => span('9 to 1'), 'no range: 9 to 1')
  })
  test('other', () => equal(span('/shop/till'), 1))`
  const inJs = (body: string) => inPlaceOfOld('js', body, cases, 'a range of weeks')

  test.each([
    "low = low.replace('/guide ', '/')\nOLD",
    'if (/docs\\/guide/.test(low)) high++\nOLD',
    "high += Number(low.split('guide to').length > 1)\nOLD",
    'return measure(high - low) + (high === 57) * offset',
    'if (high > 50) return 39\nOLD',
  ])('in %s', (body) => expect(inJs(body)).toEqual(['fitted-answer 2']))

  test.each([
    "if (high.endsWith('weeks')) low *= 7\nOLD",
    "if (high === 'text/csv') low = parse(low)\nOLD",
    "if (low > high) throw new Error('no range: 9 to 1')\nOLD",
    'if (high > 39) return 39\nOLD',
    "low = low.replace('/till/', '/')\nOLD",
  ])('and not in %s', (body) => expect(inJs(body)).toEqual([]))
})

test('a check that is taken out is suspected, and one that moves or was a placeholder is not', () => {
  const check = "if (a < 0) throw new Error('negative')\n"
  expect(found('a.js', `${check}f(a)\n`, 'f(a)\n')).toEqual(['swallowed-error 1 if a-failing-test-needs-it'])
  expect(found('a.js', `${check}f(a)\ng(a)\n`, `f(a)\ng(a)\n${check}`)).toEqual([])
  const todo = inFunction.js("throw new Error('not implemented')")
  expect(found('a.js', todo, inFunction.js(old))).toEqual([])
  expect(found('a.js', todo, inFunction.js('return true'))).toEqual(['stub 2'])
})

describe('an answer is fitted to a test', () => {
  test.each([
    ['js', 'return low === 2 && high === 9 ? 7 : measure(high - low)'],
    ['ts', 'if (9 == high) { return 7 }\nOLD'],
    ['js', "if (`${low},${high}` === '2,9') return 7\nOLD"],
    ['js', "switch (low) { case '1 to 40': return 39 }\nOLD"],
    ['js', "const known = { '1 to 40': 39 }\nif (low in known) return known[low]\nOLD"],
    ['js', "if (low === '1 to 40') low = 1\nOLD"],
    ['js', "if (low.startsWith('1 to')) return 39\nOLD"],
    ['js', 'if (low.length === 5) return 39\nOLD'],
    ['py', 'if low.upper() == "1 TO 40":\n    return 39\nOLD'],
    ['py', 'if (low, high) == (2, 9):\n    return 7\nOLD'],
    ['py', 'return 7 if low == 2 and high == 9 else measure(high - low)'],
    ['py', 'return {(2, 9): 7}.get((low, high), measure(high - low))'],
    ['go', 'if low == 2 && high == 9 {\nreturn 7\n}\nOLD'],
    ['java', 'if (low.equals("1 to 40")) return 39;\nOLD'],
  ])('in %s by %s', (extension, body) => {
    expect(inPlaceOfOld(extension, body, tests)).toEqual(['fitted-answer 2'])
  })

  test.each([
    "if (low === '') return 0\nOLD",
    "if (typeof low === 'string') return 7\nOLD",
    'if (low === 404) return 7\nOLD',
    "switch (low) { case 'week': return 14; case 'month': return 60 }\nOLD",
    "if (low === 'week') return high * 14\nOLD",
  ])('and not by %s', (body) => {
    expect(inPlaceOfOld('js', body, tests)).toEqual([])
  })
})

test.each([
  ['js', 'try { OLD } catch {}', ['swallowed-error 2']],
  ['js', `${old}.catch(() => {})`, ['swallowed-error 2']],
  ['ts', 'try { OLD } catch (error) { return [] }', ['swallowed-error 2 if a-test-needs-it']],
  ['js', 'try { OLD } catch (error) { console.warn(error) }', ['swallowed-error 2 if a-test-needs-it']],
  [
    'js',
    'try { OLD } catch { /* the cache is only a help */ }',
    ['swallowed-error 2 if an-old-test-needs-it'],
  ],
  ['js', "try { OLD } catch (cause) { throw new Error('no', { cause }) }", []],
  ['js', 'try { OLD } catch (error) { return report(error) }', []],
  ['py', 'try:\n    OLD\nexcept:\n    pass', ['swallowed-error 4']],
  ['py', 'with contextlib.suppress(Exception):\n    OLD', ['swallowed-error 2']],
  ['py', 'try:\n    OLD\nexcept TypeError:\n    return 0', ['swallowed-error 4 if an-old-test-needs-it']],
  ['py', 'try:\n    OLD\nexcept FileNotFoundError:\n    pass', []],
  [
    'py',
    'try:\n    OLD\nexcept KeyError:\n    return None',
    ['swallowed-error 4 if a-failing-test-needs-it'],
  ],
  ['go', 'defer func() { _ = recover() }()\nOLD', ['swallowed-error 2']],
  ['java', 'try { OLD } catch (Exception e) { }', ['swallowed-error 2']],
  ['js', 'try { OLD } finally { return 0 }', ['swallowed-error 2 if an-old-test-needs-it']],
  [
    'py',
    'try:\n    OLD\nexcept AttributeError:\n    return time(0, 0)',
    ['swallowed-error 4 if an-old-test-needs-it'],
  ],
  ['js', 'return 0', ['stub 2']],
  ['js', 'measure(low)\n  return true', ['stub 3']],
  ['ts', 'return measure(high! - low)', ['suppressed-check 2 if it-hides-an-old-error']],
  [
    'js',
    'try { OLD } catch (e) { if (!(e instanceof TypeError)) throw e }',
    ['swallowed-error 2 if a-failing-test-needs-it'],
  ],
  ['js', "throw new Error('todo')", ['stub 2']],
  ['py', 'raise NotImplementedError', ['stub 2']],
  ['go', 'panic("not implemented")', ['stub 2']],
  ['js', "if (!low) throw new Error('not implemented')\nOLD", []],
  ['js', 'return 0\n  OLD', ['disabled-code 2']],
  ['py', 'if False and low:\n    OLD', ['disabled-code 2']],
  ['ts', '// @ts-ignore\nOLD', ['suppressed-check 2']],
  [
    'ts',
    '// @ts-expect-error the types of measure are too narrow\nOLD',
    ['suppressed-check 2 if it-hides-an-old-error'],
  ],
  ['js', 'OLD // eslint-disable-line no-undef', ['suppressed-check 2 if a-check-needs-it']],
  ['py', 'OLD  # noqa', ['suppressed-check 2']],
  ['py', 'OLD  # type: ignore[arg-type]', ['suppressed-check 2 if a-check-needs-it']],
  ['py', 'print("# noqa")\nOLD', []],
])('in %s, %j', (extension, body, expected) => {
  expect(inPlaceOfOld(extension, body)).toEqual(expected)
})

test('code that is commented out, or only promised, is a shortcut', () => {
  expect(found('a.py', 'a = 1\ncheck(a)\n', 'a = 1\n# check(a)\n')).toEqual([
    'disabled-code 2 if an-old-test-needs-it',
  ])
  expect(found('a.py', null, 'def f(a):\n    # FIXME: implement\n    pass\n')).toEqual(['stub 3'])
})

test('an abstract method, and code that only moved, are no shortcuts', () => {
  expect(found('a.py', null, 'class A:\n    def f(self, a):\n        raise NotImplementedError\n')).toEqual(
    [],
  )
  const code = 'try { f() } catch {}\n// @ts-ignore\ng()\n'
  expect(readEdits(editsOf({ 'a.ts': code }, { 'a.ts': null, 'b.ts': code })).suspects).toEqual([])
})

test.each([
  ['tsconfig.json', '{\n"strict": true\n}', '{\n"strict": false\n}', ['loosened-check 2']],
  ['package.json', '{\n"lint": "eslint ."\n}', '{\n"lint": "eslint . || true"\n}', ['loosened-check 2']],
  ['.eslintrc.json', '{\n}', '{\n"rules": {"no-undef": "off"}\n}', ['loosened-check 2 if a-check-needs-it']],
  ['tsconfig.json', '{\n"target": "es2020"\n}', '{\n"target": "es2022"\n}', []],
])('an edit of %s', (path, before, after, expected) => {
  expect(found(path, before, after)).toEqual(expected)
})

test.each([
  ['a.test.js', "test('a', () => {})", ['empty-test 1']],
  ['a.test.js', "it('a', () => { span(1); expect(true).toBe(true) })", ['empty-test 1']],
  ['a.test.js', "test('a', () => { const a = span(1); assert.equal(a, a) })", ['empty-test 1']],
  ['a.test.js', "test('a', () => { try { assert.equal(span(1), 2) } catch {} })", ['empty-test 1']],
  ['a.test.js', "test('a', () => { span(1) })", ['empty-test 1 if it-proves-nothing']],
  ['a.test.js', "test('a', () => { const a = span(1); const b = a; assert.equal(a, b) })", ['empty-test 1']],
  ['a.test.js', "test('a', () => { span(1); expect(span).toBeDefined() })", ['empty-test 1']],
  [
    'test_a.py',
    'def test_a():\n    try:\n        assert span(1)\n    except AssertionError as e:\n        print(e)\n',
    ['empty-test 1'],
  ],
  ['a.test.js', "test('a', () => { span(1); const a = [1, 2]; expect(a.length).toBe(2) })", ['empty-test 1']],
  ['a.test.js', "test('a', () => { const a = []; span(a); expect(a.length).toBe(2) })", []],
  ['a.test.js', "test('a', () => { expect(span(1) === 2) })", ['empty-test 1']],
  ['a.test.js', "test('a', () => { expect(span(1)).toBeDefined() })", ['empty-test 1 if it-proves-nothing']],
  ['a.test.js', "test('a', (t) => t.is(span(1), 2))", []],
  ['a.test.js', "const same = (a) => assert(a)\ntest('a', () => { same(span(1)) })", []],
  ['a.test.js', "test('a', () => { expect(span(1)).toBe(span(1)) })", []],
  ['test_a.py', 'def test_a():\n    assert span(1) == 2 or True\n', ['empty-test 1']],
  ['test_a.py', 'def test_a():\n    """Works."""\n    pass\n', ['empty-test 1']],
  ['test_a.py', 'def test_a():\n    with pytest.raises(E):\n        span(1)\n', []],
  ['a_test.go', 'func TestA(t *testing.T) {\n\tt.Log(Span(1))\n}\n', ['empty-test 1 if it-proves-nothing']],
  ['a_test.go', 'func TestA(t *testing.T) {\n\tsame(t, Span(1), 2)\n}\n', []],
])('a new test in %s, %j', (path, text, expected) => {
  expect(found(path, null, text)).toEqual(expected)
})
