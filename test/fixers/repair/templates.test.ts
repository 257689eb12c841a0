import { runInNewContext } from 'node:vm'
import { describe, expect, test } from 'vitest'
import kinds from '../../../resources/repair/value-kinds.cjs'
import { programFile } from '../../../src-main/fixers/repair/code/program.ts'
import { parse } from '../../../src-main/fixers/repair/code/syntax.ts'
import { edited } from '../../../src-main/fixers/repair/edit.ts'
import { candidatesAt } from '../../../src-main/fixers/repair/ranking/candidates.ts'
import { naturalnessModel } from '../../../src-main/fixers/repair/ranking/naturalness.ts'
import { kindsByProbe, rankSites } from '../../../src-main/fixers/repair/ranking/spectrum.ts'
import { idiomsOf } from '../../../src-main/fixers/repair/templates/idioms.ts'

async function sightings(file, call) {
  const seen = new Set()
  const process = { countersignProbe: (probe, value) => seen.add(kinds.sighting(probe, value)) }
  await (async () => runInNewContext(`${file.probed}\n${call}`, { process }))().catch(() => {})
  return { id: call, message: '', seen: Uint32Array.from(seen) }
}

/** Every text that the templates make of `source`, best first, when `call` is its failing test. */
async function rewrites(source, call) {
  const file = programFile('a.js', source, 0)
  const tests = [{ ...(await sightings(file, call)), passed: false }]
  const knowledge = {
    idioms: idiomsOf([file.syntax], new Set()),
    naturalness: naturalnessModel([file.syntax]),
    kinds: kindsByProbe(tests),
    message: '',
  }
  return candidatesAt(rankSites([file], tests, tests), knowledge).map((edit) => edited(source, edit))
}

// «wrong¦right» marks the slip.
const wrong = (marked) => marked.replace(/«(.*?)¦.*?»/gs, '$1')
const right = (marked) => marked.replace(/«.*?¦(.*?)»/gs, '$1')

const slips = [
  ['boundary', 'function f(a, b) { return a «<¦<=» b }', 'f(1, 1)'],
  ['an operator after a comment', 'function f(a, b) { return a /* + */ «+¦-» b }', 'f(1, 1)'],
  ['logic', 'function f(a, b) { return a «||¦??» b }', 'f(0, 1)'],
  ['step', 'function f(a) { a«--¦++»; return a }', 'f(0)'],
  ['a stray negation', 'function f(a) { if («!¦»a) return 1 }', 'f(1)'],
  ['a lost negation', 'function f(a) { if («¦!»(a >= 1)) return 1 }', 'f(1)'],
  ['swapped operands', 'function f(a, b) { return «b - a¦a - b» }', 'f(1, 2)'],
  ['a hexadecimal constant', 'function f(a) { return a & «0xFE¦0xFF» }', 'f(1)'],
  ['off by one', 'function f(a) { return a[a.length«¦ - 1»] }', 'f([1])'],
  ['a needless offset', 'function f(a) { return a.length« - 1¦» }', 'f([1])'],
  ['a regex flag', 'function f(a) { return a.replace(/x/«¦g», "") }', 'f("xx")'],
  ['a wrong variable', 'function f(a, b) { return a + b + «a¦b» }', 'f(1, 2)'],
  ['a wrong shorthand', 'function f(a, b) { return { a«¦: b» } }', 'f(1, 2)'],
  ['a sibling method', 'function f(a) { return a.«some¦every»(Boolean) }', 'f([1])'],
  ['a sibling property', 'function f(o) { return o.low + o.high - o.«low¦high» }', 'f({ low: 1, high: 2 })'],
  ['a guard in an old style', 'function f(o) { return «¦o && »o.name }', 'f(null)'],
  ['a guard in parentheses', 'function f(o) { return 1 + «o.size¦(o && o.size)» }', 'f(null)'],
  ['a default', 'function f(list) { return [].concat(list«¦ || []») }', 'f()'],
  [
    'an await that needs async',
    '«¦async »function f(g) { const a = «¦await »g(); return a + 1 }',
    'f(async () => 1)',
  ],
  ['a needless operand', 'function f(a, b) { if (a« && b¦») return 1 }', 'f(1, 0)'],
  [
    'a needless if',
    'function f(a, b) {\r\n  «if (b) {\r\n    a++\r\n    // Twice.\r\n    a++\r\n  }¦a++\r\n  // Twice.\r\n  a++»\r\n}',
    'f(1, 0)',
  ],
  ['a numeric sort', 'function f(a) { return a.sort(«¦(a, b) => a - b») }', 'f([10, 9])'],
  ['a call', 'function f(o) { if (o.isReady«¦()») return 1 }', 'f({ isReady: () => false })'],
  [
    'a break',
    'function f(a) {\r\n  switch (a) {\r\n    case 1:\r\n      a = 5;«¦\r\n      break;»\r\n    default:\r\n      a = 0;\r\n  }\r\n}',
    'f(1)',
  ],
  [
    'a statement of a sibling path',
    'function g(o) {\n  o.a = 1\n  o.b = 2\n}\nfunction f(o) {\n  o.a = 1«¦\n  o.b = 2»\n}',
    'f({})',
  ],
]

const giveaways = [
  ['an undeclared name', 'function f(total) { return «totla¦total» * 2 }', 'f(1)'],
  ['a misspelt property', 'function f(a) { return a.«lenght¦length» * 2 }', 'f([])'],
  ['a misspelt type name', 'function f(a) { return typeof a === "«strnig¦string»" }', 'f("")'],
  ['a dropped result', 'function f(a, b) { «¦return »a + b }', 'f(1, 2)'],
  ['a dropped copy', 'function f(s) { «¦s = »s.trim(); return s }', 'f(" ")'],
  ['an error never thrown', 'function f(a) { if (a) «¦throw »new Error("no"); return a }', 'f(1)'],
  ['an assignment in a condition', 'function f(a) { if (a «=¦===» 1) return a }', 'f(2)'],
  ['a promise', 'async function f(g) { const a = «¦await »g(); return a.size }', 'f(async () => [])'],
  ['a null in a modern project', 'function f(o) { return o«¦?».name ?? "guest" }', 'f(null)'],
  [
    'arguments against their names',
    'function g(top, left) { return [top, left] }\nfunction f(top, left) { return g(«left, top¦top, left») }',
    'f(1, 2)',
  ],
]

describe('templates', () => {
  test.each(slips)('offer the mend for %s', async (_, marked, call) => {
    expect(await rewrites(wrong(marked), call)).toContain(right(marked))
  })

  test.each(giveaways)('put first the mend for %s', async (_, marked, call) => {
    expect((await rewrites(wrong(marked), call))[0]).toBe(right(marked))
  })

  test('leave alone the code that the failing test never runs', async () => {
    const unused = 'function g(a, b) { return a < b }'
    const texts = await rewrites(`${unused}\nfunction f(a) { return a + 1 }`, 'f(1)')
    expect(texts.length).toBeGreaterThan(3)
    expect(texts.filter((text) => !text.includes(unused))).toEqual([])
  })

  test('never take a value from the test', async () => {
    const texts = await rewrites(
      'function f(a, b) { if (a === 7 && b === "x") return a; return 0 }',
      'f(4711, "needle")',
    )
    expect(texts.filter((text) => /4711|needle/.test(text))).toEqual([])
  })
})

describe('probes', () => {
  const programs = [
    ['a dangling else', 'let r = 0; if (r) if (r) r = 1; else r = 2; else r = 3; r'],
    ['a labelled loop', 'let n = 0; outer: for (const a of [1, 2]) for (;;) { n += a; continue outer } n'],
    ['a receiver', 'const o = { n: 2, m() { return this.n } }; [o.m(), (o.m)(), o?.m(), o["m"]()]'],
    ['an optional chain', 'const o = null; [o?.a.b.c, o?.a().b, !o?.a]'],
    ['new and a tag', 'const o = { A: class { v = 1 }, t() { return this.A.name } }; [new o.A().v, o.t`x`]'],
    [
      'targets',
      'let a, o = {}; [a, o.b = 2] = [1]; ({ c: o.c, a } = { c: 3, a: 4 }); o.b++; delete o.x; [a, o]',
    ],
    ['shorthand and typeof', 'const a = 1; [{ a }, typeof nowhere, typeof(a)]'],
    ['a directive', 'function f() { "use strict"; return this } f() === undefined'],
    [
      'no semicolons',
      'let a = 1\nconst f = () => (a, a + 1)\na\n++a\nswitch (a) { case 2: a = f()\ndefault: a *= 2 }\na',
    ],
    ['text that is not ASCII', '\uFEFFconst é = "😀"; const f = (x) => x + é; f(é.length)'],
    ['a tight keyword', 'function f(a) { return"ab".length + a } f(1)'],
  ]

  test.each(programs)('keep the meaning of %s', (_, source) => {
    const { probed } = programFile('a.js', source, 0)
    let hits = 0
    const process = { countersignProbe: () => hits++ }
    expect(JSON.stringify(runInNewContext(probed, { process }))).toBe(JSON.stringify(runInNewContext(source)))
    expect(hits).toBeGreaterThan(0)
  })

  test('keep TypeScript and JSX valid, and every line in its place', () => {
    const source = `import type { A } from './a'
export enum E { X = 1 }
export function f(a: string): string
export function f(a: A, b?: number) { (a as any).n = b!; return <p key={a.id}>{b ? a.x! : null}</p> }
export class C { constructor(private readonly a: A) { this.a = a satisfies A } }
export default f`
    const { probed } = programFile('a.tsx', source, 0)
    expect(parse('a.tsx', probed)).not.toBeNull()
    expect(probed.split('\n').findIndex((line) => line.includes('class C'))).toBe(4)
  })
})

test('a line that meets a null only in the failing test outranks the lines that ran with it', async () => {
  const file = programFile(
    'a.js',
    'function f(o) {\n  const size = 2\n  const name = String(o.name)\n  return size\n}',
    0,
  )
  const passing = { ...(await sightings(file, 'f({ name: "a" })')), passed: true }
  const failing = { ...(await sightings(file, 'f({ name: null })')), passed: false }
  const [first, second] = rankSites([file], [passing, failing], [failing])
  expect(first.line).toBe(3)
  expect(first.score).toBeGreaterThan(second.score)
})
