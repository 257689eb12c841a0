import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { analyse } from '../../src-main/analysis/analyse.ts'
import { textOf } from '../../src-main/core/bytes.ts'
import { scanProject } from '../../src-main/project/scan.ts'
import { memoryCache } from '../fixers/agent/harness.ts'
import { readTree, tempFolder, writeFiles } from '../support/folders.ts'
import { analyseFolder, expectRules } from './analyse-folder.ts'
import { githubToken, password } from './made-up-secrets.ts'

const { signal } = new AbortController()

test('finds real faults', () =>
  expectRules([
    ['typo.js', 'export const a = (total) => totl + totl', 'no-undef'],
    ['typo.ts', 'export const a = (total: number): Ambient => toatl', 'no-undef'],
    ['missing-variable.js', 'module.exports = () => name', 'no-undef'],
    ['module.mjs', 'export const here = __dirname', 'no-undef'],
    ['-dash [id] é.js', 'export function a() { return 1; a() }', 'no-unreachable'],
    ['typeof.js', "export const a = (b) => typeof b === 'strnig'", 'valid-typeof'],
    ['slip.js', "export function a(user) { if (user.role = 'admin') a() }", 'no-cond-assign'],
    ['broken.ts', 'export function a( {\nlet let = ;', 'syntax-error'],
    ['twice.js', 'let a = 1\nlet a = 2', 'syntax-error'],
    ['eval.js', 'export const a = (b) => eval(b)', 'no-eval'],
    ['compile.js', "export const a = (b) => new Function('return ' + b)", 'code-from-data'],
    [
      'inner.js',
      'export function a(el, items) { el.innerHTML = items.map((item) => `<li>${item}</li>`).join("") }',
      'unescaped-html',
    ],
    [
      'built.js',
      'export function a(el, b) { let html = "<p>"; html += b; el.insertAdjacentHTML("beforeend", html) }',
      'unescaped-html',
    ],
    [
      'danger.jsx',
      'export const A = ({ bio }) => <p dangerouslySetInnerHTML={{ __html: bio }} />',
      'unescaped-html',
    ],
    [
      'reply.js',
      'export function a(req, res) { const { q } = req.query; res.send(`<h1>${q}</h1>`) }',
      'unescaped-html',
    ],
    [
      'sql.js',
      `export const a = (db, id) => db.query("SELECT * FROM users WHERE id = '" + id + "'")`,
      'sql-injection',
    ],
    [
      'shell.js',
      "const cp = require('child_process')\nexports.a = (file) => cp.exec(`wc ${file}`)",
      'shell-injection',
    ],
    ['tls.js', 'export const options = { rejectUnauthorized: false }', 'tls-unverified'],
    [
      'hook.tsx',
      "import { useState } from 'react'\nexport function A({ b }) { if (b) useState(); return null }",
      'react/rules-of-hooks',
    ],
    ['image.js', 'export const A = () => <img src="a.png" />', 'jsx-a11y/alt-text'],
    [
      'page.html',
      '<!DOCTYPE html><p id="a"></p><p id="a"></p><script>eval(location.hash)</script>',
      'no-eval',
      'html/no-dup-id',
    ],
    ['inline.html', '<p>é</p><script>document.body.innerHTML = location.hash</script>', 'unescaped-html'],
    [
      'style.css',
      'a { colr: red }\nb { color: #12 }\ni { display: flx }',
      'css/property-no-unknown',
      'css/color-no-invalid-hex',
      'css/declaration-property-value-no-unknown',
    ],
    ['open.css', 'a { color: red', 'syntax-error'],
    ['settings.py', `PASSWORD = "${password}"`, 'secret/assigned'],
    ['vendor/lib.js', `undefinedName('${githubToken}')`, 'secret/token'],
  ]))

test('keeps quiet about style, idioms and names that exist', () =>
  expectRules([
    [
      'style.js',
      'var unused = 1; export function a(b, c) { var m; while (m = /\\-/.exec(b)) if (m == null) return }',
    ],
    [
      'globals.js',
      "export const a = () => [process.argv, fetch, document.title, name, require('a'), __DEV__, typeof Zone !== 'undefined' && Zone]",
    ],
    ['declared.js', '/* global Analytics */\nexport const a = Analytics'],
    ['public/helpers.js', 'function shared() {}'],
    ['public/app.js', 'shared()'],
    ...['a', 'b', 'c'].map((name): [string, string] => [`pages/${name}.ts`, 'export default definePage()']),
    ['flow.js', '// @flow\nexport const a = (b: ?string) => b'],
    [
      'safe.js',
      "import { escapeHtml } from 'a'\nexport function a(el, b) { el.innerHTML = ''; el.innerHTML = `<p>${escapeHtml(b)} ${b.length}</p>` }",
    ],
    [
      'query.js',
      'export const a = (db, sql, table, id) => [db.query(`SELECT * FROM ${table} WHERE id = ?`, id), sql`DELETE FROM a WHERE id = ${id}`]',
    ],
    [
      'run.js',
      "import { exec, execFile } from 'node:child_process'\nexport const a = (b) => [exec('ls'), execFile('wc', [b]), /a/.exec(`a${b}`)]",
    ],
    ['quiet.js', '// eslint-disable-next-line no-eval\nexport const a = (b) => eval(b)'],
    ['test/a.js', `describe('a', () => { eval(process.argv[2]); const password = '${password}' })`],
    ['test/fixtures/broken.js', 'let = = 1'],
    ['examples/a.js', 'document.body.innerHTML = location.hash'],
    ['plain.html', '<!doctype html><html><title>A</title><ul><li>a<li>b</ul><p>a<br/><img src=a.png alt="">'],
    ['template.html', '<html>{% if a %}<div id="a">{% else %}<div id="a">{% endif %}</div>'],
    [
      'modern.css',
      '@tailwind base;\n:root { --a: 1px }\na { margin: var(--a); display: -webkit-box; &:hover { color: theme(a) } }',
    ],
  ]))

test('places a finding the same with a BOM, CRLF and accents', async () => {
  const files: Record<string, string> = {
    'a.js': "export const é = ['😀', missing]\nexport const b = 'ü' + absent\n",
    'a.html': '<p>😀</p>\n<p>é <img src="a.png"></p>\n',
    'a.css': 'a { content: "😀" }\nb { content: "é"; colr: red }\n',
  }
  const saved = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`])
  const { findings } = await analyseFolder(tempFolder(files))
  const marked = findings.map(({ path, line, column, endColumn }) =>
    files[path]?.split('\n')[line - 1]?.slice(column - 1, endColumn - 1),
  )
  expect(marked).toEqual(['missing', 'absent', 'colr', 'img'])
  expect((await analyseFolder(tempFolder(Object.fromEntries(saved)))).findings).toEqual(findings)
})

test("loads none of the project's configuration, and writes nothing", async () => {
  const trap = "require('node:fs').writeFileSync(__dirname + '/loaded', '')"
  const root = tempFolder({
    'a.js': 'export const a = missing',
    'a.css': 'a { colr: red }',
    'a.html': '<img src="a.png">',
    '.oxlintrc.json': '{ "jsPlugins": ["./stylelint.config.cjs"], "ignorePatterns": ["*"] }',
    'oxlint.config.ts': trap,
    'stylelint.config.cjs': trap,
    '.htmlvalidate.cjs': trap,
    '.secretlintrc.cjs': trap,
    '.eslintignore': '*',
    '.stylelintignore': '*',
  })
  const before = readTree(root)
  const { findings } = await analyseFolder(root)
  expect(findings.map(({ path }) => path)).toEqual(['a.js', 'a.css', 'a.html'])
  expect(readTree(root)).toEqual(before)
})

test('neither a finding nor the cache holds a secret', async () => {
  const cache = memoryCache()
  const root = tempFolder({
    'a.js': `export const password = '${password}'\nexport const a = { '${githubToken}': 1, '${githubToken}': 2 }`,
  })
  const { findings } = await analyseFolder(root, cache)
  expect(findings.map(({ rule }) => rule)).toEqual([
    'secret/token',
    'secret/token',
    'secret/assigned',
    'no-dupe-keys',
  ])
  expect(new Set(findings.map(({ id }) => id)).size).toBe(4)
  expect(JSON.stringify([findings, [...cache.entries]])).not.toMatch(new RegExp(`${password}|${githubToken}`))
})

test('a secret that starts with another is hidden whole', async () => {
  const url = `'postgres://shop:${password}-Walnut@db'`
  const root = tempFolder({
    'a.js': `export const password = '${password}'\nexport const a = { ${url}: 1, ${url}: 2 }`,
  })
  const { findings } = await analyseFolder(root)
  expect(findings.find(({ rule }) => rule === 'no-dupe-keys')?.message).toContain('shop:•••@db')
})

test('safe fixes keep a BOM and CRLF, and leave tests alone', async () => {
  const body = (...lines: (string | null)[]) =>
    `\uFEFFexport function é(a, b) {\r\n${lines.map((line) => `  ${line}\r\n`).join('')}}\r\n`
  const faults: (string | null)[] = [
    'debugger',
    'a(b !== NaN)',
    "a(typeof b === 'undefiend')",
    "a(!'c' in b)",
    'a(new Promise.all(b))',
    'a(new Symbol())',
    'if (b) debugger',
  ]
  const fixed = [
    null,
    'a(!Number.isNaN(b))',
    "a(typeof b === 'undefined')",
    "a(!('c' in b))",
    'a(Promise.all(b))',
    'a(Symbol())',
  ]
  const { fixes, findings } = await analyseFolder(
    tempFolder({ 'a.js': body(...faults), 'a.test.js': body(...faults) }),
  )
  const results = fixes.flatMap(({ edits }) =>
    edits.map(({ path, next }) => `${path} ${next && textOf(next)}`),
  )
  const expected = fixed.map((line, index) => `a.js ${body(...faults.with(index, line).filter(Boolean))}`)
  expect(results.toSorted()).toEqual(expected.toSorted())
  expect(findings.map(({ id }) => id)).toEqual(
    expect.arrayContaining(fixes.flatMap(({ findingIds }) => findingIds)),
  )
})

test('reads again only what changed, and an id survives edits above it', async () => {
  const cache = memoryCache()
  const root = tempFolder({ 'a.js': 'export const a = missing', 'b.js': 'export const b = absent' })
  const first = await analyseFolder(root, cache)
  writeFiles(root, { 'a.js': '\n\nexport const a = missing' })
  const { files } = await scanProject(root, { signal })
  rmSync(join(root, 'b.js'))
  const second = await analyse(root, files, { signal, cache })
  expect(second.findings).toEqual([{ ...first.findings[0], line: 3, endLine: 3 }, first.findings[1]])
  expect(second.checked[0]).toMatch(/^2 JavaScript or TypeScript files/)
})

test('a global is known from a file outside the scope, until that file is deleted', async () => {
  const cache = memoryCache()
  const root = tempFolder({ 'helpers.js': 'function shared() {}', 'app.js': 'shared()' })
  await analyseFolder(root, cache)
  const scope = (await scanProject(root, { signal })).files.filter(({ path }) => path === 'app.js')
  expect((await analyse(root, scope, { signal, cache })).findings).toEqual([])
  rmSync(join(root, 'helpers.js'))
  expect((await analyseFolder(root, cache)).findings).toMatchObject([{ path: 'app.js', rule: 'no-undef' }])
})

test('one file that defeats a parser is a finding, and the rest are still read', () =>
  expectRules([
    ['deep.js', `export const a = ${'[\n'.repeat(100_000)}${']\n'.repeat(100_000)}`, 'not-analysed'],
    ['a.js', 'export const a = missing', 'no-undef'],
  ]))

test('stops when it is cancelled', async () => {
  const root = tempFolder({ 'a.js': 'a()' })
  const { files } = await scanProject(root, { signal })
  const running = analyse(root, files, { signal: AbortSignal.timeout(1), cache: memoryCache() })
  await expect(running).rejects.toMatchObject({ name: 'TimeoutError' })
})
