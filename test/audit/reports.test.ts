import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { HtmlValidate, Parser } from 'html-validate'
import { expect, test } from 'vitest'
import { tempFolder } from '../support/folders.ts'
import { edit } from '../support/gate.ts'
import { recordAll, tamper } from '../support/stores.ts'
import { HOSTILE, makeHistory, openAudited, PASSWORD } from './history.ts'

async function pageIn(file: string) {
  return new Parser(await new HtmlValidate().getConfigFor(file)).parseHtml(readFileSync(file, 'utf8'))
}

const textsOf = (page, selector: string) =>
  page.querySelectorAll(selector).map((element) => element.textContent)

test('the HTML report opens with the exceptions, then gives each change, and hostile text stays text', async () => {
  const { gate, call, exported } = await openAudited()
  await call('store.reset')
  const { untested } = await makeHistory(gate)
  const file = await exported('html')
  const page = await pageIn(file)

  expect(textsOf(page, 'h2').slice(0, 2)).toEqual(['Exceptions', 'Changes'])
  expect(textsOf(page, 'h3').slice(0, 7)).toEqual([
    'Self-approvals (1)',
    'Untested applies (1)',
    'Unsandboxed applies (1)',
    'Loosened policy (1)',
    'Incidents (1)',
    'Resets (1)',
    expect.stringMatching(/^Acts under demo identity/),
  ])
  expect(textsOf(page, 'td')).toEqual(
    expect.arrayContaining([
      untested.digest,
      expect.stringContaining('developer (Developer, demo identity, self-approval)'),
    ]),
  )
  expect(textsOf(page, '.removed')[1]).toMatch(/^-const password = '__SECRET_\w+__'$/)
  expect(textsOf(page, '.added').at(-1)).toMatch(/alert\(2\)&gt;‹U\+202E›$/)
  expect(page.querySelectorAll('script, img, a, link')).toEqual([])
  const html = readFileSync(file, 'utf8')
  for (const absent of [PASSWORD, HOSTILE, 'Do not rely', 'do not rely']) expect(html).not.toContain(absent)
})

test('the report says so when a stored change is not the one in the log', async () => {
  const { place, gate, exported } = await openAudited()
  const { pending } = await makeHistory(gate)
  await tamper(
    place,
    `update revisions set content = replace(content, 'a.yml', 'b.yml') where change_id = '${pending.id}';
    update changes set status = 'approved' where id = '${pending.id}'`,
  )
  const warnings = textsOf(await pageIn(await exported('html')), '.bad').filter((text) =>
    text.includes('Do not rely'),
  )
  expect(warnings).toEqual([expect.stringContaining('the diff'), expect.stringContaining('the status')])
})

test.skipIf(spawnSync('pdftotext', ['-v']).error)(
  'the PDF holds the same report, in more than Latin-1',
  async () => {
    const { gate, exported } = await openAudited()
    await makeHistory(gate)
    const lines = Array.from({ length: 2100 }, (_, index) => `line ${index}\n`)
    await gate.propose({ edits: [edit('long.txt', lines.join(''), null)] })
    const { stdout } = spawnSync('pdftotext', ['-layout', await exported('pdf'), '-'], { encoding: 'utf8' })
    expect(stdout).toMatch(
      /Exceptions[^]*Self-approvals \(1\)[^]*Changes[^]*Größe: ødelagt проверка ‹U\+91D1›[^]*process\.env\.DB/,
    )
    expect(stdout).toMatch(/line 1900[^]*too long to print[^]*How to check/)
    expect(stdout).not.toContain(PASSWORD)
  },
)

test('CSV cells stay text in a spreadsheet', async () => {
  const { gate, exported } = await openAudited()
  const cells = {
    '=HYPERLINK("x")': `"'=HYPERLINK(""x"")"`,
    '+1': `"'+1"`,
    '-2+3': `"'-2+3"`,
    '@SUM(A1)': `"'@SUM(A1)"`,
    ' \t=1': `"' \t=1"`,
    '000412345e17': `"'000412345e17"`,
    '3/4': `"'3/4"`,
    'a,"b"\n=c': '"a,""b""\n=c"',
    Größe: '"Größe"',
  }
  await recordAll(
    gate.store,
    Object.keys(cells).map((summary) => ({ summary })),
  )
  const [header, ...rows] = readFileSync(await exported('csv', { actor: 'ann' }), 'utf8')
    .trimEnd()
    .split('\r\n')
  expect(header).toMatch(/^\uFEFFseq,at,actor,/)
  expect(rows.map((row) => /"tool\.called",([^]*),,,,/.exec(row)[1])).toEqual(Object.values(cells))
})

test('an export that cannot be written is refused, is not logged, and leaves nothing behind', async () => {
  const { home, call } = await openAudited()
  const folder = tempFolder()
  const refusals = {
    [join(folder, 'no/such.csv')]: 'folder does not exist',
    [folder]: 'a folder is where a file should be',
    [join(home, 'store.db')]: "store's own files",
    [join(home, 'audit/signing-key.pem')]: "store's own files",
  }
  for (const [out, reason] of Object.entries(refusals))
    await expect(call('audit.export', { format: 'csv', out })).rejects.toThrow(reason)
  await expect(
    call('audit.export', { format: 'csv', out: join(folder, 'a'), filter: { actr: 'ann' } }),
  ).rejects.toThrow('actr')
  expect([readdirSync(folder), (await call('audit.list')).events]).toEqual([[], []])
})
