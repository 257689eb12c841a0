// Finds a source file's units in the script that V8 ran.
import { dirname, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { AnyMap, decodedMappings } from '@jridgewell/trace-mapping'
import type { Unit } from '../../../languages/javascript/running-code.ts'
import { lineIndex } from '../../../languages/line-index.ts'

export interface Script {
  file: string
  source: string
  /** `base` is the file that its sources are relative to. */
  map: { base: string; text: string } | null
}

export interface Source {
  /** Its absolute paths: the sandbox may show it at two. */
  places: string[]
  text: string
  units: Unit[]
}

/** What a loader puts before the first line, after the map was made. */
const wrapper = /^(\(\{"Object\.<anonymous>":function ?\([^)]*\) ?\{|'use strict';async \([^)]*\)=>\{\{)/

const lineStarts = (text: string) => [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)]
const plain = (text: string) => text.replace(/^\uFEFF|\r/g, '').trim()

function mapOf({ map }: Script) {
  try {
    return map && AnyMap(map.text)
  } catch {
    return null
  }
}

/**
 * For each unit, its offsets in the script. `elsewhere`: the script is not built from this text.
 * `lost`: it may be, and nothing tells how.
 */
export function locate(script: Script, { places, text, units }: Source): number[][] | 'elsewhere' | 'lost' {
  const isItself = places.includes(script.file)
  const shift = wrapper.exec(script.source)?.[0].length ?? 0
  const starts = lineStarts(script.source.slice(shift))
  const map = mapOf(script)
  if (!map || !script.map) {
    // Stripping types leaves everything in its place.
    const isInPlace = isItself && lineStarts(text).every((start, line) => start === starts[line])
    return isInPlace ? units.map(({ offsets }) => offsets.map((offset) => offset + shift)) : 'lost'
  }
  const folder = dirname(script.map.base)
  const files = map.resolvedSources.map((name) =>
    name.startsWith('file:///')
      ? fileURLToPath(name)
      : resolve(folder, name.replace(/^webpack:\/\/[^/]*\//, '')),
  )
  const wanted = isItself && files.length === 1 ? 0 : files.findIndex((file) => places.includes(file))
  if (wanted < 0) return isItself || files.includes(script.file) ? 'lost' : 'elsewhere'
  const builtFrom = map.sourcesContent?.[wanted]
  if (!isItself && builtFrom && plain(builtFrom) !== plain(text)) return 'elsewhere'

  const generated = new Map<string, number[]>()
  let previous = ''
  for (const [line, segments] of decodedMappings(map).entries())
    for (const [column, source, sourceLine, sourceColumn] of segments) {
      if (source !== wanted || starts[line] === undefined) continue
      const [key, offset] = [`${sourceLine! + 1}:${sourceColumn! + 1}`, shift + starts[line] + column]
      // Joined maps also put down to a token what follows it, which may be outside its function or branch.
      if (key === previous || /[\s;,:)\]}]/.test(script.source[offset] ?? ' ')) continue
      previous = key
      generated.set(key, [...(generated.get(key) ?? []), offset])
    }
  const place = lineIndex(text)
  return units.map(({ offsets }) =>
    offsets.map(place).flatMap(({ line, column }) => generated.get(`${line}:${column}`) ?? []),
  )
}
