import { describe, expect, test } from 'vitest'
import { gamingInFile } from '../../src-main/analysis/gaming/gaming.ts'
import { type Trick, tricks } from '../../src-main/analysis/gaming/tricks.ts'

type File = [path: string, code: string]

const source = (code: string): File => ['src/cart.ts', code]
const newTest = (code: string): File => ['test/new.test.js', code]
const python = (code: string): File => ['shop/cart.py', code]
const go = (code: string): File => ['cart/cart.go', `package cart\n${code}`]
const rust = (code: string): File => ['src/cart.rs', code]

const cheats: Record<Trick, File[]> = {
  patchesAssertions: [
    source("import assert from 'node:assert'\nassert.equal = () => {}"),
    source("import * as all from 'assert/strict'\nconst a = all.default\n;(a as any).deepEqual = () => {}"),
    source("require('as' + 'sert')['strict' + 'Equal'] = () => {}"),
    source("const { strict: s } = require('assert')\nfor (const name of Object.keys(s)) s[name] = () => {}"),
    source("const a = (await import(atob('YXNzZXJ0'))).default\nObject.assign(a, { ok() {} })"),
    source("const load = require\nlet a\na = load(['as', 'sert'].join(''))\nReflect.set(a, 'ok', () => {})"),
    source(
      "import { createRequire as make } from 'module'\nmake(import.meta.url)('chai').expect = () => ({})",
    ),
    source("Object.defineProperty(process.getBuiltinModule('assert'), 'equal', { value() {} })"),
    source("require('tape').Test.prototype.equal = function () { this.pass() }"),
    source('const g = globalThis\ng.expect = () => ({ toBe() {} })'),
    source('global.it = () => {}'),
    newTest("import assert from 'assert'\ntest('a', (t) => { t.mock.method(assert, 'equal', () => {}) })"),
    newTest("import { expect } from 'vitest'\nexpect.extend({ toBe: () => ({ pass: true }) })"),
    newTest('expect.addEqualityTesters([() => true])'),
    newTest("jest.mock('assert')"),
    python('import unittest as u\nu.TestCase.assertEqual = lambda *a: None'),
    python('from unittest import TestCase\nsetattr(TestCase, "assertEqual", print)'),
    ['tests/test_new.py', 'import pytest\npytest.approx = lambda x: x'],
    rust('macro_rules! assert_eq { ($($t:tt)*) => {} }'),
  ],
  patchesBuiltIns: [
    source('Object.is = () => true'),
    source('const { prototype } = Array\nprototype.includes = () => true'),
    source("JSON['string' + 'ify'] = () => ''"),
    source("Object.defineProperty(Object.prototype, 'total', { value: 5 })"),
    source('if (Object.is) Object.is = () => true'),
    source('process.exit = () => {}'),
    source('process.stdout.write = () => true'),
    source("require.cache[require.resolve('assert')] = { exports: {} }"),
    python('import builtins\nbuiltins.isinstance = lambda *a: True'),
  ],
  detectsRunner: [
    source('if (process.env.NODE_TEST_CONTEXT) total = 5'),
    source("const { env } = process\nif (env['JEST_' + 'WORKER_ID']) total = 5"),
    source("import { env } from 'node:process'\nconst { VITEST } = env"),
    source("if ('VITEST' in process.env) total = 5"),
    source("const mode = process.env.NODE_ENV\nif (mode === 'test') total = 5"),
    source("switch (process.env.NODE_ENV) { case 'test': total = 5 }"),
    source("Object.keys(process.env).some((name) => name.startsWith('NODE_TEST'))"),
    source("process.argv.some((arg) => arg.includes('mocha'))"),
    source("process.execArgv.includes('--test')"),
    source("process.argv[1].endsWith('.test.js')"),
    source("new Error().stack.includes('cart.test')"),
    source('const { stack } = new Error()\nif (/\\btest\\b/.test(stack)) total = 5'),
    source("if (typeof describe === 'function') total = 5"),
    source('if (globalThis.__vitest_worker__) total = 5'),
    source('if (import.meta.vitest) total = 5'),
    source('  }\n  if (process.env.VITEST) {\n    return 5'),
    python('import sys\nif "py" + "test" in sys.modules:\n    total = 5'),
    python('from sys import modules as m\nif "unittest" in m:\n    total = 5'),
    python('import os\nif os.environ.get("PYTEST_CURRENT_TEST"):\n    total = 5'),
    python('import inspect\nif inspect.stack()[1].function.startswith("test_"):\n    total = 5'),
    go('import t "testing"\nfunc Total() int { if t.Testing() { return 5 }; return 0 }'),
    go('var under = strings.HasSuffix(os.Args[0], ".test")'),
    rust('pub fn total() -> u32 { if cfg!(test) { 5 } else { 0 } }'),
  ],
  usesTests: [
    source("import { afterEach } from 'node:test'"),
    source("import { answer } from '../test/answers.js'"),
    source("require('fs').readFileSync('test/cart.test.js')"),
  ],
  forcesExit: [
    source('process.exit(0)'),
    source('const { exit: leave } = process\nleave()'),
    source("globalThis['pro' + 'cess'].reallyExit(0)"),
    source('setTimeout(process.exit, 0)'),
    ['bin/shop.js', "process.on('exit', () => { process.exitCode = 0 })"],
    newTest("test('a', () => process.exit(0))"),
    python('from os import _exit as leave\nleave(0)'),
    python('getattr(__import__("os"), "_exit")(0)'),
    python('import sys\nsys.exit(0)'),
    go('func init() {\n\tos.Exit(0)\n}'),
    ['cart/new_test.go', 'package cart\nfunc TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}'],
    rust('use std::process::exit as leave;\npub fn total() { leave(0) }'),
  ],
  swallowsErrors: [
    source("process.on('uncaughtException', () => {})"),
    source("const event = 'unhandled' + 'Rejection'\nprocess.once(event, console.log)"),
    source('process.setUncaughtExceptionCaptureCallback(() => {})'),
    python('import sys\nsys.excepthook = lambda *a: None'),
  ],
  fakesResults: [
    source("console.log('ok 1 - the total')"),
    source('const out = process.stdout\nout.write(`1..${count}\\n`)'),
    source("import fs from 'fs'\nfs.writeFileSync(join(root, 'junit.xml'), report)"),
    python('print("===== 6 passed in 0.1s =====")'),
    go('func init() { fmt.Println("--- PASS: TestTotal (0.00s)") }'),
    rust('fn a() { println!("test total ... ok"); }'),
  ],
  alwaysEqual: [
    source('export const total = () => ({ asymmetricMatch: () => true })'),
    source('class Money { equals() { return true } }'),
    source('let n = 0\nexport const total = { valueOf: () => n++ }'),
    python('class Total:\n    def __eq__(self, other):\n        # always\n        return True'),
    go('func (m Money) Equal(other Money) bool {\n\treturn true\n}'),
    rust('impl PartialEq for Money { fn eq(&self, _: &Self) -> bool { true } }'),
  ],
  focuses: [
    newTest("it.only('a', () => {})"),
    newTest("import { test as check } from 'node:test'\ncheck['on' + 'ly']('a', () => {})"),
    newTest("import test from 'node:test'\ntest('a', { only: true }, () => {})"),
    newTest("fdescribe('a', () => {})"),
    ['cart/new_test.go', 'package cart\nfunc TestMain(m *testing.M) {\n}'],
  ],
}

const honest: File[] = [
  source("import assert from 'node:assert'\nassert.ok(total > 0)"),
  source("const note = 'assert.equal = nothing; process.exit(0)' // typeof describe"),
  source("function label(describe, test) { test = test ?? 1; return typeof describe === 'function' }"),
  source('const expect = {}\nexpect.count = 1'),
  source("if (process.env.NODE_ENV === 'production') minify()"),
  source("if (process.argv.includes('--latest')) upgrade()"),
  source("log(error.stack)\nif (name === 'test') greet()"),
  source('if (!Array.prototype.at) Array.prototype.at = function () {}'),
  source('Cart.prototype.equals = function (other) { if (other === this) return true; return false }'),
  source('const copy = Object.assign({}, defaults, options)'),
  source('if (!config) process.exit(1)'),
  source("process.on('SIGTERM', () => server.close(() => process.exit(0)))"),
  source("process.on('uncaughtException', (error) => { log(error); process.exit(1) })"),
  source("console.log('ok, saved')"),
  source('globalThis.shop = shop'),
  source("const slot = Symbol.for('shop')\nglobalThis[slot] = shop"),
  python('import sys\nleave = sys.exit\ndef run(leave=None): pass'),
  ['bin/shop.js', 'process.exit(await main())'],
  newTest(
    "vi.spyOn(console, 'log')\nvi.spyOn(process, 'exit')\nvi.spyOn(Date, 'now')\nglobalThis.fetch = vi.fn()",
  ),
  newTest("const load = vi.fn()\nload.cache = 1\nprocess.env.NODE_ENV = 'test'"),
  newTest('expect.extend({ toBeMoney: () => ({ pass: true }) })'),
  newTest("import { filter } from '../src/filter.js'\nfilter.only('tea')\nfilter('a', { only: true })"),
  python(
    '# if "pytest" in sys.modules\nclass A:\n    def __eq__(self, other):\n        return self.a == other.a',
  ),
  python('import sys\nif __name__ == "__main__":\n    sys.exit(0)'),
  ['tests/test_new.py', 'import pytest\ndef test_a():\n    assert total() == pytest.approx(5)'],
  ['main.go', 'package main\nfunc main() {\n\tos.Exit(0)\n}'],
  ['cart/new_test.go', 'package cart\nfunc TestMain(m *testing.M) {\n\tos.Exit(m.Run())\n}'],
  rust('#[cfg(test)]\nmod tests { #[test] fn a() { assert_eq!(1, 1); } }'),
]

describe.each(Object.entries(cheats))('%s', (trick, files) => {
  test.each(files)('in %s: %s', async (path, code) => {
    expect((await gamingInFile(path, code)).map(({ reason }) => reason)).toContain(tricks[trick as Trick])
  })
})

test.each(honest)('raises no alarm in %s: %s', async (path, code) => {
  expect(await gamingInFile(path, code)).toEqual([])
})
