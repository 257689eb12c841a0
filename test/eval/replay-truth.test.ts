import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ensureCopy, git, listCommits } from '../../scripts/bench-replay/copy.ts'
import { openJournal } from '../../scripts/bench-replay/journal.ts'
import { isTestPath, type TreeRun, truthOf } from '../../scripts/bench-replay/truth.ts'
import { readTree, tempFolder, writeFiles } from '../support/folders.ts'

test('tests are told from code by their paths', () => {
  const tests = ['tests/data/a.toml', 'a_test.go', 'src/test/java/A.java', 'src/a.spec.ts', 'pkg/test_a.py']
  const code = ['src/click/testing.py', 'src/spec/parse.js', 'latest.js', 'contest/a.go', 'package.json']
  expect([...tests, ...code].filter(isTestPath)).toEqual(tests)
})

test.skipIf(process.platform === 'win32')('bare runs sort a history, and run each tree once', async () => {
  const [clone, out] = [tempFolder(), tempFolder()]
  const history = {
    first: { 'code.txt': 'a\n', 'test/a.txt': 'a\n', '.gitignore': '.venv\n' },
    'a fix with a test': { 'code.txt': 'a\nb\n', 'test/b.txt': 'b\n' },
    'a change with no test': { 'code.txt': 'a\nb\nc\n' },
    'a changed expectation': { 'code.txt': 'A\nb\n', 'test/a.txt': 'A\n' },
    'a test that fails': { 'test/d.txt': 'd\n' },
    'its fix': { 'code.txt': 'A\nb\nd\n' },
  }
  git(clone, ['init', '--quiet'])
  for (const [subject, files] of Object.entries(history)) {
    writeFiles(clone, files)
    git(clone, ['add', '.'])
    git(clone, ['commit', '--quiet', '--no-gpg-sign', '-m', subject])
  }
  // Like an editable install, this names the clone. The suite passes when the code has every test's line.
  const suite = `echo >> ${out}/count; ! grep -vxFf ${clone}/code.txt test/*`
  writeFiles(clone, { '.venv/bin/suite': suite })
  const before = readTree(clone)

  const commits = listCommits(clone, 10, [])
  const copy = join(out, 'copy')
  ensureCopy(clone, copy, commits)
  const truths = []
  for (const commit of commits) {
    const runs = openJournal<TreeRun>(join(out, 'truth.jsonl'))
    truths.push(await truthOf({ copy, command: 'sh .venv/bin/suite', runs }, commit))
  }

  expect(truths).toEqual(['proves', 'passes', 'rewrites', 'left-out', 'proves'])
  // Five trees pass, and four fail, each of which is tried twice.
  expect(readFileSync(join(out, 'count'), 'utf8')).toHaveLength(5 + 4 * 2)
  expect(readTree(clone)).toEqual(before)
})
