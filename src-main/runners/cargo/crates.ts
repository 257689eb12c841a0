// Cargo gives paths from a crate or from its workspace, and results need them from the project.
import { join, posix } from 'node:path'
import { readText } from '../../platform/files.ts'
import type { ProjectFiles } from '../adapter.ts'

export interface Crates {
  /** The root source of a test program, which Cargo gives from its own crate. */
  rootOf(source: string, program: string): string | null
  /** A file that the compiler names, from the top of its workspace. */
  fileAt(path: string): string | null
  /** The file that holds the test `a::b::name` of the program with this root. */
  fileOf(root: string, test: string): string
}

/** `folders` are those that the command runs in. */
export async function findCrates({ root, files }: ProjectFiles, folders: string[]): Promise<Crates> {
  const present = new Set(files)
  const manifests = files.filter((file) => posix.basename(file) === 'Cargo.toml')
  const crates = await Promise.all(
    manifests.map(async (manifest) => ({
      folder: posix.dirname(manifest),
      names: [...((await readText(join(root, manifest))) ?? '').matchAll(/^name\s*=\s*"(.+)"/gm)].map(
        ([, name]) => name?.replaceAll('-', '_'),
      ),
    })),
  )
  const firstPresent = (paths: string[]) => paths.find((path) => present.has(path)) ?? null

  return {
    rootOf(source, program) {
      const having = crates.filter(({ folder }) => present.has(posix.join(folder, source)))
      const owner = having.length === 1 ? having[0] : having.find(({ names }) => names.includes(program))
      return owner ? posix.join(owner.folder, source) : null
    },
    fileAt: (path) =>
      firstPresent(
        [...folders, ...crates.map(({ folder }) => folder)].map((folder) => posix.join(folder, path)),
      ),
    fileOf(rootFile, test) {
      let [file, folder] = [rootFile, posix.dirname(rootFile)]
      for (const module of test.split('::').slice(0, -1)) {
        folder = posix.join(folder, module.replace(/^r#/, ''))
        const own = firstPresent([`${folder}.rs`, `${folder}/mod.rs`])
        // Beside a test program's root are the roots of others, which are not its modules.
        if (own && own !== rootFile) file = own
      }
      return file
    },
  }
}
