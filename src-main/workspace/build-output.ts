import { childPath, statsOf } from './disk.ts'
import type { Place } from './layout.ts'

/** The folders in `folder`, which holds `names`, that a workspace builds for itself and keeps between checks. */
export function outputFolders(
  { top, buildFolders }: Place,
  folder: string,
  names: string[],
  listedFolders: ReadonlySet<string>,
): string[] {
  return buildFolders.flatMap(({ beside, name, mark }) => {
    if (!names.some((each) => beside.test(each))) return []
    const path = childPath(folder, name)
    return !listedFolders.has(path) || statsOf(`${top}/${path}/${mark}`) ? [path] : []
  })
}
