import { describe, expect, test } from 'vitest'
import { choose } from '../../../src-main/fixers/repair/choose.ts'
import { programFile } from '../../../src-main/fixers/repair/code/program.ts'
import { edited } from '../../../src-main/fixers/repair/edit.ts'
import { controlsFor, isForegone } from '../../../src-main/fixers/repair/ranking/controls.ts'
import { placeLead } from '../../../src-main/workstation/runs/leads.ts'
import { tempFolder } from '../../support/folders.ts'

/** An everyday slip that mends one test, with nothing else for or against it. */
function fix({ tests = 1, blunt = null, idleness = 0, switchedOff = 0, drift = 0, ...candidate } = {}) {
  const { weight = 0, naturalness = weight } = candidate
  return {
    candidate: {
      path: 'a.js',
      line: 1,
      action: `Edit ${weight}`,
      kind: 'operator',
      weight,
      naturalness,
      score: naturalness,
      ...candidate,
    },
    behaviour: { idleness, switchedOff, drift },
    mended: Array(tests).fill({}),
    unmended: [],
    blunt: blunt && { kind: blunt },
  }
}

const swap = { kind: 'name', weight: -1, naturalness: 2 }
const removal = { kind: 'removal', weight: -1 }
const chosen = async (fixes, measure = null) => fixes.indexOf((await choose(fixes, measure))?.fix)

describe('a change or only a lead', () => {
  test.each([
    ['an everyday slip', [{}]],
    ['a slip that can be mended in two ways', [{}, { kind: 'constant', weight: -0.2 }]],
    ['a name that is declared nowhere', [{ kind: 'name', weight: 4, clue: 'undeclared' }]],
    ['a name swap that mends many tests', [{ ...swap, tests: 3 }]],
    ['a name swap that reads better and wakes dead code', [{ ...swap, idleness: -1 }]],
    ['a condition that nothing needs', [removal]],
    [
      'a mended condition, before its removal',
      [
        { tests: 4, blunt: 'always-true' },
        { ...removal, tests: 4, idleness: -3 },
      ],
    ],
  ])('is a change: %s', async (_, found) => {
    expect(await chosen(found.map(fix))).toBe(0)
  })

  test.each([
    ['a name swap that only reads well', [swap]],
    ['a name swap that is no better than undefined', [{ ...swap, tests: 9, blunt: 'no-value' }]],
    [
      'a "misspelling" that turns an option off',
      [{ kind: 'name', weight: 2.5, clue: 'lonely', tests: 2, blunt: 'always-false' }],
    ],
    ['a name swap that switches code off', [{ ...swap, tests: 9, switchedOff: 1 }]],
    [
      'a borrowed check that only disables a branch',
      [{ kind: 'guard', weight: -2.5, naturalness: 0.5, blunt: 'always-false' }],
    ],
    ['a removal that switches code off', [{ ...removal, tests: 9, switchedOff: 1, idleness: -1 }]],
    ['a removal that sends passing tests another way', [{ ...removal, drift: 0.1 }]],
    ['an edit in a file that the failures do not point at', [{ isAside: true }]],
    ['several edits in different places', [{}, { line: 7 }, { path: 'b.js' }]],
    [
      'several edits to a condition that the tests do not check',
      [{ weight: 0.3, blunt: 'always-true' }, { blunt: 'always-true' }],
    ],
    ['a far-fetched edit', [{ weight: -2.5 }]],
  ])('is a lead: %s', async (_, found) => {
    expect(await chosen(found.map(fix))).toBe(-1)
  })
})

describe('of two edits that pass', () => {
  const measure = async ({ candidate }) => candidate.share

  test.each([
    ['the one that changes less', [{ share: 0.6 }, { weight: -1, share: 0.1 }], 1],
    ['the likelier, when they change about as much', [{ share: 0.12 }, { weight: -1, share: 0.1 }], 0],
    ['the likelier, when it could not be compared', [{ share: null }, { weight: -1, share: 0.1 }], 0],
    ['the one that the code gives away', [{ weight: 1, clue: 'NaN', share: 0.9 }, { share: 0.1 }], 0],
  ])('%s', async (_, found, index) => {
    expect(await chosen(found.map(fix), measure)).toBe(index)
  })
})

/** «old¦new» marks the edit. */
function marked(body) {
  const [, before, old, text, after] = /^(.*)«(.*)¦(.*)»(.*)$/.exec(`function f(a, b) { ${body} }`)
  const file = programFile('a.js', before + old + after, 0)
  return [file, { path: 'a.js', start: before.length, end: before.length + old.length, text }]
}

test.each([
  ['if (a && «b¦a») return 1', ['if (a && (true)) return 1', 'if (a && (false)) return 1']],
  ['return a.«x¦y»', ['return undefined']],
  ['a.push(«a¦b»);', ['a.push(undefined);', '{}']],
  ['«a¦b».x = 1;', ['undefined.x = 1;', '{}']],
])('the controls of %s', (body, controls) => {
  const [file, edit] = marked(body)
  const texts = controlsFor(file, edit).map((control) => edited(file.syntax.text, control))
  expect(texts).toEqual(controls.map((control) => `function f(a, b) { ${control} }`))
})

test.each([
  ['if (a.length «>¦>=» 0) b()', true],
  ['if (a.indexOf(b) «>¦>=» -1) b()', true],
  ['return a === «b¦a»', true],
  ['if (!(a.x < «b¦a».x)) b()', true],
  ['if (a.length «>¦>=» 1) b()', false],
  ['if (a.indexOf(b) «>¦>=» 0) b()', false],
  ['return a.b === «a¦b»', false],
])('whether %s is foregone', (body, expected) => {
  expect(isForegone(...marked(body))).toBe(expected)
})

test("a lead's line is that of the user's file, which lacks the fixes kept so far", async () => {
  const own = 'function f(a) {\r\n  return a.size\r\n}\r\n'
  const text = own.replace('  return', '  if (!a) return\r\n  return')
  const lead = { path: 'a.js', line: 3, text, tests: [], message: '', why: '' }
  const { finding } = await placeLead(lead, tempFolder({ 'a.js': own }), { mask: async (words) => words })
  expect(finding).toMatchObject({ line: 2, column: 3, endColumn: 16 })
})
