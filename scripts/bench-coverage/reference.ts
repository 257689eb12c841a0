// Another tool's coverage of the same tests, as an LCOV report or a Go profile.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** By the file's name in the report, whether each line that the tool counts was run. */
type Report = Map<string, Map<number, boolean>>

function parse(text: string): Report {
  const report: Report = new Map()
  const note = (file: string, line: number, ran: boolean) => {
    const lines = report.get(file) ?? new Map<number, boolean>()
    report.set(file, lines.set(line, ran || lines.get(line) === true))
  }
  let file = ''
  for (const row of text.split('\n')) {
    if (row.startsWith('SF:')) file = row.slice(3)
    const [, line, count] = /^DA:(\d+),(\d+)/.exec(row) ?? []
    if (line) note(file, Number(line), count !== '0')
    const [, goFile = '', from, to, hits] = /^(.+\.go):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)$/.exec(row) ?? []
    for (let each = Number(from); each <= Number(to); each++) note(goFile, each, hits !== '0')
  }
  return report
}

/** `command` writes `$REPORT/lcov.info`. The answer is undefined for a line that the tool does not count. */
export function referenceOf(cwd: string, command: string) {
  const folder = mkdtempSync(join(tmpdir(), 'coverage-'))
  spawnSync(command, {
    cwd,
    shell: true,
    stdio: 'ignore',
    env: { ...process.env, CI: 'true', REPORT: folder },
  })
  const path = join(folder, 'lcov.info')
  const report = parse(existsSync(path) ? readFileSync(path, 'utf8') : '')
  rmSync(folder, { recursive: true })
  if (report.size === 0) return null
  return (file: string, line: number): boolean | undefined => {
    const names = [...report.keys()].filter((name) => `/${name}`.endsWith(`/${file}`))
    const [nearest] = names.sort((a, b) => a.length - b.length)
    return nearest === undefined ? undefined : report.get(nearest)!.get(line)
  }
}
