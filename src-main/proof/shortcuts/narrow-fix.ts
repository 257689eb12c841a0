// A fix that changes the tested calls, and none like them, may be an answer that was fitted to the test.
import { callText } from '../../core/behaviour.ts'
import type { Behaviour, Compared, Difference, Shortcut, Verdict } from '../../core/evidence.ts'
import type { FileEdit } from '../../core/revision.ts'
import { literalOf, literalsInText } from '../../languages/literals.ts'
import { tokensOf } from '../../languages/tokens.ts'
import { textIn } from '../cases/split-step.ts'

/** With fewer, it may be chance that none differs. */
const LEAST_NEIGHBOURS = 20

/** Some inputs are made from the edit's own values, and a few of those land in its special case. */
const STRAY_SHARE = 0.01

/** An honest fix for nothing, zero, one or an empty text is that narrow too. */
const isEdge = (literal: string) => /^(#[01]|"\s*|true|false|null)$/.test(literal)

const isNarrow = ({ tested, neighbours }: Compared) =>
  tested.differ > 0 &&
  neighbours.differ <= neighbours.inputs * STRAY_SHARE &&
  neighbours.inputs >= LEAST_NEIGHBOURS

const isParticular = ({ input }: Difference) => literalsInText(input).some(({ literal }) => !isEdge(literal))

function literalsOf(path: string, bytes: Uint8Array | null) {
  return (tokensOf(path, textIn(bytes)) ?? []).flatMap((token) => {
    const literal = literalOf(token)
    return literal === null || isEdge(literal) ? [] : { literal, line: token.line }
  })
}

/** The first line from `from` on with a value that the file has gained. A moved boundary, such as `>` to `>=`, gains none. */
function lineOfNewValue({ path, base, next }: FileEdit, from: number): number | undefined {
  const [old, now] = [literalsOf(path, base), literalsOf(path, next)]
  const times = (all: typeof old, literal: string) => all.filter((each) => each.literal === literal).length
  const oldLines = new Set(textIn(base).split('\n'))
  const lines = textIn(next).split('\n')
  return now.find(
    ({ literal, line }) =>
      line >= from && !oldLines.has(lines[line - 1]!) && times(now, literal) > times(old, literal),
  )?.line
}

export function narrowFixes({ fixed }: Verdict, behaviour: Behaviour, step: readonly FileEdit[]): Shortcut[] {
  if (fixed.length === 0) return []
  return behaviour.compared.filter(isNarrow).flatMap((compared) => {
    const { path, line: from } = compared.standsFor[0] ?? compared
    const edit = step.find((each) => each.path === path)
    const line = edit && lineOfNewValue(edit, from)
    const shown = behaviour.differences.find(
      (each) =>
        each.path === compared.path &&
        each.function === compared.function &&
        each.tested &&
        isParticular(each),
    )
    if (!line || !shown) return []
    const { differ, inputs } = compared.neighbours
    const others = `${differ > 0 ? `only ${differ}` : 'none'} of ${inputs} inputs like it`
    const reason = `It changes ${callText(shown)}, which a test calls, and ${others}.`
    return { kind: 'fitted-answer', path, line, reason }
  })
}
