import type { FinalResults, Parser, Result } from 'tap-parser'
import { appendLine, emptyReading, type LineReader, neverEnded, type RawTest } from '../reading.ts'

const summaryComment =
  /^(tests|pass|fail|skip|todo|failed|suites|cancelled|skipped|duration_ms) +\d|^ok$|^time=|^\{ total/
const beginsTap = /^(TAP version|1\.\.\d|(not )?ok\b|# Subtest)/
const looksLikeTap = /^(\s|(not )?ok\b|\d+\.\.\d|#|TAP version|Bail out!|\}$)/

const statusOf = (point: Result) => (point.skip || point.todo ? 'skipped' : point.ok ? 'passed' : 'failed')

/**
 * A test is a subtest, or the assertions under a `# name` line, or else a lone assertion.
 * `file` is the file that printed the TAP, when that is known.
 */
export async function tapReader(file: string | null): Promise<LineReader> {
  const [{ Parser }, { stringify }] = await Promise.all([import('tap-parser'), import('yaml')])
  const reading = emptyReading('tap')
  const root = new Parser()
  let final: FinalResults | undefined
  let begun = false
  let versioned = false
  let heading: string | null = null
  let group: RawTest | null = null

  const describe = (point: Result) => `${point.name}\n${point.diag ? stringify(point.diag) : ''}`

  function add(titles: string[], status: RawTest['status'], message?: string): RawTest {
    const test: RawTest = { name: titles.join(' > '), file, status, message }
    reading.tests.push(test)
    return test
  }

  function addTopLevel(point: Result) {
    const status = statusOf(point)
    const message = status === 'failed' ? describe(point) : undefined
    if (heading !== null) [group, heading] = [add([heading], status), null]
    if (!group) return void add([point.name || `test ${point.id}`], status, message)
    if (message) Object.assign(group, { status, message: appendLine(group.message, message) })
    else if (group.status === 'skipped') group.status = status
  }

  function follow(parser: Parser, titles: string[], test: RawTest | null) {
    let open: RawTest | null = null
    parser.on('child', (child: Parser) => {
      open = add([...titles, child.name], 'failed')
      follow(child, [...titles, child.name], open)
    })
    parser.on('assert', (point: Result) => {
      if (open) {
        open.status = open.message ? 'failed' : statusOf(point)
        if (!point.ok) open.message ??= describe(point)
        open = null
      } else if (!test) addTopLevel(point)
      else if (statusOf(point) === 'failed') test.message = appendLine(test.message, describe(point))
    })
  }

  follow(root, [], null)
  root.on('version', () => (versioned = true))
  root.on('complete', (results: FinalResults) => (final = results))
  root.on('comment', (line: string) => {
    const text = line.replace(/^#\s*/, '').trim()
    const last = reading.tests.at(-1)
    if (summaryComment.test(text) || text.startsWith('Subtest')) return
    if (versioned && file === null && (group || !last)) {
      if (text.startsWith('SKIP ')) group = add([text.slice('SKIP '.length)], 'skipped')
      else heading = text
    } else if (last?.status === 'failed') last.message = appendLine(last.message, text)
  })

  return {
    line(text) {
      begun ||= beginsTap.test(text)
      if (begun && looksLikeTap.test(text)) root.write(`${text}\n`)
    },
    finish() {
      const planned = root.planEnd >= 0
      if (!versioned && !planned) return null
      // What the parser says on ending is its own summary.
      root.removeAllListeners('comment').end()
      if (!planned && heading !== null) add([heading], 'failed')
      else if (!planned && group) group.status = 'failed'
      for (const test of reading.tests) if (test.status === 'failed') test.message ??= neverEnded
      const miscounted = planned && !final?.plan.skipAll && root.planEnd !== final?.count
      if (!planned || miscounted || final?.bailout) {
        const message = final?.bailout
          ? `The suite bailed out: ${final.bailout}`
          : 'The suite did not keep to its TAP plan.'
        reading.loadErrors.push({ file, message })
      }
      return reading
    },
  }
}
