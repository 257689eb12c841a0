import { expect, test } from 'vitest'
import { tempFolder } from '../support/folders.ts'
import { measure } from './coverage.ts'
import { needs, openProject, statuses, warmGo } from './project.ts'

test('pytest: probes tell each test and each branch, and follow a process that a test starts', async ({
  skip,
}) => {
  needs({ skip }, 'pytest', 'python3 -m pytest --version')
  const source = `"""Sums."""
from __future__ import annotations
import enum

class Sign(enum.Enum):
    PLUS = 1 # loaded

def clamp(n: int): # heading
    """Keeps it up."""
    if n < 0: # guard
        return 0 # never
    n = n if n < 99 else 99 # partly
    try:
        return n # passing
    except ValueError: # unraised
        pass

def twice(n):
    return n * 2 # failing

def half(n):
    return n / 2 # started

unused = lambda: 1 # uncalled
`
  const tests = `import subprocess, sys, pytest
from sums import *

def test_fails():
    assert twice(1) == 3

class TestClamp:
    @pytest.mark.parametrize("n", [1])
    def test_keeps(self, n):
        assert (clamp(n), clamp.__doc__, len(Sign)) == (1, "Keeps it up.", 1)

def test_starts():
    subprocess.run([sys.executable, "-c", "import sums; sums.half(2)"], check=True)
`
  const files = { 'lib/sums.py': source, 'test_sums.py': tests }
  const project = await openProject(files, { test: 'PYTHONPATH=lib python3 -m pytest -W error' })
  const { ran, doubt } = await measure(project, 'lib/sums.py', source)
  const keeps = 'TestClamp > test_keeps[1]'
  expect(doubt).toBeUndefined()
  expect(ran).toEqual({
    loaded: 'test_starts,test_sums.py',
    heading: keeps,
    guard: keeps,
    passing: keeps,
    started: 'test_starts',
  })
})

test("go: another package's tests count, and those of a failing package do not", async ({ skip }) => {
  needs({ skip }, 'Go', 'go version')
  const source = `package sums

const floor = 0 // loaded

func Clamp( // heading
	n int, // parameter
) int {
	if n < floor { // guard
		return floor // never
	}
	if "é" != "" && n > 99 { return 99 } // partly
	switch {
	case n == 1: // taken
		n += 0
	case n == 2: // untaken
		n++
	}
	return n // passing
}

func Twice(n int) int { return n * 2 } // failing
`
  const tests = (name: string, check: string) =>
    `package ${name}\nimport ("testing"; "shop/sums")\nfunc TestIt(t *testing.T) { if ${check} { t.Fail() } }\n`
  const project = await openProject({
    'go.mod': 'module shop\ngo 1.19\n',
    'sums/sums.go': source,
    'good/good_test.go': tests('good', 'sums.Clamp(1) != 1'),
    'bad/bad_test.go': tests('bad', 'sums.Twice(1) != 3'),
  })
  const { ran, doubt, check } = await measure(project, 'sums/sums.go', source, warmGo())
  expect(statuses(check)).toEqual({ 'bad > TestIt': 'failed', 'good > TestIt': 'passed' })
  expect([doubt, ...check.loadErrors]).toEqual([undefined])
  expect(ran).toEqual({
    loaded: 'good',
    heading: 'good',
    parameter: 'good',
    guard: 'good',
    taken: 'good',
    passing: 'good',
  })
})

test('cargo: regions give the lines that ran', async ({ skip }) => {
  needs({ skip }, 'Cargo with llvm-cov', `sh resources/runners/cargo/llvm find '${tempFolder()}'`)
  const source = `const FLOOR: i32 = 0; // loaded
pub fn clamp( // heading
    n: i32, // parameter
) -> i32 {
    if n < FLOOR { // guard
        return FLOOR; // never
    }
    if n > 99 { return 99; } // partly
    n // passing
}
#[cfg(windows)]
pub fn twice(n: i32) -> i32 { n * 2 } // left out
#[test]
fn clamps() { assert_eq!(clamp(1), 1) }
`
  const files = { 'Cargo.toml': '[package]\nname = "sums"\nversion = "1.0.0"\n', 'src/lib.rs': source }
  const { ran, doubt } = await measure(await openProject(files), 'src/lib.rs', source)
  expect(doubt).toBeUndefined()
  expect(Object.keys(ran)).toEqual(['loaded', 'heading', 'parameter', 'guard', 'passing'])
})
