import type { Change } from '../core/change.ts'
import { moveStep, stepBetween, withStep } from '../core/edits/edit-stack.ts'
import type { FileEdit } from '../core/revision.ts'

type Edits = readonly FileEdit[]

/** A change in the workspace's stack. */
export interface Layer {
  change: Change
  /** The stack before it, and with it. */
  under: Edits
  top: Edits
}

export const stepOf = (layer: Layer): FileEdit[] => stepBetween(layer.under, layer.top)

export const topOf = (layers: readonly Layer[]): Edits => layers.at(-1)?.top ?? []

/** Some layers without the others; null if they can't do without them. */
export function restacked(layers: readonly Layer[]): Layer[] | null {
  const stack: Layer[] = []
  for (const layer of layers) {
    const under = topOf(stack)
    const moved = moveStep(stepOf(layer), layer.under, under)
    if (!moved) return null
    stack.push({ change: layer.change, under, top: withStep(under, moved) })
  }
  return stack
}

export const sharesFile = (a: Edits, b: Edits): boolean =>
  a.some((edit) => b.some((other) => other.path === edit.path))
