import { join, posix } from 'node:path'
import { readText } from '../../platform/files.ts'
import type { ProjectFiles } from '../adapter.ts'
import { isUnder } from '../shell.ts'
import type { GoModule } from './reader.ts'

export const moduleOf = (file: string, modules: GoModule[]) =>
  modules.find(({ folder }) => isUnder(folder, file))

/** The innermost come first. */
export async function findModules({ root, files }: ProjectFiles): Promise<GoModule[]> {
  const manifests = files.filter((file) => posix.basename(file) === 'go.mod')
  const modules = manifests.map(async (file) => ({
    folder: posix.dirname(file),
    name: /^module\s+"?([^\s"]+)/m.exec((await readText(join(root, file))) ?? '')?.[1] ?? '',
  }))
  return (await Promise.all(modules)).sort(
    (a, b) => b.folder.length - a.folder.length || Number(a.folder === '.') - Number(b.folder === '.'),
  )
}

/** The import path of the package that a file is in. */
export function packageOf(file: string, modules: GoModule[]): string {
  const module = moduleOf(file, modules)
  return posix.join(module?.name ?? '', posix.relative(module?.folder ?? '.', posix.dirname(file)))
}
