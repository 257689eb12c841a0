// Maven keeps deleted resources, and classes compiled against an older sibling. So a module's `target` is reused
// only while nothing that it is built from has been written to.
import { lstat, mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { sha256 } from '../../core/bytes.ts'
import { readText } from '../../platform/files.ts'
import type { ProjectFiles } from '../adapter.ts'
import { artifactsIn, elements, type Module, moduleOf } from './pom.ts'

/** The module, its parents, and the modules that any of them depend on. */
function builtFrom(module: Module, modules: Module[]): Module[] {
  const reached = new Set([module])
  for (const { pom, prefix } of reached) {
    const uses = pom.replace(elements('dependencyManagement|modules|relativePath'), '')
    const named = artifactsIn(uses)
    // What it reads from outside its folder, or names by a property, can't be told.
    if (/\.\.[\\/]/.test(uses) || named.some((name) => name.includes('${'))) return modules
    for (const other of modules)
      if (named.includes(other.artifactId) || prefix.startsWith(other.prefix)) reached.add(other)
  }
  return [...reached]
}

/** `toolchain` stands for the Java and Maven in use. */
export async function dropStaleOutput({ root, files }: ProjectFiles, modules: Module[], toolchain: string) {
  const inputs = files.filter((file) => !file.startsWith(`${moduleOf(file, modules)?.prefix}target/`))
  const stamps = await Promise.all(
    inputs.map(async (file) => {
      const stats = await lstat(join(root, file)).catch(() => null)
      return { module: moduleOf(file, modules), stamp: `${file} ${stats?.size} ${stats?.ctimeMs}` }
    }),
  )
  const byModule = Map.groupBy(stamps, ({ module }) => module)
  const digests = new Map(
    [...byModule].map(([module, own]) => [module, sha256(own.map(({ stamp }) => stamp).join('\n'))]),
  )
  for (const module of modules) {
    const parts = [undefined, ...builtFrom(module, modules)].map((each) => digests.get(each))
    const digest = sha256([toolchain, ...parts].join())
    const target = join(root, module.prefix, 'target')
    const record = join(target, '.countersign-inputs')
    if ((await readText(record)) === digest) continue
    await rm(target, { recursive: true, force: true })
    await mkdir(target)
    await writeFile(record, digest)
  }
}
