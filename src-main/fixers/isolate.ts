import { moveStep, stepBetween, withStep } from '../core/edits/edit-stack.ts'
import type { Verdict } from '../core/evidence.ts'
import type { FileEdit } from '../core/revision.ts'
import type { ProofSession } from '../proof/session.ts'
import { type Layer, restacked, sharesFile, stepOf, topOf } from './layers.ts'

const linesNotRun = ({ coverage }: Verdict) => (coverage ? coverage.changed - coverage.run : 0)

/** The only test that runs a line may pass only with an earlier change. */
const showsAsMuch = (alone: Verdict, onAll: Verdict) =>
  (alone.proof === onAll.proof || alone.proof === 'proven') && linesNotRun(alone) <= linesNotRun(onAll)

/** The newest step on top of the fewest earlier changes with which it proves as much as it does on all. */
export async function isolate(prove: ProofSession['prove'], earlier: Layer[], top: readonly FileEdit[]) {
  const under = topOf(earlier)
  const step = stepBetween(under, top)
  const onAll = await prove(under, top, { draft: true })
  const nearby = earlier.filter((layer) => sharesFile(stepOf(layer), step))
  const needed = new Set(nearby.flatMap((layer) => [layer.change.id, ...layer.change.dependsOn]))
  const withTheirOwn = earlier.filter((layer) => needed.has(layer.change.id))
  for (const some of withTheirOwn.length > 0 ? [[], withTheirOwn] : [[]]) {
    const fewer = some.length < earlier.length ? restacked(some) : null
    const smaller = fewer && topOf(fewer)
    const moved = smaller && moveStep(step, under, smaller)
    if (!smaller || !moved?.length) continue
    const proofResult = await prove(smaller, withStep(smaller, moved), {
      alsoFixed: onAll.verdict.fixed,
    })
    if (!showsAsMuch(proofResult.verdict, onAll.verdict)) continue
    return {
      under: smaller,
      top: withStep(smaller, moved),
      dependsOn: some.map(({ change }) => change.id),
      proofResult,
    }
  }
  return {
    under,
    top,
    dependsOn: earlier.map(({ change }) => change.id),
    proofResult: await prove(under, top),
  }
}
