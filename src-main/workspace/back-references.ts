import { readFileSync } from 'node:fs'
import { entriesOf } from './disk.ts'
import { destinationOf } from './layout.ts'

interface Installed {
  path: string
  name: string
}

function dependenciesOf(folder: string): string[] {
  try {
    const manifest = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8')) as Record<
      string,
      object | undefined
    >
    return Object.keys({
      ...manifest.dependencies,
      ...manifest.peerDependencies,
      ...manifest.optionalDependencies,
    })
  } catch {
    return []
  }
}

/**
 * The installed packages that depend, however indirectly, on one of the project's own. Node resolves from a
 * package's real place, so behind a link they would load the project's code instead of the workspace's.
 */
export function packagesLeadingBack(top: string, dependencyFolders: string[]): string[] {
  const installed: Installed[] = []
  const leadingBack = new Set<string>()

  function collect(folder: string, scope = '') {
    for (const entry of entriesOf(`${top}/${folder}`)) {
      const [path, name] = [`${folder}/${entry.name}`, scope + entry.name]
      if (entry.isSymbolicLink()) {
        const inside = destinationOf(top, path)?.inside ?? null
        if (inside !== null && !inside.split('/').includes('node_modules')) leadingBack.add(name)
      } else if (name === '.pnpm' || name === '.store') {
        collect(`${path}/node_modules`)
        for (const stored of entriesOf(`${top}/${path}`)) collect(`${path}/${stored.name}/node_modules`)
      } else if (entry.name.startsWith('@')) collect(path, `${name}/`)
      else if (entry.isDirectory() && !name.startsWith('.')) {
        installed.push({ path, name })
        collect(`${path}/node_modules`)
      }
    }
  }

  for (const folder of dependencyFolders) collect(folder)
  if (leadingBack.size === 0) return []
  const needs = installed.flatMap((user) =>
    dependenciesOf(`${top}/${user.path}`).map((name) => ({ user, name })),
  )
  const needsByName = Map.groupBy(needs, ({ name }) => name)
  const paths = new Set<string>()
  // The set grows as it is walked.
  for (const name of leadingBack) {
    for (const { user } of needsByName.get(name) ?? []) {
      paths.add(user.path)
      leadingBack.add(user.name)
    }
  }
  return [...paths]
}
