import { z } from 'zod'
import { count, firstFew } from '../../../core/words.ts'
import { unsavedIn } from '../../../workstation/changes/unsaved.ts'
import { fullChangeView } from '../views/change.ts'
import { inFolder, type Methods, text, type Under, unsaved } from './method.ts'

function unsavedNotes(paths: string[]): string[] {
  if (paths.length === 0) return []
  const files = count(paths.length, 'file')
  return [
    `This proof does not include the unsaved edits of ${files}: ${firstFew(paths)}. Save, and prove again.`,
  ]
}

export const workMethods: Methods<Under<'work'>> = {
  'work/prove': {
    params: inFolder.extend({ unsaved, source: z.enum(['branch', 'uncommitted', 'staged']).optional() }),
    async answer({ folder, source, unsaved: buffers }, { call, session }) {
      const { id: projectId, path } = await call('project.open', { path: folder })
      let notes: string[] = []
      const unsubscribe = session.service.subscribe((event) => {
        if (event.type === 'work' && event.projectPath === path) notes = event.status.notes
      })
      const change = await call('work.prove', { projectId, path, source }).finally(unsubscribe)
      return {
        change: await fullChangeView(call, change),
        notes: [...unsavedNotes(await unsavedIn(path, buffers)), ...notes],
      }
    },
  },
  'work/matches': {
    params: inFolder.extend({ id: text }),
    async answer({ folder, id }, { call }) {
      const { id: projectId, path } = await call('project.open', { path: folder })
      const { work, digest } = await call('change.show', { id })
      if (!work) return false
      // From the commit that it began on, so that committing the work does not outdate its proof.
      const from =
        work.source === 'staged'
          ? { source: work.source }
          : { source: 'since' as const, since: work.base.commit }
      return (await call('work.status', { projectId, path, ...from })).digest === digest
    },
  },
  'work/latest': {
    params: inFolder,
    async answer({ folder }, { call }) {
      const change = await call('work.latest', { path: folder })
      return change && fullChangeView(call, change)
    },
  },
}
