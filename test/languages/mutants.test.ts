import { expect, test } from 'vitest'
import { bytesOf } from '../../src-main/core/bytes.ts'
import { hunksOf } from '../../src-main/core/edits/line-diff.ts'
import { withFault } from '../../src-main/languages/mutants/mutant.ts'
import { mutantsOf, mutantsOfChange } from '../../src-main/languages/mutants/mutants.worker.ts'

const allOf = (path: string, text: string) =>
  mutantsOf(path, text, new Set(text.split('\n').map((_, index) => index + 1)))

const faultsIn = (path: string, text: string) =>
  allOf(path, text)
    .filter(({ kind }) => kind !== 'value')
    .map(({ start, end, replacement }) => `${text.slice(start, end)} → ${replacement}`.trim())

test.each([
  ['a.js', 'if (a > b && c) go()', ['a > b && c → false', 'a > b → true', '> → >=', 'c → true']],
  ['a.ts', 'const n: Array<"a" | 1> = f(a ?? b, c * 2)', ['?? b →', '* → /', '2 → 3']],
  [
    'a.js',
    '\uFEFFconst é = s.trim().startsWith("é")\r\n',
    ['.trim() →', 'startsWith → endsWith', `"é" → ''`],
  ],
  ['a.js', 'const ok = /^a+b/.test(s)', ['/^a+b/ → /a+b/', '/^a+b/ → /^ab/']],
  [
    'a.py',
    'def f(a):\n    if a>1 or b:\n        a -= c',
    ['a>1 or b → True', 'a>1 → False', '> → >=', 'b → False', 'a -= c →', '-= → +='],
  ],
  ['a.py', 'def f(*a, n=2):\n    x = a if b else "c"', ['2 → 3', 'b → False', 'b → True', '"c" → "~c"']],
  [
    'a.go',
    'func f(p *T) {\n\tif e := g(); e != nil {\n\t\tp.n = a+b\n\t}\n}',
    ['e != nil → false', 'e != nil → true', 'p.n = a+b →', '+ → -'],
  ],
  [
    'a.rs',
    'fn f<T: Copy + Clone>(v: Vec<T>) -> bool {\n    v.push(a);\n    a <= b\n}',
    ['v.push(a); →', '<= → <'],
  ],
  ['A.java', 'class A {\n  List<String> f() {\n    int n = a % b;\n    n++;\n  }\n}', ['% → *', 'n++; →']],
])('mutants of %s: %j', (path, text, expected) => {
  expect(faultsIn(path, text)).toEqual(expected)
})

test.each([
  ['a.ts', "import a from 'a' // 1 + 1\ntype T = 1 | 'b'"],
  ['a.js', 'if (verbose) console.log("n", n + 1)\nthis.logger.warn(`a${n * 2}`)\nassert(n > 0, "n")'],
  ['a.js', 'const e = new RangeError("bad" + (n + 1))\nconst o = { message: "none", timeout: 50 }'],
  [
    'a.py',
    'def f():\n    """Doc"""\n    if loud:\n        log.info("n", n + 1)\n    assert n > 0, "n"\n    print(n * 2)',
  ],
  ['a.py', '__all__ = ["f"]\nif __name__ == "__main__":\n    pass\nx = option(help="a" + b)'],
  [
    'a.go',
    'import "fmt"\ntype T struct {\n\tA int `json:"a"`\n}\nfunc f() error {\n\tlog.Printf("%d", n+1)\n\treturn fmt.Errorf("bad", n+1)\n}',
  ],
  ['a.rs', '#[cfg(feature = "a")]\nfn f() {\n    eprintln!("{}", n + 1);\n    debug_assert!(n > 0, "n");\n}'],
  [
    'A.java',
    'class A {\n  @Size(max = 3)\n  void f() {\n    LOG.debug("n" + 1);\n    throw new IOException("a" + (n + 1));\n  }\n}',
  ],
])('logging, messages and declarations in %s have none: %j', (path, text) => {
  expect(faultsIn(path, text)).toEqual([])
})

test.each([
  ['a.js', 'const most = a > b ? a : b'],
  ['a.js', 'if (n > top) n = top'],
  ['a.py', 'def f(n):\n    if n < 0:\n        return -n\n    return n'],
  ['a.go', 'func f() int {\n\tif a > b {\n\t\treturn a\n\t}\n\treturn b\n}'],
])('a boundary at which both branches agree is not moved, in %s: %j', (path, text) => {
  const kinds = allOf(path, text).map(({ kind }) => kind)
  expect([kinds.includes('condition'), kinds.includes('boundary')]).toEqual([true, false])
})

test.each([
  ['a renamed variable', 'const sum = a * 2', 'const total = a * 2', true, false],
  ['a stricter comparison', 'var is = a == b', 'const is = a === b', true, false],
  ['a reworded log line', 'console.log(1)', 'console.log(2)', true, false],
  ['a rewrite that fixes no test', 'const n = a.slice(1)', 'const [, ...n] = a', false, false],
  ['a rewrite in a fix', 'const n = a.slice(1)', 'const [, ...n] = a', true, true],
  ['another constant', 'const n = 10', 'const n = 20', false, true],
  ['a guard taken out in a fix', 'if (!a) stop()', '', true, true],
])('taking back %s', (_, old, now, isFix, expected) => {
  const [before, after] = [old, now].map((line) => `start()\n${line && `${line}\n`}end()\n`)
  const hunks = hunksOf({ base: bytesOf(before), next: bytesOf(after) })
  const taken = mutantsOfChange({ path: 'a.js', before, after, hunks }, isFix).filter(
    ({ kind }) => kind === 'hunk',
  )
  expect(taken.map((mutant) => withFault(after, mutant))).toEqual(expected ? [before] : [])
})
