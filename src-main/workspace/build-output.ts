import { childPath, statsOf } from './disk.ts'

/** What a build tool writes beside its manifest. `mark` tells the folder even where no ignore file names it. */
const outputs = [
  { manifest: /^Cargo\.toml$/, name: 'target', mark: 'CACHEDIR.TAG' },
  { manifest: /^pom\.xml$/, name: 'target', mark: 'maven-status' },
  { manifest: /^build\.gradle(\.kts)?$/, name: 'build', mark: 'tmp' },
  { manifest: /^(build|settings)\.gradle(\.kts)?$/, name: '.gradle', mark: 'buildOutputCleanup' },
]

/** The folders in `folder`, which holds `names`, that a workspace builds for itself and keeps between checks. */
export function outputFolders(
  projectRoot: string,
  folder: string,
  names: string[],
  listedFolders: ReadonlySet<string>,
): string[] {
  return outputs.flatMap(({ manifest, name, mark }) => {
    if (!names.some((each) => manifest.test(each))) return []
    const path = childPath(folder, name)
    return !listedFolders.has(path) || statsOf(`${projectRoot}/${path}/${mark}`) ? [path] : []
  })
}
