/** Replaces a range of one file's text. Offsets count UTF-16 units, as the parser's do. */
export interface Edit {
  path: string
  start: number
  end: number
  text: string
}

/** The text of the files that may be repaired, by path. */
export type Sources = ReadonlyMap<string, string>

export const edited = (text: string, edit: Omit<Edit, 'path'>): string =>
  text.slice(0, edit.start) + edit.text + text.slice(edit.end)

export const withEdit = (sources: Sources, edit: Edit): Sources =>
  new Map(sources).set(edit.path, edited(sources.get(edit.path) ?? '', edit))

/** The same edit without the text that it leaves as it was. */
export function narrowed<E extends Omit<Edit, 'path'>>(text: string, edit: E): E {
  const old = text.slice(edit.start, edit.end)
  const shortest = Math.min(old.length, edit.text.length)
  let head = 0
  while (head < shortest && old[head] === edit.text[head]) head++
  let tail = 0
  while (head + tail < shortest && old.at(-1 - tail) === edit.text.at(-1 - tail)) tail++
  const kept = edit.text.slice(head, edit.text.length - tail)
  return { ...edit, start: edit.start + head, end: edit.end - tail, text: kept }
}

/** Where an offset of the old text is in the new one. One inside the edit has no place. */
export function offsetAfter(edit: Edit, offset: number): number | null {
  if (offset <= edit.start) return offset
  return offset >= edit.end ? offset + edit.text.length - (edit.end - edit.start) : null
}
