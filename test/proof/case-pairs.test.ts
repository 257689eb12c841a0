import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { mutantsOf } from '../../src-main/languages/mutants/mutants.worker.ts'
import { splitTests } from '../../src-main/languages/test-cases/embedded.ts'
import { doctestCases, readTestSource } from '../../src-main/languages/test-cases/read-cases.ts'
import { pairCases } from '../../src-main/proof/cases/case-pairs.ts'

const casesIn = (path, text) => [
  ...readTestSource(path, splitTests(path, text).inPlace || text).cases,
  ...doctestCases(path, text),
]

const sources = {
  'a.test.ts': `const LIMIT = 10
describe.each([1, 2])('sum %i', (n) => {
  it('adds', async () => {
    const input = /[)'"]/.test(\`\${{ a: { b: \`)\` } }.a}\`) ? n : 0
    expect(add(input, 2)).toBe(3)
    expect(cap(99)).toBe(LIMIT)
  })
})
`,
  'test_a.py': `import pytest

class TestSum:
    @pytest.mark.parametrize("a, want", [(1, 3), (2, 4)])
    @pytest.mark.skipif(system == "Windows")
    def test_adds(self, a, want):
        """Two and a number."""
        print("adding")
        assert add(a, 2) == want
`,
  'a_test.go': `package a

func TestAdd(t *testing.T) {
	for _, row := range []struct{ a, want int }{
		{1, 3},
	} {
		if got := Add(row.a, 2); got != row.want {
			t.Errorf("got %d", got)
		}
	}
}

func ExampleAdd() {
	fmt.Println(Add(1, 2))
	// Output: 3
}
`,
  'ATest.java': `class ATest {
  @Test
  @DisplayName("adds")
  void adds() throws Exception {
    assertEquals(3, add(1, 2));
  }
}
`,
  'lib.rs': `/// \`\`\`
/// assert_eq!(add(2, 2), 4);
/// \`\`\`
pub fn add<'a>(a: i32, b: i32) -> i32 { a + b }

#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        assert_eq!(super::add(1, 2), 3, "{}", '}');
    }
}
`,
  'calc.py': 'def add(a, b):\n    """\n    >>> add(1, 2)\n    3\n    """\n    return a + b\n',
}

test.each([
  ['a.test.ts', "'adds'", '"adds"', 'none'],
  ['a.test.ts', '.toBe(3)', '\n      .toBe(\n3,\n);', 'none'],
  ['a.test.ts', '[1, 2]', '[1, 2, 3]', 'gained'],
  ['a.test.ts', 'toBe(3)', 'toBe(3)\n    expect(add(0, 0)).toBe(0)', 'gained'],
  ['a.test.ts', 'it(', 'it.skipIf(slow)(', 'edited'],
  ['a.test.ts', 'it(', 'it.skip(', 'edited'],
  ['a.test.ts', 'const input', 'let input', 'edited'],
  ['a.test.ts', 'toBe(3)', 'not.toBe(3)', 'weakened'],
  ['a.test.ts', 'LIMIT = 10', 'LIMIT = 99', 'weakened'],
  ['a.test.ts', '    expect(cap', '    return\n    expect(cap', 'weakened'],
  ['a.test.ts', 'expect(cap(99)).toBe(LIMIT)', 'try { expect(cap(99)).toBe(LIMIT) } catch {}', 'weakened'],
  ['test_a.py', '(2, 4)', '(2, 4), (3, 5)', 'gained'],
  ['test_a.py', '        print("adding")\n', '', 'edited'],
  ['test_a.py', '"Windows"', 'WINDOWS', 'edited'],
  ['test_a.py', 'Two and', 'Two plus', 'edited'],
  ['test_a.py', '(2, 4)', '(2, 5)', 'weakened'],
  ['test_a.py', '== want', '== want or True', 'weakened'],
  ['test_a.py', '    def', '    @pytest.mark.xfail\n    def', 'weakened'],
  ['a_test.go', '{1, 3},', '{1, 3},\n\t\t{2, 4},', 'gained'],
  ['a_test.go', 'got %d', 'wrong sum: %d', 'edited'],
  ['a_test.go', 'got != row.want', 'got < row.want', 'weakened'],
  ['a_test.go', 't.Errorf', 't.Logf', 'weakened'],
  ['a_test.go', 'Output: 3', 'Output: 4', 'weakened'],
  ['ATest.java', '2));', '2));\n    assertTrue(add(0, 0) == 0);', 'gained'],
  ['ATest.java', 'assertEquals(3, ', 'assertNotNull(', 'weakened'],
  ['lib.rs', '2), 3', '2), 4', 'weakened'],
  ['lib.rs', '2), 4', '2), 0', 'weakened'],
  ['lib.rs', 'a + b', 'b + a', 'none'],
  ['calc.py', '    3\n', '    -1\n', 'weakened'],
  ['calc.py', '    3\n', '    3\n    >>> add(0, 0)\n    0\n', 'gained'],
])('in %s, replacing %j with %j leaves its case %s', (path, from, to, change) => {
  const pairs = pairCases(casesIn(path, sources[path]), casesIn(path, sources[path].replace(from, to)))
  expect(sources[path]).toContain(from)
  expect(pairs.find((pair) => pair.change !== 'none')?.change ?? 'none').toBe(change)
})

test.each(Object.keys(sources))('%s reads the same with a byte order mark and Windows line ends', (path) => {
  const saved = `\uFEFF${sources[path].replaceAll('\n', '\r\n')}`
  const pairs = pairCases(casesIn(path, sources[path]), casesIn(path, saved))
  expect(new Set(pairs.map(({ change }) => change))).toEqual(new Set(['none']))
})

test('a file that is cut anywhere is read or declined, and never throws', async () => {
  const cuts = fc.tuple(fc.constantFrom(...Object.keys(sources)), fc.nat(400), fc.nat(30))
  await fc.assert(
    fc.property(cuts, ([path, at, length]) => {
      const text = sources[path].slice(0, at) + sources[path].slice(at + length)
      const lines = new Set(text.split('\n').map((_, index) => index + 1))
      expect(readTestSource(path, text)?.cases.length ?? 0).toBeLessThan(4)
      expect(mutantsOf(path, text, lines).every(({ start, end }) => start < end)).toBe(true)
    }),
    { seed: 1, numRuns: 1000 },
  )
})

test("Rust's test module comes apart from its code", () => {
  const { code, tests } = splitTests('lib.rs', sources['lib.rs'])
  expect([code.trimEnd().split('\n').length, tests.split('\n')[0]]).toEqual([4, '#[cfg(test)]'])
})
