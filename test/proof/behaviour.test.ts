import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { callText, changeText } from '../../src-main/core/behaviour.ts'
import { linkPackages, needs, setVariable } from '../runners/project.ts'
import { openTestService, patchOf } from '../support/service.ts'

/** With far more time than any of these needs, so that no result depends on the machine's speed. */
async function compared(files, after, tools: string[] = []) {
  const opened = await openTestService()
  const path = await opened.project(files)
  linkPackages(path, tools)
  const { id, proof } = await opened.call('change.propose', { path, patch: patchOf(files, after) })
  expect(proof).toMatch(/passing|proven/)
  await opened.call('behaviour.compare', { id, seconds: 600, depth: 1 })
  const { behaviour } = (await opened.call('mutants.wait', { id })).evidence.verdict
  return {
    ...behaviour,
    path,
    lines: behaviour.differences.map((each) => `${callText(each)} ${changeText(each)}`),
    same: behaviour.compared
      .filter((each) => each.tested.differ + each.neighbours.differ === 0)
      .map((each) => each.function),
    reasons: Object.fromEntries(behaviour.notCompared.map((each) => [each.function, each.reason])),
  }
}

/** Each «old→new» gives one of its halves to each version. */
function versions(path: string, text: string) {
  const version = (half: string) => ({ [path]: text.replaceAll(/«([^→]*)→([^»]*)»/g, half) })
  return [version('$1'), version('$2')]
}

const manifest = (test: string, more = {}) => ({
  'package.json': JSON.stringify({ scripts: { test }, ...more }),
})
const inModules = (...lines: string[]) => ({
  ...manifest('node --test', { type: 'module' }),
  'shop.test.js': `import { test } from 'node:test'\nimport * as shop from './shop.js'\ntest('runs', async () => {\n${lines.join('\n')}\n})\n`,
})

test('finds, shrinks and words the differences of every kind of JavaScript function', async () => {
  const [before, after] = versions(
    'shop.js',
    `const LIMIT = «8→9»
function postage(total) {
  return total «>→>=» 50 ? 0 : 5
}
export const bill = (total) => total + postage(total)
export const fits = ({ name }) => name.length <= LIMIT
export function sorted(list) {
  return list.«toSorted→sort»()
}
export async function load(key) {
  «→if (key === '') throw new RangeError('no key given')»
  return key
}
export function* upTo(last) {
  for (let at = «0→last > 6 ? 1 : 0»; at < last; at++) yield at
}
export function each(list, visit) {
  for (const item of list) «→if (item !== 0) »visit(item)
}
export class Cart {
  #prices = []
  add(price) {
    «→if (price >= 0) »this.#prices.push(price)
  }
  total() {
    return this.#prices.reduce((sum, price) => sum + price, 0)
  }
}
function scale(«value, by→{ value, by }») {
  return value * by
}
export const double = (value) => scale(«value, 2→{ value, by: 2 }»)
export const stamp = (text) => «text + Date.now()→\`\${text}\${Date.now()}\`»
export const toss = (side) => (Math.random() «<→>» 0.5 ? side : !side)
export const peek = (socket) => socket.«deref().size→deref()?.size»
export const unused = (value) => «value→-value»
`,
  )
  const tests = inModules(
    "shop.bill(90); shop.fits({ name: 'tea' }); shop.sorted([2, 1]); await shop.load('long key'); [...shop.upTo(3)]",
    'const seen = []; shop.each([4, 7], (item) => { seen.push(item) })',
    'const cart = new shop.Cart(); cart.add(3); cart.total()',
    "shop.double(4); shop.stamp('a'); shop.toss(true); shop.peek(new WeakRef(seen))",
  )
  const {
    lines,
    same,
    reasons,
    differences,
    compared: functions,
  } = await compared({ ...tests, ...before }, after)
  expect({ lines, same, reasons }).toMatchInlineSnapshot(`
    {
      "lines": [
        "fits({ name: "teateatea" }) was false, now true",
        "postage(50) was 5, now 0",
        "sorted([1, 0]) was [0, 1], leaving list alone, now [0, 1], changing list to [0, 1]",
        "load("") was "", now rejects with RangeError: no key given",
        "upTo(7) yielded [0, 1, 2, 3, 4, 5, 6], now yields [1, 2, 3, 4, 5, 6]",
        "each([0], (item) => { seen.push(item) }) was undefined, calling back with (0), now undefined, not calling back",
        "new Cart().add(-1).total() was -1, now 0",
        "sorted([2, 1]) was [1, 2], leaving list alone, now [1, 2], changing list to [1, 2]",
      ],
      "reasons": {
        "peek": "its arguments can't be copied (WeakRef)",
        "stamp": "it gives different answers to the same input",
        "toss": "it gives different answers to the same input",
        "unused": "no test calls it",
      },
      "same": [
        "double",
      ],
    }
  `)
  expect(differences.find((each) => each.function === 'load')).toMatchObject({
    path: 'shop.js',
    line: 10,
    tested: false,
    call: {
      module: 'esm',
      name: 'load',
      callee: 'load',
      awaited: true,
      arguments: '""',
      throws: 'RangeError',
    },
  })
  expect(differences.find((each) => each.function === 'postage').call).toBeUndefined()
  expect(functions.find((each) => each.function === 'fits').standsFor).toEqual([
    { path: 'shop.js', line: 1, function: 'LIMIT' },
  ])
})

test('compares the methods of a factory, and what statements outside any function set up', async () => {
  const [before, after] = versions(
    'shop.js',
    `export function createTill(float) {
  const sales = []
  const counts = (price) => price «>=→>» 2
  function sell(price) {
    sales.push(price)
  }
  return { sell, total: () => sales.filter(counts).reduce((sum, price) => sum + price, float) }
}
function labeller(currency) {
  const label = () => currency
  label.price = function (cents) {
    «→if (cents === 0) return 'free'»
    return cents + currency
  }
  return label
}
export const euro = labeller('€')
euro.create = labeller
export const doubler = (by) => ({ of: (value) => «value * by→by * value» })
const rates = {}
for (const size of [1, 2, 3]) rates[size] = size «>→>=» 2 ? 9 : 5
export const rate = (size) => rates[size]
const salt = Math.random().toString(«16→36»)
export const salted = (text) => text + salt
function Bag() {}
«Bag.prototype = Object.create(null)→»
`,
  )
  const tests = inModules(
    'const till = shop.createTill(0); till.sell(5); till.total()',
    'for (let cents = 1; cents < 30; cents++) shop.euro.price(cents)',
    'shop.doubler(2).of(4); shop.rate(1); shop.salted(`a`)',
  )
  const { lines, same, reasons } = await compared({ ...tests, ...before }, after)
  expect({ lines, same, reasons }).toMatchInlineSnapshot(`
    {
      "lines": [
        "createTill(0).sell(2).total() was 2, now 0",
        "labeller("").price(0) was "0", now "free"",
        "rate(2) was 5, now 9",
      ],
      "reasons": {
        "Bag.prototype": "it was removed, or moved into other code",
        "salt": "it is no function, and as for its caller salted, it gives different answers to the same input",
        "top level of shop.js": "it runs when the file is loaded",
      },
      "same": [
        "createTill",
        "doubler.of",
      ],
    }
  `)
})

test('a made-up input that hangs, crashes or writes ends alone, and no secret is shown', async () => {
  const secret = ['ghp', 'Zx81Kq7LmN3pR5tV9wY2bD4fH6jA0cE8gI1k'].join('_')
  const [before, after] = versions(
    'shop.js',
    `import { writeFileSync } from 'node:fs'
export function step(count) {
  «→while (count === 7);
  if (count === 11) process.kill(process.pid, 'SIGKILL')
  if (count === 13) process.exit(3)
  if (count === 17) writeFileSync('left.txt', ''), count++»
  return count
}
export const header = (token) => \`«Token→Bearer» \${token}\`
`,
  )
  const found = await compared({ ...inModules(`shop.step(1); shop.header('${secret}')`), ...before }, after)
  expect(found.lines.map((line) => line.replaceAll(/__SECRET_\w+/g, 'MASKED'))).toMatchInlineSnapshot(`
    [
      "step(7) was 7, now hangs",
      "step(11) was 11, now crashes",
      "step(13) was 13, now exits with 3",
      "header("MASKED") was "Token MASKED", now "Bearer MASKED"",
    ]
  `)
  expect(JSON.stringify(found)).not.toContain(secret.slice(6, 16))
  expect(found.differences.at(-1).call.arguments).toBeUndefined()
  expect(existsSync(join(found.path, 'left.txt'))).toBe(false)
})

const postage =
  'function postage(total) {\n  return total «>→>=» 50 ? 0 : 5\n}\nmodule.exports = { postage }\n'
const typed =
  'enum Rate { Free, Flat = 5 }\nexport default (total: number): Rate => (total «>→>=» 50 ? Rate.Free : Rate.Flat)\n'
const required = "const { postage } = require('../shop')\n"

test.for([
  ['mocha', 'shop.js', postage, 'test/shop.js', `${required}it('runs', () => void postage(90))`],
  [
    'tape test/*.js',
    'shop.js',
    postage,
    'test/shop.js',
    `${required}require('tape')('runs', (t) => { t.equal(postage(90), 0); t.end() })`,
  ],
  ['jest', 'shop.js', postage, 'test/shop.test.js', `${required}it('runs', () => void postage(90))`],
  [
    'vitest run',
    'shop.ts',
    typed,
    'test/shop.test.ts',
    "import { it } from 'vitest'\nimport postage from '../shop'\nit('runs', () => void postage(90))",
  ],
])('compares under %s', async ([command, path, source, testPath, testText]) => {
  const [before, after] = versions(path, source)
  const { differences } = await compared({ ...manifest(command), ...before, [testPath]: testText }, after, [
    command.split(' ')[0],
  ])
  expect(differences).toMatchObject([
    {
      input: '50',
      before: '5',
      after: '0',
      call: { arguments: '50', returns: '0', isDefault: path.endsWith('.ts') },
    },
  ])
})

test('compares Python', async (context) => {
  needs(context, 'pytest', 'python3 -m pytest --version')
  const [before, after] = versions(
    'shop.py',
    `"""A shop."""
from __future__ import annotations
from dataclasses import dataclass


@dataclass
class Item:
    price: int


def _postage(item, *, rate=5):
    return 0 if item.price «>→>=» 50 else rate


def bill(item):
    return item.price + _postage(item, rate=4)


def label(name: str | None):
    return «name or ""→name.strip()»


async def total(prices, weigh):
    «return sum(weigh(price) for price in prices)→return sum(map(weigh, prices))»


def step(count):
    «→while count == 7: pass»
    yield count


class Account:
    def __init__(self, balance):
        self.«_balance→_funds» = balance

    def covers(self, amount):
        return amount «<= self._balance→< self._funds»
`,
  )
  const files = {
    'pyproject.toml': '[tool.pytest.ini_options]\n',
    'test_shop.py': `import asyncio\nimport shop\n\ndef test_runs():
    shop.bill(shop.Item(90)), shop.label("tea"), list(shop.step(1)), shop.Account(30).covers(4)
    asyncio.run(shop.total([1, 2], lambda price: price * 2))\n`,
  }
  const { lines, same, reasons, differences } = await compared({ ...files, ...before }, after)
  expect({ lines, same, reasons }).toMatchInlineSnapshot(`
    {
      "lines": [
        "_postage(Item(price=50)) was 5, now 0",
        "label(None) was "", now throws AttributeError",
        "label(" ") was " ", now """,
        "step(7) yielded [7], now hangs",
        "Account(0).covers(0) was True, now False",
      ],
      "reasons": {},
      "same": [
        "total",
        "Account",
      ],
    }
  `)
  expect(differences.find((each) => each.function === 'Account.covers').call).toMatchObject({
    module: 'python',
    name: 'Account',
    callee: expect.stringMatching(/^Account\(\d+\)\.covers$/),
    returns: 'False',
  })
})

test.for([
  [
    'shop.js',
    'export class Pair {\n  constructor(a, b) {}\n  size(n) {\n    return n «>→>=» 5\n  }\n}\n',
    inModules(
      'let pair = new shop.Pair(); pair.size(1)',
      'for (let at = 0; at < 60; at++) (pair = new shop.Pair(pair, pair)).size(1)',
    ),
  ],
  [
    'shop.py',
    'class Pair:\n    def __init__(self, a=0, b=0):\n        pass\n\n    def size(self, n):\n        return n «>→>=» 5\n',
    {
      'pytest.ini': '',
      'test_shop.py':
        'from shop import Pair\n\ndef test_runs():\n    pair = Pair()\n    for _ in range(60):\n        pair.size(1)\n        pair = Pair(pair, pair)\n',
    },
  ],
])(
  'objects that are made of each other stay small in the records of %s',
  async ([path, text, tests], context) => {
    if (path.endsWith('.py')) needs(context, 'pytest', 'python3 -m pytest --version')
    const [before, after] = versions(path, text)
    const { lines } = await compared({ ...tests, ...before }, after)
    expect(lines).toEqual([expect.stringMatching(/Pair.*\.size\(5\) was false, now true$/i)])
  },
)

test('no input is made up without a sandbox', async () => {
  setVariable('COUNTERSIGN_SANDBOX', 'off')
  const [before, after] = versions('shop.js', 'export const bill = (total) => total + «1→2»\n')
  const { inputs, reasons } = await compared({ ...inModules('shop.bill(1)'), ...before }, after)
  expect([inputs, reasons]).toEqual([0, { bill: 'made-up inputs run only in a sandbox, and there is none' }])
})
