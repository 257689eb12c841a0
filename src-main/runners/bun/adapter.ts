import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { exists, readText } from '../../platform/files.ts'
import type { RunnerAdapter, Selection } from '../adapter.ts'
import { likelyTestFiles, matchingFiles, runnerFile } from '../files.ts'
import { javascript } from '../node/adapter.ts'
import { program, quoted } from '../shell.ts'
import { escapeRegExp, sections } from '../text.ts'
import { bunCoverage } from './coverage.ts'
import { readRun } from './reader.ts'

const shim = runnerFile('bun/bin')

/** What the shim reads. Bun takes patterns, so a file whose name could be one is left to run. */
async function writeSelection(
  reports: string,
  cwd: string,
  { wanted, skipped, cases }: Selection,
): Promise<void> {
  const lines = (files: string[]) => files.map((file) => `${join(cwd, file)}\n`).join('')
  await writeFile(join(reports, 'wanted'), lines(wanted))
  await writeFile(join(reports, 'skipped'), lines(skipped.filter((file) => /^[\w./ -]+$/.test(file))))
  const titles = cases?.map(({ name }) => escapeRegExp(name.split(' > ').at(-1) ?? ''))
  if (titles) await writeFile(join(reports, 'titles'), `(${titles.join('|')})$`)
}

export const bun: RunnerAdapter = {
  id: 'bun',
  calledBy: program('bun(?: +--[\\w=-]+)* test'),
  sources: javascript,
  selects: 'cases',

  async detect(folder) {
    const files = (await likelyTestFiles(folder)).filter((name) =>
      /[._](test|spec)\.[cm]?[jt]sx?$/.test(name),
    )
    if (files.length === 0) return null
    const texts = await Promise.all(files.slice(0, 20).map((file) => readText(join(folder, file))))
    const locks = await Promise.all(['bun.lock', 'bun.lockb'].map((name) => exists(join(folder, name))))
    return locks.includes(true) || texts.some((text) => /['"]bun:test['"]/.test(text ?? ''))
      ? { test: 'bun test' }
      : null
  },

  testParts: { '**/bunfig.toml': sections(/^\[test\b/) },
  traces: { modules: 'bun:test' },
  toolchain: { folderVariables: ['BUN_INSTALL'], home: ['.bun'] },

  coverage: bunCoverage,

  async instrument({ launch: { cwd }, reports, selection }) {
    if (selection) await writeSelection(reports, cwd, selection)
    let calls = 0
    // A script finds the project's own Bun before any shim, and Windows runs no shim.
    const reporting = (flags: string) =>
      process.platform === 'win32'
        ? `bun${flags} test --reporter=junit "--reporter-outfile=${join(reports, `${calls++}.xml`)}"`
        : `${quoted(shim)}/bun${flags} test`
    return {
      command: (command) =>
        command.replace(/(?<![\w./-])bun((?: +--[\w=-]+)*) test(?![\w:-])/g, (_, flags: string) =>
          reporting(flags),
        ),
      env: { COUNTERSIGN_BUN: reports },
      path: [shim],
      async read() {
        const files = await matchingFiles('*.{xml,log}', reports)
        const runs = new Set(files.map((path) => path.replace(/\.\w+$/, '')))
        return Promise.all([...runs].map((run) => readRun(run, cwd)))
      },
    }
  },
}
