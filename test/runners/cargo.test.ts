import { expect, test } from 'vitest'
import { needs, openProject, statuses } from './project.ts'

const example = (code: string, kind = '') => `/// \`\`\`${kind}\n/// ${code}\n/// \`\`\`\n`

const library = (operator: string) => `pub mod tax;
${example('assert_eq!(shop::add(2, 1), 3);')}${example('shop::add("two");', 'compile_fail')}${example('shop::add(0, 0);', 'no_run')}pub fn add(a: i32, b: i32) -> i32 { a ${operator} b }
`

test('cargo test: merged doc tests, programs with no harness, single cases and compile errors', async ({
  skip,
}) => {
  needs({ skip }, 'Rust 1.85 or later', 'echo | rustc --edition 2024 --print sysroot')
  const project = await openProject({
    'Cargo.toml':
      '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2024"\n[[test]]\nname = "own"\nharness = false\n',
    'src/lib.rs': library('-'),
    'src/tax.rs': '#[cfg(test)] mod tests { #[test] fn free() {} #[test] fn free_too() {} }',
    'tests/own.rs': 'fn main() { assert_eq!(shop::add(2, 1), 3, "wrong sum"); }',
    'tests/sum-up.rs': '#[test] fn zero() { assert_eq!(shop::add(0, 0), 0); }',
  })
  const results = (status: string) => ({
    'shop src/lib.rs > tax::tests::free': 'passed',
    'shop src/lib.rs > tax::tests::free_too': 'passed',
    'own tests/own.rs > (whole program)': status,
    'sum_up tests/sum-up.rs > zero': 'passed',
    'shop doc > src/lib.rs add': status,
    'shop doc > src/lib.rs add (#2)': 'passed',
    'shop doc > src/lib.rs add (#3)': 'passed',
  })
  const before = await project.run()
  expect(statuses(before)).toEqual(results('failed'))
  expect(before.loadErrors).toEqual([])
  expect(before.tests.filter(({ status }) => status === 'failed')).toMatchObject([
    { file: 'tests/own.rs', message: expect.stringContaining('wrong sum') },
    { file: 'src/lib.rs', message: expect.stringContaining('left: 1') },
  ])

  await project.edit('src/lib.rs', `\n\n\n\n\n${library('+')}`)
  const after = await project.run()
  expect(statuses(after)).toEqual(results('passed'))
  expect(after.outcome).toBe('passed')

  await project.edit('tests/new.rs', '#[test] fn subtracts() { shop::subtract(2, 1); }')
  expect((await project.run()).loadErrors).toEqual([
    { file: 'tests/new.rs', message: expect.stringContaining('cannot find function `subtract`') },
  ])
  const cases = after.tests.filter(({ name }) => /free$|zero/.test(name))
  expect(cases.map(({ file }) => file)).toEqual(['src/tax.rs', 'tests/sum-up.rs'])
  const selected = await project.run({ only: { testFiles: [], changedFiles: [], cases } })
  expect(selected).toMatchObject({ outcome: 'passed', partial: true, tests: cases })
})
