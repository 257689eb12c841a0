import { expect, test } from 'vitest'
import { bytesOf } from '../../src-main/core/bytes.ts'
import { changedFiles } from '../../src-main/proof/coverage/changed-code.worker.ts'

function changed(path: string, before: string | null, after: string | null) {
  const [base, next] = [before, after].map((text) => (text === null ? null : bytesOf(text)))
  return changedFiles([{ path, base: base ?? null, next: next ?? null, baseMode: 0o644, mode: 0o644 }])[0]
}

test.for([
  [
    'a.js',
    "const f = x => {\n  if (x) go({'a': 1})\n}\n",
    '\uFEFF// Goes.\r\nconst f = (x) => {\r\n  if (x) {\r\n    go({ a: 1, });\r\n  }\r\n};\r\n',
  ],
  ['a.jsx', 'const a = <p>Hello you</p>\n', 'const a = (\n  <p>\n    Hello\n    you\n  </p>\n)\n'],
  ['a.js', "import a, { b } from 'a'\nimport c from 'c'\na()\n", "import a from 'a'\na()\n"],
  [
    'a.ts',
    'export function f(a) {\n  return a\n}\n',
    "import { T } from './t'\nimport type U from './u'\nexport interface V {\n  a: U\n}\nexport function f(a: 1): 1\nexport function f<W>(a: T): W {\n  return a! as W\n}\n",
  ],
  [
    'a.py',
    "def f(a, b=1):\n    c = g(a, 'x')\n    return c\n",
    'from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from t import T\n\ndef f(\n    a: T[int, str],\n    b: int = 1,\n) -> int:\n    """Does."""\n    d: int\n    c: int = g(a, "x")  # why\n    return c\n',
  ],
  [
    'a.go',
    'package a\nfunc F() {}\n',
    'package a\nimport (\n\t"io"\n)\ntype R struct {\n\tr io.Reader\n}\n// F does.\nfunc F() {\n}\n',
  ],
  [
    'A.java',
    'class A {\n  void f() { g(); }\n}\n',
    'import b.B;\nclass A {\n  /** Does. */\n  @Override\n  void f() {\n    g();\n  }\n}\n',
  ],
  [
    'a.rs',
    'fn f() {}\n',
    'use b::{c, d};\npub struct S {\n    a: u8,\n}\n#[inline]\nfn f() {}\n#[test]\nfn t() {\n    f()\n}\n',
  ],
  ['a.json', '1', '2'],
] as const)('%s: comments, types, tests and formatting change no code', ([path, before, after]) => {
  expect(changed(path, before, after)).toBeUndefined()
})

const guarded = (guard: string) => `function f(a) {\n${guard}  // Goes on.\n  return a\n}\n`

test.for([
  ['brackets that matter', 'a.js', 'f((a + b) * c)\n', 'f(a + b * c)\n', { lines: [1] }],
  ['a line of a template', 'a.js', 'f(`a\nb\nc`)\n', 'f(`a\nB\nc`)\n', { lines: [2] }],
  ['a lost argument', 'a.js', 'f(a, b)\n', 'f(a)\n', { lines: [1] }],
  [
    'a moved brace',
    'a.js',
    'if (a) {\n  b()\n}\nc()\n',
    'if (a) {\n  b()\nc()\n}\n',
    { lines: [expect.any(Number)] },
  ],
  [
    'a line that leaves its loop',
    'a.py',
    'for a in b:\n    c()\n    d()\n',
    'for a in b:\n    c()\nd()\n',
    { lines: [3] },
  ],
  ['a tuple of one', 'a.py', 'a = (b)\n', 'a = (b,)\n', { lines: [1] }],
  ['a lost guard', 'a.js', guarded('  if (!a) return 0\n'), guarded(''), { lines: [3] }],
  [
    'the last line of a branch',
    'a.py',
    'if a:\n    b()\n    c()\nd()\n',
    'if a:\n    b()\nd()\n',
    { lines: [2] },
  ],
  ['a lost export', 'a.js', 'a()\nexport function f() {}\n', 'a()\n', { unseen: [1] }],
  ['dead code', 'a.js', 'a()\nfunction f() {}\n', 'a()\n', { loaded: [1], unseen: [] }],
  ['a deleted file', 'a.js', 'a()\n', null, { problem: expect.any(String) }],
] as const)('%s must be seen to run', ([, path, before, after, expected]) => {
  expect(changed(path, before, after)).toMatchObject(expected)
})
