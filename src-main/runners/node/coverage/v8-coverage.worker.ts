import { readFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { CoverageReading, CoverageTarget, Span } from '../../../core/coverage.ts'
import { parseJavaScript } from '../../../languages/javascript/parse.ts'
import { unitsOf } from '../../../languages/javascript/running-code.ts'
import { matchingFiles } from '../../files.ts'
import { spansOf } from '../../recordings.ts'
import { locate, type Script } from './locate.ts'
import { type CountedFunction, type NodeRecording, readRecording } from './records.ts'

type Range = CountedFunction['ranges'][number]

const holds = ({ startOffset, endOffset }: Range, offset: number) =>
  startOffset <= offset && offset < endOffset
const keyOf = ({ startOffset, endOffset }: Range) => `${startOffset}-${endOffset}`

/** V8 lists what is outside before what is inside. */
const innermost = (ranges: Range[], offset: number) => ranges.findLast((range) => holds(range, offset))

/**
 * Tells from one reading which units ran. A reading leaves out functions that did not run, even inside one that
 * did, so each offset's function is first found among those of all the script's readings.
 */
function unitCounter(offsets: number[][], readings: CountedFunction[][]) {
  const known = new Map(readings.flat().map(({ ranges }) => [keyOf(ranges[0]!), ranges[0]!]))
  const functions = [...known.values()].sort(
    (a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset,
  )
  const units = offsets.map((unit) =>
    unit.flatMap((offset) => {
      const owner = innermost(functions, offset)
      return owner ? { offset, owner: keyOf(owner) } : []
    }),
  )
  return (reading: CountedFunction[]): number[] => {
    const counted = new Map(reading.map(({ ranges }) => [keyOf(ranges[0]!), ranges]))
    return units.flatMap((points, unit) =>
      points.some(({ offset, owner }) => innermost(counted.get(owner) ?? [], offset)?.count) ? unit : [],
    )
  }
}

/** `unmapped` is the files that ran and have no source map. */
export async function readCoverage(
  folder: string,
  roots: string[],
  targets: CoverageTarget[],
): Promise<CoverageReading & { unmapped: string[] }> {
  const recordings = await Promise.all((await matchingFiles('*.records', folder)).map(readRecording))
  const kept = new Map<string | undefined, Omit<Script, 'file'>>()
  for (const file of await matchingFiles('*.script', folder))
    kept.set(basename(file), JSON.parse(await readFile(file, 'utf8')) as Omit<Script, 'file'>)

  const files: CoverageReading['files'] = {}
  const sources = targets.map(({ path, text, lines }) => {
    const asked = new Set(lines)
    const units = unitsOf(parseJavaScript(path, text)).filter((unit) => !unit.lines.isDisjointFrom(asked))
    files[path] = { parts: units.map((unit) => [...unit.lines]) }
    const located = new Map<string, ReturnType<typeof locate>>()
    return { path, text, units, located, places: roots.map((root) => join(root, path)) }
  })

  function countersOf({ scripts, groups }: NodeRecording, id: string) {
    const { file = '', kept: name } = scripts.get(id) ?? {}
    const script = kept.get(name)
    if (!script) return []
    const readings = groups.flat().flatMap(({ ran }) => ran.filter(({ scriptId }) => scriptId === id))
    // Code from a compile cache counts only whole functions.
    const isRough = !readings[0]?.functions[0]?.isBlockCoverage
    return sources.flatMap((source) => {
      const { path, located, places } = source
      if (!script.map && !places.includes(file)) return []
      const offsets = located.get(file + name) ?? locate({ ...script, file }, source)
      located.set(file + name, offsets)
      if (offsets === 'elsewhere') return []
      if (offsets === 'lost' || isRough) {
        files[path]!.doubt =
          offsets === 'lost'
            ? 'It is transformed without a source map before it runs.'
            : 'It ran from a compile cache, which counts no lines.'
        return []
      }
      return {
        path,
        count: unitCounter(
          offsets,
          readings.map(({ functions }) => functions),
        ),
      }
    })
  }

  const counters = new Map<string, ReturnType<typeof countersOf>>()
  const spans = spansOf(
    recordings,
    (scripts: NodeRecording['groups'][0][0]['ran'], recording: NodeRecording) => {
      const ran: Span['ran'] = {}
      for (const { scriptId, functions } of scripts) {
        const key = `${recording.id} ${scriptId}`
        if (!counters.has(key)) counters.set(key, countersOf(recording, scriptId))
        for (const { path, count } of counters.get(key)!)
          ran[path] = [...(ran[path] ?? []), ...count(functions)]
      }
      return ran
    },
  )
  const loaded = recordings.flatMap(({ scripts }) => [...scripts.values()])
  return {
    files,
    spans,
    unmapped: [...new Set(loaded.flatMap((script) => (script.kept ? [] : script.file)))],
  }
}
