import type { Masker } from '../../core/ports.ts'
import type { Scope } from '../../core/project.ts'
import type { Fixer } from '../../fixers/fixer.ts'
import { regressionFixer } from '../../fixers/regressions/regression-fixer.ts'
import { changedPaths } from '../../project/git.ts'
import { readHistory } from '../../project/history.ts'
import { resolveInProject } from '../../project/paths.ts'
import { findBase } from '../../project/work/base.ts'
import type { ActiveRun } from './active-run.ts'

interface Terms {
  scope: Scope
  undo: boolean
  masker: Masker
  timeLimitSeconds: number | undefined
}

/** A review of some edits searches only those, and a review of a folder edits only there. */
async function open(root: string, scope: Scope) {
  const history = await readHistory(root)
  if (!history) return null
  if (scope.kind === 'all') return { history, since: null, mayEdit: () => true }
  if (scope.kind === 'folder') {
    const folder = await resolveInProject(root, scope.path)
    return { history, since: null, mayEdit: (path: string) => !folder || `${path}/`.startsWith(`${folder}/`) }
  }
  const { base } = await findBase(root, scope.kind, scope.kind === 'since' ? scope.ref : undefined)
  const paths = new Set(await changedPaths(root, scope))
  return { history, since: base.commit, mayEdit: (path: string) => paths.has(path) }
}

export const regressionSearchOf = (run: ActiveRun, { scope, undo, masker, timeLimitSeconds }: Terms): Fixer =>
  regressionFixer({
    open: () => open(run.project.path, scope),
    undo,
    timeLimitSeconds,
    mask: (text) => masker.mask(text),
    onFound: (regression) => run.update({ regressions: [...(run.state.regressions ?? []), regression] }),
  })
