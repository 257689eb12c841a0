// Changes made one after another. A "stack" is their sum, as edits against the project.
import { sameBytes } from '../bytes.ts'
import { changesSomething, type FileEdit } from '../revision.ts'
import { mergeBytes } from './merge.ts'

type Edits = readonly FileEdit[]

const byPath = (edits: Edits) => new Map(edits.map((edit) => [edit.path, edit]))

/** The step that leads from one stack to another. */
export function stepBetween(from: Edits, to: Edits): FileEdit[] {
  const [earlier, later] = [byPath(from), byPath(to)]
  const undone = from
    .filter((edit) => !later.has(edit.path))
    .map(({ path, base, baseMode, next, mode }) => ({
      path,
      base: next,
      baseMode: mode,
      next: base,
      mode: baseMode,
    }))
  const made = to.map((edit) => {
    const under = earlier.get(edit.path)
    return under ? { ...edit, base: under.next, baseMode: under.mode } : edit
  })
  return [...made, ...undone].filter(changesSomething)
}

/** The stack with one more step, whose base is the stack's top. */
export function withStep(stack: Edits, step: Edits): FileEdit[] {
  const sum = byPath(stack)
  for (const edit of step) {
    const { base, baseMode } = sum.get(edit.path) ?? edit
    sum.set(edit.path, { ...edit, base, baseMode })
  }
  return [...sum.values()].filter(changesSomething)
}

function mergeFile(base: Uint8Array | null, current: Uint8Array | null, next: Uint8Array | null) {
  if (sameBytes(base, current) || sameBytes(next, current)) return { next }
  const merged = base && current && next && mergeBytes(base, current, next)
  return merged && { next: merged }
}

/** A step that was made on top of `from`, remade on top of `onto`; null if it conflicts there. */
export function moveStep(step: Edits, from: Edits, onto: Edits): FileEdit[] | null {
  const shift = byPath(stepBetween(from, onto))
  const moved: FileEdit[] = []
  for (const edit of step) {
    const current = shift.get(edit.path) ?? { next: edit.base, mode: edit.baseMode }
    const merged = mergeFile(edit.base, current.next, edit.next)
    if (!merged) return null
    const mode = edit.mode === edit.baseMode ? current.mode : edit.mode
    moved.push({ ...edit, base: current.next, baseMode: current.mode, next: merged.next, mode })
  }
  return moved.filter(changesSomething)
}
