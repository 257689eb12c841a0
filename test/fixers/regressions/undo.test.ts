import { expect, test } from 'vitest'
import { bytesOf, textOf } from '../../../src-main/core/bytes.ts'
import { hunksOfStep } from '../../../src-main/fixers/regressions/undo/hunks.worker.ts'
import { undone } from '../../../src-main/fixers/regressions/undo/undo.ts'

type Tree = Record<string, string>

const bytesAt = (tree: Tree, path: string) => (path in tree ? bytesOf(tree[path]) : null)

const step = (from: Tree, to: Tree) =>
  Object.keys({ ...from, ...to })
    .filter((path) => from[path] !== to[path])
    .map((path) => ({
      path,
      base: bytesAt(from, path),
      next: bytesAt(to, path),
      baseMode: 0o644,
      mode: 0o644,
    }))

const hunksOf = (good: Tree, bad: Tree, today: Tree) => hunksOfStep(step(good, bad), step(bad, today))

function takenBack(hunks, today: Tree): Tree {
  const read = (path: string) => (path in today ? { bytes: bytesOf(today[path]), mode: 0o644 } : null)
  const tree = { ...today }
  for (const [path, file] of undone(
    hunks.flatMap((hunk) => hunk.today ?? []),
    read,
  )) {
    if (file) tree[path] = textOf(file.bytes)
    else delete tree[path]
  }
  return tree
}

const total = `def total(items, rate):
    amount = 0
    for item in items:
        amount += item.price * item.count
    amount = round(amount, 2)
    if amount >= LIMIT:
        amount -= amount * rate
    return amount
`
const other = (name: string) =>
  `def ${name}(cart):\n    lines = sorted(cart.${name}_lines)\n    print("${name}", lines)\n    return len(lines)\n`

const faults = {
  'a changed line': total.replace('>=', '>'),
  'a deleted line': total.replace('    amount = round(amount, 2)\n', ''),
  'an added line': total.replace('    return', '    amount = int(amount)\n    return'),
}

const inFile = (text: string): Tree => ({ 'cart.py': [other('show'), text, other('send')].join('\n') })

const laterWork: Record<string, (text: string) => Tree> = {
  nothing: inFile,
  'edits beside it': (text) =>
    inFile(text.replace('item.count', 'item.number').replace('* rate', '* rate / 100')),
  'a renamed file': (text) => ({ 'basket.py': inFile(text)['cart.py'] }),
  'a move within the file': (text) => ({
    'cart.py': [other('show'), other('send'), other('mail'), text].join('\n'),
  }),
  'a move to another file': (text) => ({ ...inFile(''), 'prices.py': `import math\n\n${text}` }),
  'a move into a class': (text) => ({
    ...inFile(''),
    'prices.py': `class Prices:\n${text.replace(/^(?=.)/gm, '    ')}`,
  }),
  'a renamed variable': (text) => inFile(text.replaceAll('amount', 'subtotal')),
  'a comment on its line': (text) => inFile(text.replace('LIMIT:', 'LIMIT:  # in cents')),
  'other line ends': (text) => ({ 'cart.py': inFile(text)['cart.py'].replaceAll('\n', '\r\n') }),
}

for (const [fault, bad] of Object.entries(faults)) {
  test.each(Object.entries(laterWork))(`${fault} is undone after %s, and nothing else is`, (_, later) => {
    expect(takenBack(hunksOf(inFile(total), inFile(bad), later(bad)), later(bad))).toEqual(later(total))
  })
}

test('a word that later work changed again is left alone', () => {
  const [bad, today] = [faults['a changed line'], total.replace('>=', '!=')].map(inFile)
  expect(hunksOf(inFile(total), bad, today).map((hunk) => hunk.today)).toEqual([null])
})

test('new, deleted and renamed files go back, but not a new one that has been worked on since', () => {
  const good = { 'cart.py': total, 'old.py': other('old') }
  const bad = { 'basket.py': faults['a changed line'], 'a.json': '1\n', 'b.json': '2\n' }
  const today = { ...bad, 'b.json': '3\n' }
  expect(takenBack(hunksOf(good, bad, today), today)).toEqual({ ...good, 'b.json': '3\n' })
})

test('tests inside a source file, and the test script, are no hunks', () => {
  const rust = (value: number) =>
    `fn one() -> u8 { ${value} }\n\n#[test]\nfn is_one() { assert_eq!(one(), ${value}) }\n`
  const tree = (value: number) => ({
    'src/lib.rs': rust(value),
    'package.json': `{"scripts":{"test":"t${value}"}}`,
  })
  expect(hunksOf(tree(1), tree(2), tree(2)).map(({ added }) => added)).toEqual([['fn one() -> u8 { 2 }\n']])
})

test('a hunk comes apart into its lines', () => {
  const bad = inFile(total.replace('>= LIMIT:\n', '> LIMIT:\n        log(amount)\n'))
  const [{ parts }] = hunksOf(inFile(total), bad, bad)
  expect(takenBack([parts[0]], bad)).toEqual(
    inFile(total.replace('LIMIT:\n', 'LIMIT:\n        log(amount)\n')),
  )
})
