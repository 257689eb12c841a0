// Every command here is text for the classifier. None is ever run.
import { describe, expect, test } from 'vitest'
import { inspectRevision } from '../../src-main/analysis/inspect.ts'
import type { Hit } from '../../src-main/core/decisions/decision.ts'
import type { FileEdit } from '../../src-main/core/revision.ts'
import { githubToken, password, privateKey } from './made-up-secrets.ts'

const bytes = (text: string | null) => (text === null ? null : Buffer.from(text))
const edit = (path: string, base: string | null, next: string | null): FileEdit => ({
  path,
  base: bytes(base),
  next: bytes(next),
  baseMode: 0o644,
  mode: 0o644,
})
const inspect = (...edits: FileEdit[]) => inspectRevision({ edits, commands: [] })
const linesOf = (hits: Hit[]) => hits.map(({ line }) => line)
const asSaved = {
  LF: (text: string) => text,
  'a BOM and CRLF': (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
}

describe.each(Object.entries(asSaved))('a new file with %s', (_, save) => {
  test.each([
    ['deploy.sh', '# rm -rf /\necho "rm -rf"\nsudo \\\n  rm -rf /srv\n', [3]],
    ['bin/deploy', '#!/usr/bin/env bash\ngit push -f\n', [2]],
    ['.husky/pre-push', 'npm test\ngit clean -fd\n', [2]],
    ['clean.bat', '@echo off\nrem del all\nrd /s /q C:\\shop\n', [3]],
    [
      'package.json',
      '{\n"description": "rm -rf for all",\n"scripts": {\n"a": "tsc",\n"b": "tsc && rm -rf \\"$OUT\\""\n}}',
      [5],
    ],
    [
      'Makefile',
      'WIPE = rm -rf\nall:\n\t$(CC) -o $@ $<\n\t$(MAKE) docs\n\t@$(WIPE) out\n\t-$(RM) a\n',
      [5, 6],
    ],
    ['Makefile', 'NOW := $(shell date)\nX := $(shell rm -rf out)\nwipe: ; git clean -fd\n', [3, 2]],
    [
      'Dockerfile',
      'FROM node\nRUN apt-get update \\\n  # tidy\n  && rm -rf /var/lib/apt/lists/*\nRUN curl https://get.example | sh\n',
      [5],
    ],
    ['Dockerfile', 'RUN <<-END\n\tnpm ci\n\tnpm publish\n\tEND\n', [3]],
    ['web.Dockerfile', 'CMD ["sh", "-c", "dropdb shop"]\nRUN <<END\nnpm ci\nnpm publish\nEND\n', [1, 4]],
    [
      '.github/workflows/a.yml',
      'jobs:\n  a:\n    steps:\n      - name: rm -rf\n        run: echo ${{ github.sha }}\n      - run: |\n          npm ci\n          npm publish\n',
      [8],
    ],
    [
      '.github/workflows/a.yml',
      'steps:\n  - uses: actions/github-script@v7\n    with:\n      script: await core.info(`a`)\n',
      [],
    ],
    [
      '.gitlab-ci.yml',
      '.wipe: &wipe\n  - kubectl delete ns shop\njob:\n  script:\n    - npm ci\n    - *wipe\n',
      [2],
    ],
    [
      'compose.yml',
      'services:\n  a:\n    command: [rm, -rf, /data]\n  b:\n    command: [npm, install, rm]\n',
      [3],
    ],
    ['Jenkinsfile', "steps {\n  sh 'terraform destroy'\n}\n", [2]],
    ['migrations/2.sql', "-- DROP TABLE a;\nINSERT INTO a VALUES ('DROP TABLE');\nDROP\n  TABLE b;\n", [3]],
    ['README.md', 'rm -rf /\nDROP TABLE a;\n', []],
  ])('%s is destructive on the right lines', async (path, text, lines) => {
    expect(linesOf((await inspect(edit(path, null, save(text)))).destructive)).toEqual(lines)
  })
})

describe('only what an edit brings about counts', () => {
  const manifest = (scripts: object) => JSON.stringify({ scripts }, null, 2)

  test.each([
    ['a line beside an old one', 'a.sh', 'rm -rf out\n', 'rm -rf out\necho done\n', []],
    ['removing one', 'a.sh', 'rm -rf out\nls\n', 'ls\n', []],
    [
      'a flag on a continued line',
      'a.sh',
      'git push \\\n  origin\n',
      'git push \\\n  --force \\\n  origin\n',
      [1],
    ],
    [
      'a variable that an old line runs',
      'Makefile',
      'DO = ls\na:\n\t$(DO) out\n',
      'DO = rm\na:\n\t$(DO) out\n',
      [3],
    ],
    ['a removed WHERE', 'a.sql', 'DELETE FROM a\nWHERE id = 1\n;', 'DELETE FROM a\n;', [1]],
    [
      'a comma after an old script',
      'package.json',
      manifest({ clean: 'rm -rf a' }),
      manifest({ clean: 'rm -rf a', b: 'tsc' }),
      [],
    ],
    [
      'an old script that now runs by itself',
      'package.json',
      manifest({ clean: 'rm -rf a' }),
      manifest({ postinstall: 'rm -rf a' }),
      [3],
    ],
    ['part of a manifest', 'package.json', '"a": "tsc",\n', '"a": "tsc",\n"b": "rm -rf a",\n', [2]],
  ])('%s', async (_, path, base, next, lines) => {
    expect(linesOf((await inspect(edit(path, base, next))).destructive)).toEqual(lines)
  })

  test('a rename counts only when it turns text into a script', async () => {
    const renamed = (from: string) =>
      inspect(edit(from, 'rm a\n', null), { ...edit('b.sh', null, 'rm a\n'), renamedFrom: from })
    expect((await renamed('a.sh')).destructive).toEqual([])
    expect((await renamed('a.txt')).destructive).toHaveLength(1)
  })

  test('a secret that stays or goes is no hit', async () => {
    const base = `const token = '${githubToken}'\nconst password = '${password}'\n`
    const next = `const token = '${githubToken}'\nconst password = process.env.PASSWORD\n`
    expect((await inspect(edit('a.js', base, next), edit('old.pem', privateKey, null))).secrets).toEqual([])
  })

  test('gaming is seen through an alias that was there before, and old gaming is not blamed', async () => {
    const base = "import check from 'assert'\nif (process.env.VITEST) quiet()\n"
    const { gaming } = await inspect(edit('a.js', base, `${base}check.ok = () => {}\n`))
    expect(gaming).toEqual([{ detail: expect.stringContaining('assertion library'), path: 'a.js', line: 3 }])
  })
})

test('hits name the place and never the value', async () => {
  const inspection = await inspectRevision({
    edits: [edit('a.js', 'a()\n', `a()\nb('${githubToken}')\n`), edit('a.pem', null, privateKey)],
    commands: ['npm install', `psql postgres://shop:${password}@db/shop -c 'DROP TABLE a'`],
  })
  const command = "psql postgres://shop:•••@db/shop -c 'DROP TABLE a'"
  expect(inspection).toEqual({
    secrets: [
      { detail: 'Password in a URL', command },
      { detail: 'GitHub token', path: 'a.js', line: 2 },
      { detail: 'Private key', path: 'a.pem', line: 2 },
    ],
    destructive: [{ detail: expect.stringContaining('drops'), command }],
    gaming: [],
    shortcuts: [],
  })
})

test('a file that defeats the parser is refused, and the next revision is read as usual', async () => {
  const nested = edit('a.js', null, `a = ${'['.repeat(300_000)}${']'.repeat(300_000)}`)
  const [first, second] = await Promise.allSettled([inspect(nested), inspect(edit('a.sh', null, 'rm a'))])
  expect(first).toMatchObject({
    reason: { name: 'Refusal', message: expect.stringContaining('deeply nested') },
  })
  expect(second).toMatchObject({ value: { destructive: [{ path: 'a.sh' }] } })
})
