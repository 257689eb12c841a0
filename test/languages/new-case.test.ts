import { expect, test } from 'vitest'
import { withJavaScriptCase } from '../../src-main/languages/new-case/javascript.ts'
import { withPythonCase } from '../../src-main/languages/new-case/python.ts'
import { tokensOf } from '../../src-main/languages/tokens.ts'

const file = (path, text) => ({ path, text, tokens: tokensOf(path, text) })
const quote = { name: 'quote', callee: 'quote', isDefault: false, awaited: false, arguments: '["a"]' }

test.each([
  [
    'vitest, with the function imported',
    'test/quote.test.ts',
    `import { expect, it } from 'vitest'\nimport { quote } from '../src'\n\nit.each([1])('a', () => {\n  expect(quote([])).toBe('')\n})\n`,
    { path: 'src/quote.ts', returns: '"a"' },
    [],
    `it('quote([a]) gives a', () => {\n  expect(quote(['a'])).toEqual('a')\n})\n`,
  ],
  [
    'jest, with a promise that rejects and an import to add',
    'test/quote.test.ts',
    `import { split } from "../src/split.js";\n\ntest("a", () => {\n    expect(split("")).toEqual([]);\n});\n`,
    { path: 'src/quote.ts', awaited: true, throws: 'TypeError' },
    ['import { quote } from "../src/quote.js";'],
    `test("quote([a]) throws a TypeError", async () => {\n    await expect(quote(["a"])).rejects.toThrow(TypeError);\n});\n`,
  ],
  [
    'tape, which has the whole module under another name',
    'test/quote.js',
    `'use strict';\nvar test = require('tape');\nvar q = require('../');\n\ntest('a', function (t) {\n\tt.equal(q([]), '');\n\tt.end();\n});\n`,
    { path: 'index.js', isDefault: true, throws: 'TypeError' },
    [],
    `test('quote([a]) throws a TypeError', function (t) {\n\tt.throws(function () { q(['a']) }, TypeError);\n\tt.end();\n});\n`,
  ],
  [
    'mocha and chai, where the name is taken',
    'test.js',
    `const { expect } = require('chai')\nconst quote = "'"\n\ndescribe('a', () => {\n  it('b', () => expect(quote).to.equal('c'))\n})\n`,
    { path: 'lib/quote.js', returns: `"it's"` },
    ["const { quote: quoteUnderTest } = require('./lib/quote.js')"],
    `it('quote([a]) gives its', () => {\n  expect(quoteUnderTest(['a'])).to.deep.equal("it's")\n})\n`,
  ],
  [
    'node:test, with a static method',
    'cart.test.js',
    `import assert from 'node:assert'\nimport { test } from 'node:test'\nimport * as shop from './cart.js'\n\ntest('a', () => assert.ok(shop))\n`,
    { path: 'cart.js', name: 'Cart', callee: 'Cart.parse', returns: 'null' },
    [],
    `test('Cart.parse([a]) gives null', () => {\n  assert.deepStrictEqual(shop.Cart.parse(['a']), null)\n})\n`,
  ],
])('a case is written in the style of %s', (_, path, text, call, imports, added) => {
  const written = withJavaScriptCase(file(path, text), { ...quote, ...call })
  const withoutImports = imports.reduce((rest, line) => rest.replace(`${line}\n`, ''), written)
  expect(withoutImports).toBe(`${text}\n${added}`)
  for (const line of imports) expect(written).toContain(`${line}\n`)
})

test('a file with no case gives no style to follow', () =>
  expect(withJavaScriptCase(file('a.test.js', 'check(1)\n'), { ...quote, path: 'a.js' })).toBeNull())

test('a pytest case gets its imports, and a name of its own', () => {
  const text = 'import shop\n\n\ndef test_quote_raises():\n    assert shop.quote([]) == ""\n'
  expect(withPythonCase(file('test_a.py', text), { ...quote, throws: 'KeyError' }, 'shop.words')).toBe(
    `${text.replace('shop\n', 'shop\nimport pytest\nfrom shop.words import quote\n')}\n\ndef test_quote_raises2():\n    with pytest.raises(KeyError):\n        quote(["a"])\n`,
  )
})

test('a unittest case is a class, above the block that runs the file', () => {
  const top = `import unittest\nfrom shop import (\n  quote,\n)\n\n\nclass A(unittest.TestCase):\n  def test_a(self):\n    self.assertEqual(quote([]), '')\n`
  const main = `\n\nif __name__ == '__main__':\n  unittest.main()\n`
  expect(withPythonCase(file('test_a.py', top + main), { ...quote, returns: 'None' }, 'shop')).toBe(
    `${top}\n\nclass TestQuote(unittest.TestCase):\n  def test_quote_result(self):\n    self.assertIs(quote(['a']), None)\n${main}`,
  )
})
