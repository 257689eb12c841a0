import { resolve } from 'node:path'
import { z } from 'zod'
import { pathInside } from '../../platform/files.ts'
import { nearestWith } from '../../project/list.ts'
import { foldersAbove } from '../../project/paths.ts'
import { detectChecks } from '../../runners/detect.ts'
import { folderAt } from '../../store/workstation/folders.ts'
import { folderPath, workstationUseCase } from '../context.ts'

/** Some runners are detected by their test files alone, which does not make their folder a project. */
const inTestFolder = /(^|\/)(tests?|testing|specs?)(\/|$)/

export const find = workstationUseCase({
  summary:
    'Find the project that a folder is part of: the nearest folder of its repository that has tests to run.',
  attempt: 'find a project',
  needs: 'read',
  withheld: true,
  input: z.object({ path: folderPath }),
  async handler({ path }, { store }) {
    const top = await nearestWith(path, '.git')
    if (top === null || top === path) return path
    for (const within of [...foldersAbove(`${pathInside(top, path)}/`).toReversed(), '']) {
      const folder = resolve(top, within)
      if ((await folderAt(store.db, folder))?.checks) return folder
      if (!inTestFolder.test(within) && (await detectChecks(folder)).commands.test) return folder
    }
    return path
  },
})
