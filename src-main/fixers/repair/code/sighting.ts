// A sighting is "this probe saw this kind of value", as one number.
import kinds from '../../../../resources/repair/value-kinds.cjs'

const { valueKinds } = kinds

export type ValueKind = (typeof valueKinds)[number]

export const probeOf = (sighting: number): number => Math.floor(sighting / valueKinds.length)

export const kindOf = (sighting: number): ValueKind => valueKinds[sighting % valueKinds.length] as ValueKind

/** A probe that only records being reached passes no value, which reads as `undefined`. */
export const reachSighting = (probe: number): number => probe * valueKinds.length
