// Shaped like a name, so that it is valid inside any string, URL or settings file. Its id starts with a digit.
export const marker = /__SECRET_(\d[0-9a-f]{9})__/g

const aroundMarkers = /(__SECRET_\d[0-9a-f]{9}__)/

export const holdsMarker = (text: string): boolean => aroundMarkers.test(text)

/**
 * What each marker in `masked` stands for, or null if `real` is not that text with values in place of its markers.
 * It needs no key, so it also reads what a team's server masked.
 */
export function valuesBehind(masked: string, real: string): [marker: string, value: string][] | null {
  const [start = '', ...rest] = masked.split(aroundMarkers)
  if (!real.startsWith(start)) return null
  const values: [string, string][] = []
  let at = start.length
  for (let index = 0; index < rest.length; index += 2) {
    const after = rest[index + 1]!
    const end = index + 2 < rest.length ? real.indexOf(after, at + 1) : real.length - after.length
    if (end <= at || !real.startsWith(after, end) || real.slice(at, end).includes('\n')) return null
    values.push([rest[index]!, real.slice(at, end)])
    at = end + after.length
  }
  return at === real.length ? values : null
}
