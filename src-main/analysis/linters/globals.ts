// Which names exist without being declared. No project configuration is read, so the text has to tell.
import { tracesOf } from '../../runners/registry.ts'
import { isTestFile } from '../../runners/test-files.ts'

const words = (list: string) => new Set(list.split(' '))

/** Browsers define these, but in code that never touches a page they are a missing variable. */
const pageOnly = words(
  'name length status event top parent open close closed stop origin external focus blur print find scroll screen history frames opener',
)
const commonJsOnly = words('__dirname __filename')
const testOnly = words(
  'describe context it specify test suite expect assert should before after beforeEach afterEach beforeAll afterAll setup teardown suiteSetup suiteTeardown ' +
    'xdescribe xit xtest fdescribe fit fail pending spyOn sinon cy Cypress QUnit page',
)
const runnerGlobal = new RegExp(`^(${tracesOf('.js', 'globals')})$`)
/** What script tags, bundlers and other runtimes commonly provide. */
const provided = words(
  '$ _ jQuery React ReactDOM Vue angular d3 THREE Chart L google gtag ga dataLayer Stripe axios moment io bootstrap firebase ' +
    'define System Deno Bun chrome browser ActiveXObject WScript importScripts arguments',
)

export const environments = { builtin: true, browser: true, node: true, worker: true, serviceworker: true }

/** Defined by one of the environments, and so only reported if they are restricted. */
export const doubtfulGlobals = [...pageOnly, ...commonJsOnly]

const isModule = (text: string) => /^\s*(import|export)\b|\brequire\(|\bexports\b/m.test(text)

/** Whether the file itself gives reason to think that `name` exists. */
export function isLikelyGlobal(name: string, path: string, text: string): boolean {
  if (provided.has(name) || /^(__\w+__|__webpack\w+|[A-Z][A-Z\d_]+)$/.test(name)) return true
  if ((testOnly.has(name) || runnerGlobal.test(name)) && (isTestFile(path) || /test|setup|mock/i.test(path)))
    return true
  if (pageOnly.has(name) && /\b(window|document)\b/.test(text)) return true
  if (commonJsOnly.has(name) && !path.endsWith('.mjs')) return true
  // TypeScript has ambient types, and components have compiler macros, that only their own tools know.
  if (/\.(vue|svelte|astro|d\.[cm]?ts)$/.test(path) || (/\.[cm]?tsx?$/.test(path) && /^[A-Z]/.test(name)))
    return true
  const word = `${name.replaceAll('$', '\\$')}(?![\\w$])`
  return new RegExp(
    `\\btypeof[ (]+${word}|\\b(window|globalThis|global|self|root)\\.${word}|/[*/]\\s*globals?\\b[^/]*?[ ,]${word}`,
  ).test(text)
}

/** The names that a file makes global for the others. */
export function declaredGlobals(text: string): string[] {
  const patterns = [
    /\b(?:window|globalThis|global|self)\.([\w$]+) *=(?!=)/g,
    /^declare (?:var|let|const|function) ([\w$]+)/gm,
  ]
  if (!isModule(text) || text.includes('declare global'))
    patterns.push(/^[ \t]{0,8}(?:var|let|const|class|(?:async )?function\*?) +([\w$]+)/gm)
  return [
    ...new Set(patterns.flatMap((pattern) => [...text.matchAll(pattern)].flatMap((match) => match[1] ?? []))),
  ]
}
